package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const (
	squares = 9
	prompt  = "Watch the squares, then tap them in the same order.\n\nPress space."
	giveUp  = 20 * time.Second
)

// trial is one row of trials.csv.
type trial struct {
	Participant string             `column:"participant" doc:"The participant's code"`
	Trial       int                `column:"trial" doc:"From 1"`
	Span        int                `column:"span" doc:"How many squares lit up"`
	Recalled    int                `column:"recalled" doc:"How many were tapped before the first mistake"`
	Hit         bool               `column:"hit" doc:"All of them were"`
	Reaction    units.Milliseconds `column:"reaction_time_ms" decimals:"3" doc:"From the end of the last flash to the first tap"`
	TimingOK    bool               `column:"timing_ok" doc:"Every flash came on its refresh"`
}

// task is a state machine: events go in, and scenes and trials come out through the stage.
type task struct {
	*settings
	plan       protocol.Plan
	done, span int

	setup    *protocol.Setup
	running  bool
	since    units.Time // the onset of the scene that waits for input
	board    []display.Item
	order    []int
	timeline protocol.Timeline
	row      trial
}

// Begin implements protocol.Task. It builds the coming trial, so that the trial itself allocates nothing.
func (t *task) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.setup, t.running, t.since, t.board = setup, false, 0, nil
	side := min(setup.Screen.WidthCM, setup.Screen.HeightCM) / 6
	for i := range squares {
		at := units.Point{X: 1.6 * side * float64(i%3-1), Y: 1.6 * side * float64(i/3-1)}
		t.board = append(t.board, display.Item{Shape: display.Rectangle, At: at, Size: side, Stroke: side, Color: display.Color{0.1, 0.1, 0.3, 1}})
	}
	// Each trial has its own random stream, so that a pause changes nothing.
	t.order = t.plan.Random(uint64(t.done)).Perm(squares)[:t.span]
	flash := protocol.Frames(t.Flash.Duration(), setup.Display.Period)
	t.timeline = protocol.Timeline{Period: setup.Display.Period, Cues: []protocol.Cue{{Scene: &display.Scene{Name: "board", Items: t.board}}}}
	for i, square := range t.order {
		lit := t.board[square]
		lit.Color = display.White
		scene := &display.Scene{Name: "flash", Items: append(slices.Clone(t.board), lit)}
		t.timeline.Cues = append(t.timeline.Cues, protocol.Cue{Scene: scene, Frame: (i + 1) * flash})
	}
	t.timeline.Cues = append(t.timeline.Cues, protocol.Cue{Scene: &display.Scene{Name: "recall", Items: t.board}, Frame: (t.span + 1) * flash})
	t.row = trial{Participant: t.plan.Participant, Trial: t.done + 1, Span: t.span, Reaction: protocol.Unknown[units.Milliseconds]()}

	stage.AwaitSaved()
	stage.Show(&display.Scene{Name: "ready", Items: []display.Item{protocol.Words(setup.Screen, prompt, display.White)}}, protocol.Soonest)
}

// InTrial implements protocol.Task.
func (t *task) InTrial() bool { return t.running }

// Handle implements protocol.Task.
func (t *task) Handle(e input.Event, stage protocol.Stage) {
	fresh := t.since != 0 && e.Time >= t.since
	switch {
	case e.Kind == input.Shown && !t.running:
		t.since = e.Time
	case e.Kind == input.Shown:
		if t.timeline.Advance(e.Time, stage); t.timeline.Done() {
			t.since = e.Time
			stage.SetTimer(0, e.Time.Add(giveUp))
		}
	case !t.running && fresh && t.setup.GoesOn(e):
		t.running, t.since = true, 0
		t.timeline.Start(stage)
	case t.running && fresh && e.Kind == input.TouchDown:
		t.tapped(e, stage)
	case e.Kind == input.Timer:
		t.finish(stage)
	case e.Kind == input.DeviceLost:
		t.running = false // the session pauses, and Begin then offers this trial again
	}
}

func (t *task) tapped(e input.Event, stage protocol.Stage) {
	if t.row.Recalled == 0 {
		t.row.Reaction = units.InMilliseconds(e.Time.Sub(t.since) - t.setup.Latency.Touch - t.setup.Latency.Display)
	}
	square := t.board[t.order[t.row.Recalled]]
	offset := t.setup.Place(e).Sub(square.At)
	right := max(math.Abs(offset.X), math.Abs(offset.Y)) <= square.Size/2
	if right {
		t.row.Recalled++
	}
	if t.row.Hit = t.row.Recalled == t.span; t.row.Hit || !right {
		t.finish(stage)
	}
}

func (t *task) finish(stage protocol.Stage) {
	t.row.TimingOK = t.timeline.OnTime()
	stage.CancelTimer(0)
	stage.Record(&t.row)
	if t.row.Hit {
		t.span = min(t.span+1, squares)
	} else {
		t.span = max(t.span-1, 1)
	}
	if t.done++; t.done == cmp.Or(t.plan.Trials, t.Trials) {
		stage.End(true, "every trial is done")
		return
	}
	t.Begin(0, t.setup, stage)
}

// Summary implements protocol.Summarizer.
func (t *task) Summary() string {
	return fmt.Sprintf("%d trials done. The span is now %d.\n", t.done, t.span)
}
