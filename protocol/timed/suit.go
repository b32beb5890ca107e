package timed

import (
	"fmt"
	"math"
	"slices"
	"time"

	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

const rules = 1

// Describe implements protocol.Protocol.
func (s *Study) Describe() protocol.Description {
	d := protocol.Description{
		Task: Name, Rules: rules, Trials: s.design.trials(), Orders: s.design.orders(), Texts: s.texts.all,
		PauseText: s.texts.paused, Font: s.texts.font, Animated: s.animated(), Media: s.media.Media,
	}
	for _, c := range s.columns {
		d.Columns = append(d.Columns, c.Column)
	}
	if s.waitsFor(untilGaze) {
		d.Streams = []string{input.Gaze}
	}
	return d
}

// fitting tries a study on one rig. It keeps the first fault of each key.
type fitting struct {
	*Study
	setup   *protocol.Setup
	faults  tomlfile.File
	refused map[string]bool
}

func (f *fitting) refuse(key string, trial values, variables []*variable, fault, remedy string) {
	if !f.refused[key] {
		f.refused[key] = true
		f.faults.Require(false, key, "%s%s: %s", fault, describe(trial, variables), remedy)
	}
}

// Suit implements protocol.Protocol.
func (s *Study) Suit(setup *protocol.Setup) (string, error) {
	f := &fitting{Study: s, setup: setup, faults: *s.file, refused: map[string]bool{}}
	for _, p := range s.phases {
		if p.until == untilGaze && !slices.Contains(setup.Streams, input.Gaze) {
			f.refuse(p.key, nil, nil, "waits for the gaze, but the rig has no eye tracker", "give one of the rig's [trackers] the role gaze")
		}
		if p.until == untilKey && p.awaited == (word{}) && setup.StartKey == protocol.AutomaticStart {
			f.refuse(p.key, nil, nil, "waits for the rig's start key, which is automatic", `set keyboard.start_key in the rig, or add key = "space" here`)
		}
	}
	f.checkFrames()
	for _, st := range s.stimuli {
		f.checkPlace(st)
		f.checkWave(st)
	}
	if err := f.faults.Err(); err != nil {
		return "", err
	}
	return s.report(setup.Display.Period), nil
}

func (f *fitting) checkFrames() {
	period, r := f.setup.Display.Period, &f.response
	var t timing
	variables := append(f.timeVariables(), r.giveUp.variable)
	f.eachCase(variables, func(trial values) bool {
		f.fillTiming(&t, trial, period)
		for _, p := range f.phases {
			if f.needFrame(t.length(p), p.lasts, trial); t.length(p) > 0 {
				f.checkStays(p, &t, trial)
			}
		}
		wait := t.phases[len(t.phases)-1].on - t.phases[r.opens.index].on - t.stimuli[r.to.index].on
		if time.Duration(wait)*period >= ms(r.giveUp, trial) {
			f.refuse("response.give_up_ms", trial, variables, "is over before the last phase begins", "raise it, since it counts from the onset of "+r.to.name)
		}
		f.checkGiveUp(&t, wait, trial)
		return true
	})
	for _, o := range f.outcomes.all {
		f.eachCase([]*variable{o.lasts.variable}, func(trial values) bool {
			f.needFrame(o.lasts.frames(trial, period), o.lasts, trial)
			return true
		})
	}
}

// checkGiveUp refuses a change that no trial would last to see. The last phase begins wait frames after response.to.
func (f *fitting) checkGiveUp(t *timing, wait int, trial values) {
	giveUp := f.response.giveUp
	for _, st := range f.phases[len(f.phases)-1].show {
		there, hidden := t.stimuli[st.index], t.hidden[st.index]
		for _, frame := range [...]int{there.off, hidden.off, hidden.on, there.on} {
			// A frame is allowed for rounding, so that a stimulus may last just as long as the trial.
			if due := time.Duration(wait+frame-1) * f.setup.Display.Period; frame != forever && due >= ms(giveUp, trial) {
				variables := []*variable{giveUp.variable, st.on.variable, st.lasts.variable, st.off.variable, st.hideAt.variable, st.hideFor.variable}
				f.refuse(st.key, trial, variables, fmt.Sprintf("would be cut short, since the trial is given up after %v ms", giveUp.of(trial)), "raise response.give_up_ms")
			}
		}
	}
}

func (f *fitting) needFrame(count int, q quantity, trial values) {
	if period := f.setup.Display.Period; count < 1 && !f.refused[q.key] {
		remedy := fmt.Sprintf("allow at least one frame (%.1f ms), or use a faster display", inMS(period))
		if amount := q.of(trial); amount > 0 && amount <= 2 && q.unit == milliseconds {
			remedy = fmt.Sprintf("if seconds were meant, write %.6g", 1000*amount)
		}
		f.refuse(q.key, trial, []*variable{q.variable}, fmt.Sprintf("is %v, which leaves no frame at %.2f Hz", q.of(trial), units.RateOf(period)), remedy)
	}
}

func (f *fitting) checkStays(p *phase, t *timing, trial values) {
	for i, st := range p.show {
		there, hidden, length := t.stimuli[st.index], t.hidden[st.index], t.length(p)
		if st.off.given() {
			f.needFrame(there.off-there.on, st.off, trial)
		} else {
			f.needFrame(there.off-there.on, st.lasts, trial)
		}
		if st.hideAt.given() {
			f.needFrame(hidden.on-there.on, st.hideAt, trial)
			f.needFrame(hidden.off-hidden.on, st.hideFor, trial)
		}
		variables := [...]*variable{p.lasts.variable, st.on.variable, st.lasts.variable, st.off.variable, st.hideAt.variable, st.hideFor.variable}
		switch end := min(there.off, length); {
		case there.on >= length || there.off != forever && there.off > length:
			f.refuse(st.key, trial, variables[:], "does not fit in the frames of its phase", "lengthen "+p.lasts.key+", or end the stimulus sooner")
		case st.hideAt.given() && (hidden.on >= end || hidden.off != forever && hidden.off > end):
			f.refuse(st.hideAt.key, trial, variables[:], "hides the stimulus past its end", "hide it sooner or more briefly, or show it for longer")
		}
		for _, other := range p.show[:i] {
			if st.trigger != (number{}) && other.trigger != (number{}) && st.home == other.home && there.on == t.stimuli[other.index].on {
				f.refuse(st.key+".trigger", trial, variables[:], "would leave on the same frame as that of "+other.name, "keep one of the two")
			}
		}
	}
}

// checkPlace follows a stimulus over its whole path, for every value of the variables.
func (f *fitting) checkPlace(st *stimulus) {
	const hair, points = 1e-9, 16
	g, period, variables := glassOf(f.setup), f.setup.Display.Period, st.placeVariables()
	travels := st.travels && st.home != nil
	if travels {
		variables = append(variables, st.on.variable, st.lasts.variable, st.off.variable, st.home.lasts.variable)
	}
	var t timing
	f.eachCase(variables, func(trial values) bool {
		p, lasts := f.place(st, trial, g), time.Duration(0)
		if travels {
			f.fillTiming(&t, trial, period)
			lasts = time.Duration(min(t.stimuli[st.index].off, t.length(st.home))-t.stimuli[st.index].on-1) * period
		}
		for i := 0; i <= points && (i == 0 || lasts > 0); i++ {
			elapsed := lasts * time.Duration(i) / points
			item := p.after(elapsed)
			half := halfSpan(&item)
			if x, y := math.Abs(item.At.X)+half.X, math.Abs(item.At.Y)+half.Y; 2*x > g.WidthCM+hair || 2*y > g.HeightCM+hair {
				fault := fmt.Sprintf("is off this %.1f x %.1f cm screen, reaching %.1f cm across and %.1f cm up or down from the centre", g.WidthCM, g.HeightCM, x, y)
				if i > 0 {
					fault += fmt.Sprintf(" after %.0f ms", inMS(elapsed))
				}
				f.refuse(st.key, trial, variables, fault, "move or shrink it or, if it is in degrees, seat the participant closer")
				return false
			}
		}
		return true
	})
}

// checkWave refuses bars too fine for the pixels, and drift too fast for the refresh: either would show as another wave.
func (f *fitting) checkWave(st *stimulus) {
	if !st.isWave() {
		return
	}
	g, variables := glassOf(f.setup), []*variable{st.cycles.variable, st.driftHertz.variable}
	f.eachCase(variables, func(trial values) bool {
		perCycle := g.length(1, st.cycles.unit) / st.cycles.of(trial) / max(g.pixel.X, g.pixel.Y)
		if perCycle < 2 && f.setup.Display.WidthPx > 0 {
			f.refuse(st.cycles.key, trial, variables, fmt.Sprintf("leaves %.1f pixels for a cycle, which needs 2", perCycle), "lower it, or seat the participant further away")
		}
		if 2*math.Abs(st.driftHertz.of(trial)) >= float64(units.RateOf(f.setup.Display.Period)) {
			f.refuse(st.key+".drift_hz", trial, variables, "is half the refresh rate or more", "lower it, or use a faster display")
		}
		return true
	})
}
