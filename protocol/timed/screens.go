package timed

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"handeye/display"
	"handeye/protocol"
	"handeye/units"
)

// texts is the [text] table.
type texts struct {
	instructions, practice, practiceOver, block, rest, restOver, noTouches, finished template
	paused, font                                                                     string
	// all has whatever a participant may read, for the check of the font.
	all []string
	// longest has the length of the longest value of each variable among them.
	longest map[*variable]int
}

func (s *Study) readTexts() {
	c, x := s.section("text", s.Text), &s.texts
	defer c.close()
	x.instructions = c.template("instructions", "Press {key} to begin.")
	x.practice = c.template("practice", "First some practice, which does not count.\n\nPress {key} to begin.")
	x.practiceOver = c.template("practice_over", "The practice is over.\n\nPress {key} to begin.")
	x.block = c.template("block", "")
	x.rest = c.template("rest", "Block {block} of {blocks} is done.\n\nPlease rest.")
	x.restOver = c.template("rest_over", "Block {block} of {blocks} is done.\n\nPress {key} when you are ready.")
	x.noTouches = c.template("no_touches", "")
	x.finished = c.template("finished", "That was the last trial. Thank you!")
	x.paused, x.font = string(c.template("paused", protocol.DefaultPauseText)), c.word("font", nil)
	if found := placeholder.FindString(x.paused); found != "" {
		c.complain("paused", "is shown as it is written: take %s out", found)
	}
	x.all = append(x.all, "0123456789+-.")
}

// blockTexts returns what is read on coming to the present trial, at the start of a block or a sitting.
func (t *Task) blockTexts() []template {
	x := &t.study.texts
	switch {
	case t.slot.block == 0:
		return []template{x.block, x.practice}
	case t.done > 0 && t.before.block == 0:
		return []template{x.practiceOver, x.block}
	}
	return []template{x.block}
}

// offerNext shows whatever stands between here and the next trial or, if nothing does, its first scene.
func (t *Task) offerNext(at units.Time, stage protocol.Stage) {
	x := &t.study.texts
	t.study.assign(t.values, t.slot)
	t.since, t.unread = 0, slices.DeleteFunc(t.unread, func(text template) bool { return strings.TrimSpace(string(text)) == "" })
	switch {
	case t.finished():
		t.state = closing
		t.showText(protocol.SceneFinished, x.finished, at, stage)
	case t.restOwed:
		t.state = resting
		t.showText("rest", x.rest, at, stage)
	case len(t.unread) > 0:
		t.state = reading
		t.showText(protocol.SceneInstructions, t.unread[0], at, stage)
	default:
		t.offerTrial(at, stage)
	}
}

func (t *Task) showText(name string, text template, at units.Time, stage protocol.Stage) {
	const darkest = 0.25 // background on which black reads better than white
	background, ink := t.study.background.of(t.values), display.White
	if 0.2*background[0]+0.7*background[1]+0.1*background[2] > darkest {
		ink = display.Color{0, 0, 0, 1}
	}
	if x := &t.study.texts; text == x.rest || text == x.restOver {
		text = template(strings.ReplaceAll(string(text), "{block}", strconv.Itoa(t.slot.block-1)))
	}
	stage.Show(&display.Scene{Name: name, Background: background, Items: []display.Item{protocol.Words(t.setup.Screen, t.fill(text), ink)}}, at)
}

// appeared starts whatever counts from the onset of a scene between trials.
func (t *Task) appeared(onset units.Time, stage protocol.Stage) {
	t.since = onset
	switch t.state {
	case feedback:
		o, period := t.result.outcome, t.setup.Display.Period
		if sound := o.sound.of(t.values); sound != "" {
			stage.Play(display.Sound(sound))
		}
		t.offerNext(onset.Add(time.Duration(o.lasts.frames(t.values, period))*period), stage)
	case resting:
		stage.SetTimer(stateTimer, onset.Add(t.study.design.rest))
	case closing:
		stage.SetTimer(stateTimer, onset.Add(protocol.ClosingTime))
	}
}

// showFeedback shows an outcome's stimuli as they were at the response, and its words clear of them.
func (t *Task) showFeedback(stage protocol.Stage) {
	const below = 0.4 // of the screen's height
	r := &t.result
	scene := display.Scene{Name: "feedback", Background: t.study.background.of(t.values)}
	for _, st := range r.outcome.show {
		if st.atTouch {
			t.script.placed[st.index].origin = r.touch
		}
		if item := t.itemAt(st, r.moment); !math.IsNaN(item.At.X) {
			if st.text != "" {
				item.Text = t.fill(st.text)
			}
			scene.Items = append(scene.Items, item)
			if st.home == nil { // one that a phase shows has had its onset
				scene.Trigger, scene.Patch = max(scene.Trigger, byte(st.trigger.of(t.values))), scene.Patch || st.patch
			}
		}
	}
	if r.outcome.say != "" {
		words := protocol.Words(t.setup.Screen, t.fill(r.outcome.say), r.outcome.color.of(t.values))
		if len(r.outcome.show) > 0 {
			words.At.Y = -below * t.setup.Screen.HeightCM
		}
		scene.Items = append(scene.Items, words)
	}
	t.state, t.since = feedback, 0
	stage.Show(&scene, protocol.Soonest)
}

func (t *Task) fill(text template) string {
	return text.fill(func(name string) string {
		switch name {
		case "key":
			return t.setup.StartKey
		case "points":
			return fmt.Sprintf("%+d", t.result.points)
		case "total":
			return strconv.Itoa(t.tally.points)
		case "pay":
			return t.pay()
		case "block":
			return strconv.Itoa(t.slot.block)
		case "blocks":
			return strconv.Itoa(t.blocks)
		case "trial":
			return strconv.Itoa(t.done + 1)
		case "reaction_ms":
			return whole(t.result.reaction)
		case "movement_ms":
			return whole(t.result.movement)
		}
		return t.values[slices.IndexFunc(t.study.variables, func(v *variable) bool { return v.name == name })].words()
	})
}

func whole(x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return strconv.FormatFloat(x, 'f', 0, 64)
}
