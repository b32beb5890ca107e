//go:build cgo

package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
)

// benchmark times whole frames, to the last pixel.
func benchmark(b *testing.B, scene *display.Scene, change func(frame int)) {
	c := open(b, display.Look{Screen: screen}, 1024, 768)
	c.draw(scene)
	b.ReportAllocs()
	for frame := 0; b.Loop(); frame++ {
		change(frame)
		if err := c.renderer.Draw(scene, c.width, c.height); err != nil {
			b.Fatal(err)
		}
		gl.Finish()
	}
}

func BenchmarkBlank(b *testing.B) { benchmark(b, &display.Scene{}, func(int) {}) }

func BenchmarkDot(b *testing.B) {
	benchmark(b, sceneOf(display.Item{Shape: display.Disc, Size: 0.35, Color: display.White}), func(int) {})
}

func BenchmarkNewText(b *testing.B) {
	scene := sceneOf(display.Item{Shape: display.Text, Size: 0.8, Color: display.White})
	benchmark(b, scene, func(frame int) { scene.Items[0].Text = fmt.Sprintf("+400\nTotal: %d points", frame) })
}

func BenchmarkWorld(b *testing.B) {
	scene := catchingScene()
	benchmark(b, scene, func(frame int) { scene.World.Solids[1].Pose.Position[2] = -float64(frame%200) / 10 })
}

func BenchmarkWorldWithWords(b *testing.B) {
	scene := catchingScene()
	scene.Items = []display.Item{
		{Shape: display.Rectangle, Size: 40, Stroke: 7, Color: display.Color{0, 0, 0, 0.9}},
		{Shape: display.Text, Size: 1.15, Color: display.White, Text: strings.Repeat("Catch the ball where it comes down on the line.\n", 4)},
	}
	benchmark(b, scene, func(int) {})
}

func BenchmarkWorldFromMovingEye(b *testing.B) {
	scene := catchingScene()
	benchmark(b, scene, func(frame int) { scene.World.Eye.Position[0] = float64(frame%2) / 100 })
}
