package protocol

import (
	"math/rand/v2"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/units"
)

// Protocol is an experiment with all its settings read and checked. The value is the settings themselves: a session
// stores it as TOML, so that it never depends on a later release's defaults.
type Protocol interface {
	// Describe gives the facts that do not depend on a participant or a rig.
	Describe() Description
	// Suit says in a few lines how the protocol comes out on a rig, or refuses the rig with a remedy.
	Suit(setup *Setup) (string, error)
	// NewTask returns a session's state before its first event.
	NewTask(plan Plan) Task
}

// Description is what a session needs to know of a protocol.
type Description struct {
	// Task is the name of the rules, such as "pointing".
	Task string
	// Rules is raised whenever the same events would give other results.
	Rules int
	// Columns are those of trials.csv.
	Columns []Column
	// Trials is the number of main trials, which a pilot cannot exceed. It is 0 if that is not known beforehand.
	Trials int
	// Orders lists the orders of conditions that a study balances. It may be empty.
	Orders []string
	// Texts lists all that the participant may read, so that the font can be checked beforehand.
	Texts []string
	// PauseText is shown while the session is paused, or is empty for DefaultPauseText.
	PauseText string
	// Font is a font file, or empty for the built-in font.
	Font string
	// Spatial is set for a task that shows a world, and so uses the rig's headset if it has one.
	Spatial bool
	// LeftHand says which controller of a headset the participant holds.
	LeftHand bool
	// Animated is set for a flat task that draws on every refresh at times.
	Animated bool
	// Streams lists the trackers' roles that a flat task cannot do without.
	Streams []string
	Media   display.Media
}

// DefaultPauseText asks whether to go on.
const DefaultPauseText = "Paused\n\nPress space to go on, or Q to stop.\nEverything so far is saved."

// FileUser is a Protocol whose settings name other files. A session keeps all that it reads, and so stands alone.
type FileUser interface {
	// ReadFiles is called once, before any other method. Names are as the settings give them.
	ReadFiles(read func(name string) ([]byte, error)) error
}

// Summarizer is a Task that can put its results so far into a few lines.
type Summarizer interface {
	Summary() string
}

// Plan is what is fixed for a whole session.
type Plan struct {
	Participant string `json:"participant"`
	// Seed is the source of all chance.
	Seed uint64 `json:"seed"`
	// Order is one of the description's Orders.
	Order string `json:"order,omitempty"`
	// Trials, unless 0, makes the session a pilot of so many main trials, with no practice.
	Trials int `json:"trials,omitempty"`
}

// Random returns one of the session's independent random streams.
func (p Plan) Random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(p.Seed, stream)) }

// ParticipantStream is the random stream of a simulated participant. Tasks number theirs from 0.
const ParticipantStream = 1 << 32

// Setup is what a task may know of the rig. It holds for one sitting.
type Setup struct {
	// Screen is the glass or, in a headset, the panel that carries text.
	Screen  units.Screen `json:"screen"`
	Display display.Info `json:"display"`
	// Touch maps the raw positions of touch events.
	Touch   input.TouchMap `json:"touch"`
	Latency Latency        `json:"latency"`
	// Streams lists the roles that have a tracker, such as input.Head.
	Streams []string `json:"streams,omitempty"`
	// StartKey begins a trial. In catching it may be AutomaticStart.
	StartKey string `json:"start_key"`
	// DriftTolerance, unless 0, opens the sitting with a check that touches land within this angle.
	DriftTolerance units.Degrees `json:"drift_tolerance_deg,omitempty"`
}

// AutomaticStart is the StartKey of a rig whose trials begin by themselves.
const AutomaticStart = "automatic"

// Latency holds a rig's known delays. Events carry raw times; a task applies these to the times that it reports.
type Latency struct {
	// Display runs from a scene's onset to its light.
	Display time.Duration `json:"display_ns"`
	// Touch and Key run from the act to its stamp.
	Touch time.Duration `json:"touch_ns"`
	Key   time.Duration `json:"key_ns"`
}

// Place returns where on the glass a touch or hover event happened.
func (s *Setup) Place(e input.Event) units.Point {
	return s.Screen.FromFraction(s.Touch.Apply(e.X, e.Y))
}

// GoesOn reports whether e is a key that leaves a waiting screen.
func (s *Setup) GoesOn(e input.Event) bool { return e.IsPress(s.StartKey) || e.IsPress(input.KeySpace) }

// Participant is a simulated person. It enters as a device does, and knows only what the screen showed.
type Participant interface {
	// See shows it a scene. It passes what it will do to act; each event is delivered at its Arrived time.
	See(scene *display.Scene, onset units.Time, act func(input.Event))
}

// Names of scenes that many tasks have.
const (
	SceneInstructions = "instructions"
	ScenePaused       = "paused"
	SceneFinished     = "finished"
)
