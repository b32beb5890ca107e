package main

import (
	"math/rand/v2"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// person remembers five squares. It lets `simulate` and `check` play the task.
type person struct {
	task *task
	seen []units.Point
}

// Participant returns the task's simulated person, who happens to need no chance.
func (t *task) Participant(*rand.Rand) protocol.Participant { return &person{task: t} }

// See implements protocol.Participant.
func (p *person) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	const memory = 5
	at := onset.Add(time.Second)
	switch scene.Name {
	case "ready":
		p.seen = nil
		act(input.Event{Kind: input.KeyDown, Source: input.Keyboard, Name: input.KeySpace, Time: at, Arrived: at})
	case "flash":
		p.seen = append(p.seen, scene.Items[squares].At)
	case "recall":
		for i := range min(len(p.seen), memory+1) {
			x, y := p.task.setup.Screen.Fraction(p.seen[i%memory])
			act(input.Event{Kind: input.TouchDown, Source: input.Touch, X: x, Y: y, Time: at, Arrived: at})
			at = at.Add(400 * time.Millisecond)
		}
	}
}
