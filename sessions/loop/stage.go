package loop

import (
	"fmt"

	"handeye/display"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

// stage collects what a task asks for. It does nothing itself, so a live run and a replay share it.
type stage struct {
	wanted  display.Scene // the scene last asked for, which is on screen unless pending
	due     units.Time
	pending bool

	ahead    display.Scene
	hasAhead bool
	animate  bool
	timers   [protocol.MaxTimers]units.Time
	job      job
	computed []float32

	columns int
	ending  *Ending
	output
}

// output is what one step produced.
type output struct {
	trials     [][]any
	notes      []journal.Note
	lines      []Line
	markers    []display.Marker
	sounds     []display.Sound
	awaitSaved bool
	compute    bool
}

// Ending says how a sitting ended.
type Ending struct {
	Complete bool
	Reason   string
}

// Line is something for the experimenter to read.
type Line struct {
	Text string
	// Status lines replace one another.
	Status bool
}

func (o *output) clear() {
	*o = output{lines: o.lines[:0], markers: o.markers[:0], sounds: o.sounds[:0]}
}

// withdraw forgets every request that is still waiting.
func (s *stage) withdraw() {
	s.pending, s.hasAhead, s.timers = false, false, [protocol.MaxTimers]units.Time{}
	s.job.function = nil
}

func (s *stage) Show(scene *display.Scene, at units.Time) {
	s.wanted.CopyFrom(scene)
	s.due, s.pending, s.hasAhead = at, true, false
}

func (s *stage) DrawAhead(scene *display.Scene) {
	s.ahead.CopyFrom(scene)
	s.hasAhead = true
}

func (s *stage) Animate(on bool)                { s.animate = on }
func (s *stage) SetTimer(id int, at units.Time) { s.timers[id] = at }
func (s *stage) CancelTimer(id int)             { s.timers[id] = 0 }
func (s *stage) AwaitSaved()                    { s.awaitSaved = true }
func (s *stage) Tell(line string, status bool)  { s.lines = append(s.lines, Line{line, status}) }
func (s *stage) Mark(marker display.Marker)     { s.markers = append(s.markers, marker) }
func (s *stage) Play(sound display.Sound)       { s.sounds = append(s.sounds, sound) }

func (s *stage) End(complete bool, reason string) { s.ending = &Ending{complete, reason} }

// Record panics at a trial that no reader could take, so that the task's author gets the line that gave it.
func (s *stage) Record(trial any) {
	cells := protocol.Cells(trial)
	if s.columns > 0 && len(cells) != s.columns {
		panic(fmt.Sprintf("it recorded %d values for %d columns: give Record the struct that Describe names, with slices of the same length", len(cells), s.columns))
	}
	s.trials = append(s.trials, cells)
}

func (s *stage) Note(topic string, value any) {
	encoded, err := journal.Encode(value)
	if err != nil {
		s.End(false, fmt.Sprintf("the task's note %q cannot be stored: %v", topic, err))
		return
	}
	s.notes = append(s.notes, journal.Note{Topic: topic, Value: encoded})
}

// nextTimer returns the timer that runs out first, or a time of 0 if none is set.
func (s *stage) nextTimer() (id int, at units.Time) {
	for i, t := range s.timers {
		if t != 0 && (at == 0 || t < at) {
			id, at = i, t
		}
	}
	return id, at
}
