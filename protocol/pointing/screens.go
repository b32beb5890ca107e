package pointing

import (
	"fmt"
	"strconv"
	"strings"

	"handeye/display"
	"handeye/protocol"
	"handeye/units"
)

// scenes are built once a sitting, so that a trial only points to them.
type scenes struct {
	fixation, intermediate, gap, target, blank display.Scene
}

func (s *scenes) build(settings *Settings, places places) {
	level := float32(settings.Layout.DotLuminance)
	dot := func(at units.Point) []display.Item {
		return []display.Item{{Shape: display.Disc, At: at, Size: places.dotCM, Color: display.Color{level, level, level, 1}}}
	}
	*s = scenes{
		fixation:     display.Scene{Name: "fixation", Items: dot(places.fixation)},
		intermediate: display.Scene{Name: "intermediate", Items: dot(units.Point{}), Patch: true, Trigger: byte(settings.Triggers.Intermediate)},
		gap:          display.Scene{Name: "gap"},
		target:       display.Scene{Name: "target", Items: dot(units.Point{}), Patch: true},
		blank:        display.Scene{Name: "blank"},
	}
}

// offerNext shows whatever stands between here and the next trial or, if nothing does, its fixation dot.
func (t *Task) offerNext(at units.Time, stage protocol.Stage) {
	t.since = 0
	switch {
	case t.done == len(t.slots):
		t.phase = closing
		t.showText(protocol.SceneFinished, t.settings.Text.Finished, display.White, at, stage)
	case t.restOwed:
		t.phase = resting
		t.showText("rest", t.settings.Text.Rest, display.Grey, at, stage)
	case len(t.unread) > 0:
		t.phase = reading
		t.showText(protocol.SceneInstructions, t.unread[0], display.White, at, stage)
	default:
		t.phase = fixating
		t.prepareTrial()
		stage.AwaitSaved()
		stage.Show(&t.scenes.fixation, at)
		stage.DrawAhead(&t.scenes.intermediate)
	}
}

func (t *Task) prepareTrial() {
	target := t.slot().target
	t.model.Belief(t.row.Belief)
	t.timeline.Cues[targetOn].Frame, t.timeline.Cues[targetOff].Frame = t.targetFrames()
	t.scenes.target.Items[0].At = t.places.targets[target]
	if first := t.settings.Triggers.FirstTarget; first != 0 {
		t.scenes.target.Trigger = byte(first + target)
	}
}

// appeared starts whatever counts from the onset of a scene between trials.
func (t *Task) appeared(onset units.Time, stage protocol.Stage) {
	t.since = onset
	switch t.phase {
	case feedback:
		t.offerNext(onset.Add(t.settings.Timeline.Feedback.Duration()), stage)
	case resting:
		stage.SetTimer(phaseTimer, onset.Add(units.Milliseconds(1000*t.settings.Design.RestSeconds).Duration()))
	case closing:
		stage.SetTimer(phaseTimer, onset.Add(protocol.ClosingTime))
	}
}

func (t *Task) showFeedback(stage protocol.Stage) {
	_, text := t.settings.reward(t.row.Outcome)
	color := display.Red
	if t.row.Hit {
		color = display.Green
	}
	t.phase, t.since = feedback, 0
	t.showText("feedback", text, color, protocol.Soonest, stage)
}

func (t *Task) showText(name, text string, color display.Color, at units.Time, stage protocol.Stage) {
	points, _ := t.settings.reward(t.row.Outcome)
	text = strings.NewReplacer(
		"{key}", t.setup.StartKey,
		"{points}", fmt.Sprintf("%+d", points),
		"{total}", strconv.Itoa(t.tally.points),
		"{pay}", t.pay(),
		"{block}", strconv.Itoa(t.row.Block),
		"{blocks}", strconv.Itoa(t.slots[len(t.slots)-1].block),
	).Replace(text)
	stage.Show(&display.Scene{Name: name, Items: []display.Item{protocol.Words(t.setup.Screen, text, color)}}, at)
}
