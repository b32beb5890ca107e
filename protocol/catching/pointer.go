package catching

import (
	"math"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// pointer is the mouse or finger that carries the paddle when no tracker does.
type pointer struct {
	at    units.Point
	moved units.Time
	// depth is the paddle's z. A pointer cannot choose it, so it is that of each throw's arrival.
	depth float64
	// contact is the newest one, which alone moves the paddle, so that a resting palm does not.
	contact int
}

func (t *task) handlePointer(e input.Event, stage protocol.Stage) {
	if t.streams.hasPaddle {
		return
	}
	if e.Kind == input.TouchDown {
		t.pointer.contact = e.ID
	}
	switch {
	case e.Kind != input.Hover && e.ID != t.pointer.contact:
	case e.Kind == input.TouchUp:
		t.release(e, stage)
	default:
		t.pointer.at, t.pointer.moved = t.setup.Place(e), max(t.pointer.moved, e.Time.Add(-t.setup.Latency.Touch))
		t.placePaddle(t.pointer.depth)
		if e.Kind == input.TouchDown {
			t.press(e, stage)
		}
	}
}

// placePaddle puts the paddle under the pointer, if that is what carries it.
func (t *task) placePaddle(depth float64) {
	if p := &t.pointer; !t.streams.hasPaddle {
		p.depth = depth
		t.streams.paddle.Add(p.moved, t.layout.underPointer(p.at, t.focalCM, depth), true)
	}
}

// addGuides makes up for a flat screen's lack of depth and detail: a line shows where balls reach the paddle's
// plane, and a ring finds the ball, a few pixels wide, before it is thrown.
func (t *task) addGuides() {
	l, width := &t.layout, t.setup.Screen.HeightCM/300
	half := units.Vec3{0, l.arrival.size[1]/2 + t.Paddle.Radius, 0}
	nearest := l.arrival.centre.Add(units.Vec3{0, 0, math.Abs(l.arrival.size[2]) / 2})
	top, bottom := l.onGlass(nearest.Add(half), t.focalCM), l.onGlass(nearest.Sub(half), t.focalCM)
	t.scene.Items = append(t.scene.Items, display.Item{
		Shape: display.Rectangle, At: units.Point{Y: (top.Y + bottom.Y) / 2}, Size: width, Stroke: top.Y - bottom.Y, Color: display.Color{0, 0, 0, 0.6},
	})
	if t.phase == held {
		t.scene.Items = append(t.scene.Items, display.Item{Shape: display.Ring, At: l.onGlass(t.throw.ball, t.focalCM), Size: 16 * width, Stroke: width, Color: display.Red})
	}
}
