package input

// What the experimenter asks for at the console. The loop acts on these between trials, and no task sees them.
const (
	PauseAsked    Kind = "pause"
	GoOnAsked     Kind = "go_on"
	Recalibration Kind = "recalibrate" // Name is Touch or Gaze
	Remark        Kind = "remark"      // Name is a note that the experimenter typed
)

// Console is the Source of the experimenter's commands.
const Console = "console"

// IsCommand reports whether e is one of the experimenter's commands.
func (e Event) IsCommand() bool {
	return e.Kind == PauseAsked || e.Kind == GoOnAsked || e.Kind == Recalibration || e.Kind == Remark
}
