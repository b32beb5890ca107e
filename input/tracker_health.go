package input

import (
	"fmt"
	"strings"

	"handeye/units"
)

// What trackers report besides poses, gaze and inertial samples.
const (
	// ValueSample is one channel of a stream that is only recorded: ID counts channels from 1, and X is the
	// value or, in a stream of text, Name is.
	ValueSample Kind = "value"
	// StreamStatus is journalled every few seconds for each stream. Time and DeviceTime are a point of the clock
	// mapping, ID counts samples, X is the true rate in hertz, Y is the drift in ppm, and Name gives all the counts.
	StreamStatus Kind = "stream"
	// Retraction withdraws the samples that Source has sent with times after Time: its clock may have stepped.
	Retraction Kind = "retraction"
	// StreamLost comes for each of a tracker's roles, just before the DeviceLost that names the tracker.
	StreamLost Kind = "stream_lost"
	// Stall says that a headset showed no new picture for ID milliseconds after Time. It is sent only if other trackers
	// supply both head and paddle, whose samples then have no gap to show it.
	Stall Kind = "stall"
)

// HealthReporter is a Driver that keeps counts of its streams. Any goroutine may ask, also after Close.
type HealthReporter interface {
	Health() []StreamHealth
}

// Unhurried is a Driver that can say, once open, whether its times hold however late it is read.
type Unhurried interface {
	IsUnhurried() bool
}

// StreamHealth counts what has happened to one stream since its device was first opened.
type StreamHealth struct {
	Source string `json:"source"`
	// Samples were passed on. Invalid, Late and Untimed ones are among them.
	Samples int `json:"samples"`
	Invalid int `json:"invalid"`
	Late    int `json:"late"`
	// Untimed samples were tracked, but are marked invalid and uncertain because their times may be wrong.
	Untimed int `json:"untimed,omitempty"`
	// Lost samples never came.
	Lost int `json:"lost"`
	// Repeated samples were no newer than one before them, and Excess ones were over the rate limit. Both were dropped.
	Repeated int `json:"repeated"`
	Excess   int `json:"excess"`
	// Garbled counts the device's messages that could not be read, whichever stream they were for.
	Garbled int `json:"garbled"`
	// Restarts counts jumps of the device's clock.
	Restarts int `json:"restarts"`
	// Rate is that of the samples passed on, while the device was connected.
	Rate units.Hertz `json:"rate_hz"`
	// DriftPPM is how much faster the device's clock runs than ours.
	DriftPPM float64 `json:"drift_ppm"`
}

// String gives the rate, and each count that is not zero.
func (h StreamHealth) String() string {
	var line strings.Builder
	fmt.Fprintf(&line, "%s: %d samples at %.1f Hz", h.Source, h.Samples, h.Rate)
	for _, count := range []struct {
		n    int
		what string
	}{
		{h.Lost, "lost"}, {h.Late, "late"}, {h.Repeated, "repeated"}, {h.Invalid, "invalid"}, {h.Untimed, "untimed"},
		{h.Excess, "over the rate limit"}, {h.Garbled, "garbled"}, {h.Restarts, "clock jumps"},
	} {
		if count.n > 0 {
			fmt.Fprintf(&line, ", %d %s", count.n, count.what)
		}
	}
	return line.String()
}

// Faults says what in the counts would harm an experiment.
func (h StreamHealth) Faults() []Fault {
	var faults []Fault
	note := func(bad bool, problem, remedy string) {
		if bad {
			faults = append(faults, Fault{Problem: fmt.Sprintf("%s (%s)", problem, h), Remedy: remedy})
		}
	}
	overPercent := func(count, percent int) bool { return count*100 > h.Samples*percent }
	note(overPercent(h.Lost+h.Garbled, 1), "samples are being lost", "use a wired link of its own, or lower the tracker's rate")
	note(overPercent(h.Late, 1), "samples arrive late", "use a wired link of its own, and close other programs on both computers")
	note(overPercent(h.Repeated, 10), "the tracker repeats samples", "set it to send at the rate at which it measures")
	note(overPercent(h.Invalid, 20), "tracking is often lost", "bring the body or eye into the tracker's view, and check its calibration")
	note(h.Excess > 0, "the tracker sends too fast", "lower its rate, or raise max_rate_hz")
	note(h.Restarts > 0, "the tracker's clock jumps", "stop whatever sets the clock of the tracker's computer")
	note(h.Restarts == 0 && overPercent(h.Untimed, 1), "samples come too unevenly to be timed", "use a wired link of its own, and close other programs on both computers")
	return faults
}

// Since returns the counts that have been added to earlier ones.
func (h StreamHealth) Since(earlier StreamHealth) StreamHealth {
	h.Samples -= earlier.Samples
	h.Invalid -= earlier.Invalid
	h.Late -= earlier.Late
	h.Untimed -= earlier.Untimed
	h.Lost -= earlier.Lost
	h.Repeated -= earlier.Repeated
	h.Excess -= earlier.Excess
	h.Garbled -= earlier.Garbled
	h.Restarts -= earlier.Restarts
	return h
}
