// Package journal reads and writes a session's one source of truth. docs/journal.md describes the format.
package journal

import (
	"time"

	"github.com/fxamacker/cbor/v2"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// Kind says what a record holds.
type Kind byte

// The kinds of record.
const (
	KindSession Kind = 'S' // a Session: the first record, and the only one of its kind
	KindSitting Kind = 'B' // a Sitting
	KindSteps   Kind = 'E' // a list of Step
	KindResults Kind = 'T' // the same, when any of them holds a trial or a note
	KindEnding  Kind = 'Z' // an Ending, which a sitting that crashed lacks
)

// Session is what is fixed when a session is created.
type Session struct {
	Created time.Time `json:"created"`
	Program string    `json:"program"`
	Task    string    `json:"task"`
	Rules   int       `json:"rules"`
	// Protocol is every setting, defaults included, as TOML.
	Protocol string            `json:"protocol"`
	Plan     protocol.Plan     `json:"plan"`
	Columns  []protocol.Column `json:"columns"`
	// Simulated is set unless a person took part.
	Simulated *Simulation `json:"simulated,omitempty"`
	// Files holds every file that the protocol names, such as its font, so that the session stands alone.
	Files map[string][]byte `json:"files,omitempty"`
}

// Simulation says what stood in for the participant.
type Simulation struct {
	Observer string `json:"observer,omitempty"`
	// Virtual is the imagined rig of a session with no window and no real clock.
	Virtual *protocol.Setup `json:"virtual,omitempty"`
	// StandIn means that input came from a recording or a simulated device, and not from a simulated person.
	StandIn bool `json:"stand_in,omitempty"`
}

// Sitting opens one run of the program on a session.
type Sitting struct {
	Number int `json:"number"`
	// Started and Clock are the same moment on the wall clock and on the sitting's monotonic clock.
	Started time.Time  `json:"started"`
	Clock   units.Time `json:"clock"`
	Program string     `json:"program"`
	// Follows is the offset at which the last whole record ended. Any bytes from there to here are a torn record.
	Follows int64 `json:"follows"`
	// LostBytes had been saved, by session.json, and were gone when this sitting began.
	LostBytes int64 `json:"lost_bytes,omitempty"`
	// LostTrials were in trials.csv, and not in the journal, when this sitting began.
	LostTrials int            `json:"lost_trials,omitempty"`
	Setup      protocol.Setup `json:"setup"`
	Rig        Rig            `json:"rig"`
	// RigChanged is set when Rig differs from that of the sitting before.
	RigChanged bool                  `json:"rig_changed,omitempty"`
	Devices    map[string]input.Info `json:"devices,omitempty"`
	// Overrides names the faults in spite of which the experimenter chose to collect data.
	Overrides []string  `json:"overrides,omitempty"`
	Check     []Finding `json:"check,omitempty"`
}

// Rig is a rig file as it was, and the touch device if the command line replaced the file's.
type Rig struct {
	Path  string `json:"path,omitempty"`
	Text  string `json:"text,omitempty"`
	Touch string `json:"touch,omitempty"`
}

// Verdict grades a finding.
type Verdict string

// The verdicts. A session does not start on a rig with a Failure, unless that can be overridden and is.
const (
	Good    Verdict = "ok"
	Warning Verdict = "warning"
	Failure Verdict = "FAIL"
)

// Finding is one line of a rig's check.
type Finding struct {
	Topic   string  `json:"topic"`
	Verdict Verdict `json:"verdict"`
	Found   string  `json:"found"`
	Remedy  string  `json:"remedy,omitempty"`
	// Override is the name that lets a session start in spite of this failure, if one does.
	Override string `json:"override,omitempty"`
}

// Step is one event, in the order consumed, with what came of it.
type Step struct {
	// Event is nil in the first step of a sitting.
	Event *input.Event `json:"event,omitempty"`
	// Scene is what a Shown event showed, and Due when the task wanted it, or 0 for as soon as possible.
	Scene *display.Scene `json:"scene,omitempty"`
	Due   units.Time     `json:"due,omitempty"`
	// Values are the results that a Computed event brought.
	Values []float32 `json:"values,omitempty"`
	// Trials holds finished trials, each as values in the order of the session's columns.
	Trials [][]any `json:"trials,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`
}

// HasResults reports whether the step holds a trial or a note.
func (s *Step) HasResults() bool { return len(s.Trials)+len(s.Notes) > 0 }

// Note is a result that is not a trial.
type Note struct {
	Topic string          `json:"topic"`
	Value cbor.RawMessage `json:"value"`
}

// Ending closes a sitting.
type Ending struct {
	Ended time.Time `json:"ended"`
	// Complete means that nothing is left to resume.
	Complete bool   `json:"complete"`
	Reason   string `json:"reason"`
	// MissedFrames counts the refreshes that an animated task did not fill.
	MissedFrames int                  `json:"missed_frames,omitempty"`
	Streams      []input.StreamHealth `json:"streams,omitempty"`
}
