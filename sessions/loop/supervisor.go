package loop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const stopKey = "q"

// supervisor gives every task its pausing, stopping and recalibrating. It is as pure as a task is, and is replayed with it.
type supervisor struct {
	stage     *stage
	main      protocol.Task
	pauseText string

	setup *protocol.Setup
	// adjusted is the setup that tasks get. A recalibration changes it, and leaves the sitting's own as it began.
	adjusted *protocol.Setup
	// prelude, while it lasts, runs in place of the main task.
	prelude      protocol.Task
	preludeStage preludeStage

	lost       map[string]string // why, by device
	pauseAsked bool
	stopAsked  string
	paused     bool
	pausedAt   units.Time
	pauseScene display.Scene
	commands
}

// preludeStage turns the successful end of a prelude into the start of the experiment.
type preludeStage struct {
	*stage
	passed bool
}

func (p *preludeStage) End(complete bool, reason string) {
	if p.passed = complete; !complete {
		p.stage.End(false, reason)
	}
}

// PauseTopic is the topic of a Pause.
const PauseTopic = "pause"

// Pause is the journalled note of a pause, or of going on after one.
type Pause struct {
	Paused bool     `json:"paused"`
	Lost   []string `json:"lost,omitempty"`
}

func (s *supervisor) begin(now units.Time, setup *protocol.Setup, prelude protocol.Task) {
	adjusted := *setup
	*s = supervisor{
		stage: s.stage, main: s.main, pauseText: s.pauseText, setup: setup, adjusted: &adjusted, commands: newCommands(),
		prelude: prelude, preludeStage: preludeStage{stage: s.stage}, lost: map[string]string{},
	}
	s.stage.ending = nil
	s.beginTask(now)
}

func (s *supervisor) current() (protocol.Task, protocol.Stage) {
	if s.prelude != nil {
		return s.prelude, &s.preludeStage
	}
	return s.main, s.stage
}

func (s *supervisor) beginTask(now units.Time) {
	s.stage.withdraw()
	s.stage.animate = false
	task, stage := s.current()
	task.Begin(now, s.adjusted, stage)
}

func (s *supervisor) handle(e *input.Event) {
	s.notice(e)
	if s.paused {
		s.handlePaused(e)
	} else {
		s.handleRunning(e)
	}
	s.saveRemarks()
}

func (s *supervisor) handleRunning(e *input.Event) {
	task, stage := s.current()
	if !e.IsCommand() {
		task.Handle(*e, stage)
	}
	now := max(e.Time, e.Arrived)
	if s.prelude != nil && s.preludeStage.passed {
		s.prelude, task = nil, s.main
		s.beginTask(now)
	}
	switch {
	case s.stage.ending != nil || task.InTrial():
	case s.stopAsked != "":
		s.stop(s.stopAsked)
	case s.pauseAsked:
		s.pause(now)
	case s.recalibrate != "":
		s.goOn(now)
	}
}

func (s *supervisor) notice(e *input.Event) {
	switch {
	case e.IsPress(input.KeyEscape) || e.Kind == input.PauseAsked:
		s.pauseAsked, s.goOnAsked, s.recalibrate = true, false, ""
	case e.IsCommand():
		s.command(e)
	case e.Kind == input.Stop:
		s.stopAsked = cmp.Or(e.Name, "stopped")
	case e.Kind == input.DeviceLost:
		s.lost[e.Source], s.pauseAsked = e.Name, true
		s.stage.Tell(fmt.Sprintf("LOST %s: %s", e.Source, e.Name), false)
		s.forgetGazeAfterLosing(e.Source)
	case e.Kind == input.StreamLost:
		s.forgetGazeAfterLosing(e.Source)
	case e.Kind == input.DeviceFound:
		delete(s.lost, e.Source)
		s.stage.Tell(fmt.Sprintf("%s is back: %s", e.Source, e.Name), false)
	case e.Kind == input.Overflow:
		s.stage.Tell(fmt.Sprintf("%s: %d events were dropped, having come faster than they could be taken", e.Source, e.ID), false)
	case e.Kind == input.Notice:
		s.stage.Tell(e.Source+": "+e.Name, false)
	}
}

// forgetGazeAfterLosing takes it that the headset may have been moved to mend what was lost.
func (s *supervisor) forgetGazeAfterLosing(source string) {
	if source == input.Gaze || source == input.Head || source == input.Display {
		s.forgetGaze()
	}
}

// stop ends the sitting, and adds to the reason any device that is still away.
func (s *supervisor) stop(reason string) {
	for _, device := range slices.Sorted(maps.Keys(s.lost)) {
		if s.lost[device] != reason {
			reason += fmt.Sprintf("; %s was lost (%.200s)", device, s.lost[device])
		}
	}
	s.stage.End(false, reason)
}

func (s *supervisor) pause(now units.Time) {
	s.paused, s.pausedAt = true, now
	s.stage.withdraw()
	s.stage.Note(PauseTopic, Pause{Paused: true, Lost: slices.Sorted(maps.Keys(s.lost))})
	s.stage.Tell("Paused. In the experiment's window, space goes on and Q stops.", false)
	s.stage.AwaitSaved()
	// A headset keeps its room, so that the participant is not left standing in the dark.
	world := s.stage.wanted.World
	world.Solids, world.Gaze = nil, units.Vec3{}
	s.pauseScene = display.Scene{Name: protocol.ScenePaused, World: world}
	s.showPause()
}

// goOn takes the task up again, after any recalibration that was asked for.
func (s *supervisor) goOn(now units.Time) {
	s.paused, s.pauseAsked, s.goOnAsked = false, false, false
	s.startRecalibration()
	s.beginTask(now)
}

func (s *supervisor) showPause() {
	text := cmp.Or(s.pauseText, protocol.DefaultPauseText)
	for _, device := range slices.Sorted(maps.Keys(s.lost)) {
		text += fmt.Sprintf("\n\nWaiting for the %s: %.200s", device, s.lost[device])
	}
	screen := s.setup.Screen
	s.pauseScene.Items = []display.Item{protocol.Words(screen, text, display.White)}
	if !s.pauseScene.World.IsZero() {
		shade := display.Item{Shape: display.Rectangle, Size: screen.WidthCM, Stroke: screen.HeightCM, Color: display.Color{0, 0, 0, 0.9}}
		s.pauseScene.Items = slices.Insert(s.pauseScene.Items, 0, shade)
	}
	s.stage.Show(&s.pauseScene, protocol.Soonest)
}

func (s *supervisor) handlePaused(e *input.Event) {
	fresh := e.Time > s.pausedAt
	switch {
	case s.stopAsked != "":
		s.stop(s.stopAsked)
	case fresh && e.IsPress(stopKey):
		s.stop("stopped at the keyboard")
	case (s.goOnAsked || s.recalibrate != "" || fresh && s.setup.GoesOn(*e)) && len(s.lost) == 0:
		s.stage.Note(PauseTopic, Pause{})
		s.goOn(max(e.Time, e.Arrived))
	case e.Kind == input.DeviceLost || e.Kind == input.DeviceFound:
		s.showPause()
	case e.Kind == input.Frame:
		s.stage.Show(&s.pauseScene, protocol.Soonest)
	}
}
