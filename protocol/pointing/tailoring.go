package pointing

import (
	"fmt"
	"time"

	"handeye/model/quest"
	"handeye/protocol"
)

// probe is one counted tailoring trial. It holds a time and not a frame, so that it outlives a change of display.
type probe struct {
	onset time.Duration
	hit   bool
}

// tailor seeks the target onset, in whole frames of one display, that gives the wanted hit rate.
type tailor struct {
	seeker      *quest.Seeker[int]
	first, last int
}

func newTailor(s *Settings, period time.Duration, probes []probe) (tailor, error) {
	t := tailor{
		first: max(protocol.Frames(s.Tailoring.Earliest.Duration(), period), protocol.Frames(s.Timeline.IntermediateOff.Duration(), period)+1),
		last:  protocol.Frames(s.Tailoring.Latest.Duration(), period),
	}
	var frames []int
	for frame := t.first; frame <= t.last; frame++ {
		frames = append(frames, frame)
	}
	var err error
	if t.seeker, err = quest.NewSeeker(frames, s.Tailoring.HitRate); err != nil {
		return t, fmt.Errorf("tailoring.earliest_ms to latest_ms spans %d frames on this display: %w", len(frames), err)
	}
	for _, p := range probes {
		t.seeker.Update(protocol.Frames(p.onset, period), p.hit)
	}
	return t, nil
}

// Tailored is the journalled result of the tailoring.
type Tailored struct {
	Onset   time.Duration `json:"onset_ns"`
	HitRate float64       `json:"expected_hit_rate"`
	// AtLimit means that the wanted rate may lie outside the onsets that were allowed.
	AtLimit bool `json:"at_limit"`
}

// targetFrames returns the refreshes on which the next target comes and goes.
func (t *Task) targetFrames() (on, off int) {
	period, timeline := t.setup.Display.Period, t.settings.Timeline
	on, off = protocol.Frames(timeline.TargetOn.Duration(), period), protocol.Frames(timeline.TargetOff.Duration(), period)
	chosen := on
	if t.tailored != nil {
		chosen = max(protocol.Frames(t.tailored.Onset, period), t.tailor.first)
	} else if t.slot().tailoring {
		chosen = t.tailor.seeker.Next()
	}
	return chosen, chosen + off - on
}

// learnOnset takes a finished tailoring trial, and settles the onset after the last of them.
func (t *Task) learnOnset(sound bool, stage protocol.Stage) {
	if sound {
		t.probes = append(t.probes, probe{t.timeline.Intended(targetOn), t.row.Hit})
		t.tailor.seeker.Update(t.timeline.Cues[targetOn].Frame, t.row.Hit)
	}
	if t.slots[t.done+1].tailoring {
		return
	}
	frame, rate := t.tailor.seeker.Best()
	t.tailored = &Tailored{Onset: time.Duration(frame) * t.setup.Display.Period, HitRate: rate, AtLimit: frame == t.tailor.first || frame == t.tailor.last}
	stage.Note("tailored", t.tailored)
	stage.Tell(t.tailored.String(), false)
}

func (t *Tailored) String() string {
	line := fmt.Sprintf("The target onset is tailored to %.1f ms, for an expected hit rate of %.0f%%.", t.Onset.Seconds()*1000, 100*t.HitRate)
	if t.AtLimit {
		line += " That is the end of the range: widen tailoring.earliest_ms and latest_ms to go further."
	}
	return line
}
