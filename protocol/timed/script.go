package timed

import (
	"math"
	"slices"
	"time"

	"handeye/display"
	"handeye/protocol"
)

// forever is the end of what lasts until something else happens.
const forever = math.MaxInt32

// stay is when something is there, in frames.
type stay struct{ on, off int }

func (s stay) holds(frame int) bool { return frame >= s.on && frame < s.off }

// timing is one trial in frames. Every duration is rounded by itself, so that it never depends on a jitter before it.
type timing struct {
	// phases count from the first phase after a wait.
	phases []stay
	// stimuli, and when they are hidden, count from their phase.
	stimuli, hidden []stay
}

func (s *Study) fillTiming(into *timing, trial values, period time.Duration) {
	into.phases, into.stimuli, into.hidden = into.phases[:0], into.stimuli[:0], into.hidden[:0]
	until := func(on int, lasts quantity) stay {
		if !lasts.given() {
			return stay{on, forever}
		}
		return stay{on, on + lasts.frames(trial, period)}
	}
	start := 0
	for _, p := range s.phases {
		into.phases = append(into.phases, until(start, p.lasts))
		if start = into.phases[p.index].off; start == forever {
			start = 0
		}
	}
	for _, st := range s.stimuli {
		there, hidden := until(st.on.frames(trial, period), st.lasts), stay{forever, forever}
		if st.off.given() {
			there.off = st.off.frames(trial, period)
		}
		if st.hideAt.given() {
			hidden = until(there.on+st.hideAt.frames(trial, period), st.hideFor)
		}
		into.stimuli, into.hidden = append(into.stimuli, there), append(into.hidden, hidden)
	}
}

// length returns how many frames a phase lasts.
func (t *timing) length(p *phase) int {
	if there := t.phases[p.index]; there.off != forever {
		return there.off - there.on
	}
	return forever
}

// timeVariables lists those on which a trial's timing depends.
func (s *Study) timeVariables() (variables []*variable) {
	for _, q := range s.durations() {
		variables = append(variables, q.variable)
	}
	return variables
}

// durations lists every time within a trial that the display rounds.
func (s *Study) durations() (all []quantity) {
	for _, p := range s.phases {
		all = append(all, p.lasts)
		for _, st := range p.show {
			all = append(all, st.times()...)
		}
	}
	return slices.DeleteFunc(all, func(q quantity) bool { return !q.given() })
}

// shot is what goes with one cue.
type shot struct {
	phase *phase
	scene display.Scene
	// shown has the stimulus of each of the scene's items.
	shown []*stimulus
}

// script is a trial laid out beforehand, so that playing it allocates nothing.
type script struct {
	timing
	placed []placed
	cues   []protocol.Cue
	shots  []*shot
	// firstCue has that of each phase, and then the number of cues.
	firstCue []int
	// opening is the cue from which responses count.
	opening int
	// texts are all that its phases show.
	texts []display.Item
}

// compose lays out the coming trial.
func (t *Task) compose() {
	s, c := t.study, &t.script
	s.fillTiming(&c.timing, t.values, t.setup.Display.Period)
	c.placed, c.cues, c.shots, c.firstCue = c.placed[:0], c.cues[:0], c.shots[:0], c.firstCue[:0]
	for _, st := range s.stimuli {
		if c.placed = append(c.placed, s.place(st, t.values, t.glass)); st.text != "" {
			c.placed[st.index].Text = t.fill(st.text)
		}
	}
	for _, p := range s.phases {
		c.firstCue = append(c.firstCue, len(c.cues))
		changes := []int{0}
		for _, st := range p.show {
			there, hidden := c.stimuli[st.index], c.hidden[st.index]
			changes = append(changes, there.on, there.off, hidden.on, hidden.off)
		}
		slices.Sort(changes)
		for _, frame := range slices.Compact(changes) {
			if frame < c.length(p) {
				t.addCue(p, frame)
			}
		}
	}
	c.firstCue = append(c.firstCue, len(c.cues))
	c.texts = c.texts[:0]
	for _, st := range s.stimuli {
		if st.text != "" && st.home != nil {
			c.texts = append(c.texts, c.placed[st.index].after(0))
		}
	}
	c.shots[0].scene.Coming = c.texts
	c.opening = c.cueAt(s.response.opens, c.stimuli[s.response.to.index].on)
}

func (t *Task) addCue(p *phase, frame int) {
	c, r := &t.script, &t.study.response
	next := &shot{phase: p, scene: display.Scene{Name: p.name, Background: t.study.background.of(t.values)}}
	cue := protocol.Cue{Scene: &next.scene, Frame: c.phases[p.index].on + frame}
	for _, st := range p.show {
		there := c.stimuli[st.index]
		if !there.holds(frame) || c.hidden[st.index].holds(frame) {
			continue
		}
		next.shown = append(next.shown, st)
		next.scene.Items = append(next.scene.Items, c.placed[st.index].after(time.Duration(frame-there.on)*t.setup.Display.Period))
		next.scene.Patch = next.scene.Patch || st.patch || st == r.to && p.index >= r.opens.index
		if code := byte(st.trigger.of(t.values)); code != 0 && frame == there.on && p == st.home {
			next.scene.Trigger = code
		}
		cue.Moving = cue.Moving || st.moves()
	}
	c.cues, c.shots = append(c.cues, cue), append(c.shots, next)
}

// cueAt returns the cue on a frame of a phase. On the frame that ends the phase, that is the next one's first.
func (c *script) cueAt(p *phase, frame int) int {
	cue := c.firstCue[p.index]
	for cue < c.firstCue[p.index+1] && c.cues[cue].Frame < c.phases[p.index].on+frame {
		cue++
	}
	return cue
}

// anchorOf returns the cue from which a stimulus is timed, and how long after that cue it is due.
func (t *Task) anchorOf(st *stimulus) (cue int, delay time.Duration) {
	c, first := &t.script, st.home.index
	for first > 0 && !t.study.phases[first-1].waits() {
		first--
	}
	return c.firstCue[first], time.Duration(c.phases[st.home.index].on+c.stimuli[st.index].on) * t.setup.Display.Period
}
