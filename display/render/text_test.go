//go:build cgo

package render

import (
	"bytes"
	"testing"

	"handeye/display"
)

// Typesetting allocates, so a frame that allocates nothing has done none.
func TestAnnouncedTextsAreNotTypesetOnTheirFramesEvenAsTheyMove(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 400, 300)
	texts := make([]display.Item, 20)
	for i := range texts {
		texts[i] = display.Item{Shape: display.Text, Text: "word " + string(rune('a'+i)), Size: 2, Color: display.White}
	}
	if lit := c.draw(&display.Scene{Coming: texts}).measure().area; lit != 0 {
		t.Errorf("a text that is still to come lights %v square cm", lit)
	}
	scene, frame := sceneOf(texts[0]), 0
	allocations := testing.AllocsPerRun(len(texts)-1, func() {
		scene.Items[0] = texts[frame]
		scene.Items[0].At.X = float64(frame) / 2
		if frame++; c.renderer.Draw(scene, c.width, c.height) != nil {
			t.Error("the text was not drawn")
		}
	})
	if allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}

func TestATextKeptFromTheMiddleStillFitsAtTheEdge(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 400, 300)
	scene := sceneOf(display.Item{Shape: display.Text, Text: "some words in a row", Size: 2, Color: display.White})
	middle := c.draw(scene).measure()
	scene.Items[0].At.X = 15
	edge := c.draw(scene)
	c.use(display.Look{Screen: screen})
	if !bytes.Equal(edge.Pix, c.draw(scene).Pix) || middle.width < 15 || edge.measure().width > 10 {
		t.Errorf("it is %.1f cm wide in the middle and %.1f at the edge", middle.width, edge.measure().width)
	}
}
