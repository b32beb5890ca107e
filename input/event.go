// Package input defines the events that a task consumes and the drivers that produce them.
package input

import "handeye/units"

// Kind says what happened. Kinds are stored in journals as they are spelled here.
type Kind string

// What a person does.
const (
	TouchDown Kind = "down" // ID is the contact; X and Y are in the device's raw units
	TouchMove Kind = "move"
	TouchUp   Kind = "up"
	Hover     Kind = "hover"    // a pointer moved with no button held; X and Y as for touches
	KeyDown   Kind = "key_down" // Name is the key or button; auto-repeat is never reported
	KeyUp     Kind = "key_up"
)

// What sensors report. Source is the stream's role, such as Head.
const (
	PoseSample     Kind = "pose"     // Pose is in room axes and metres
	GazeSample     Kind = "gaze"     // Vector is the direction in the head's frame; a screen tracker gives X and Y
	InertialSample Kind = "inertial" // Vector is acceleration in m/s², Spin is rotation in rad/s
	LightOn        Kind = "light_on" // a photodiode
	LightOff       Kind = "light_off"
)

// What happens to the rig. For these, Name says it in words for the experimenter.
const (
	DeviceLost  Kind = "device_lost" // unplugged, silent or out of focus; the session pauses until DeviceFound
	DeviceFound Kind = "device_found"
	Overflow    Kind = "overflow"    // ID events from Source were dropped
	Notice      Kind = "notice"      // worth recording and telling, but nothing to act on
	MarkerSent  Kind = "marker_sent" // ID is the code that left on a trigger line
	Stop        Kind = "stop"        // the experimenter or the system asks the session to end
)

// What the loop itself reports.
const (
	Frame Kind = "frame" // an animated task is asked for the scene that will appear at Time
	Shown Kind = "shown" // the scene last asked for appeared at Time; ID counts refreshes missed while animating
	Timer Kind = "timer" // the timer with this ID ran out

	Computed Kind = "computed" // the computation that the task asked for is done
)

// Sources that tasks know by name. A driver's events carry the role that the rig gives the device.
const (
	Touch      = "touch"
	Keyboard   = "keyboard"
	Buttons    = "buttons"
	Photodiode = "photodiode"
	Head       = "head"
	Paddle     = "paddle"
	Gaze       = "gaze"
	Finger     = "finger"
	Display    = "display"
	Window     = "window"
)

// Keys that handeye itself acts on. Letters and digits are named by themselves in lower case, and the buttons of
// a box or controller are "button1" and so on.
const (
	KeySpace     = "space"
	KeyEscape    = "escape"
	KeyEnter     = "enter"
	KeyBackspace = "backspace"
)

// Event is one thing that happened. It is a flat value, so that passing it on allocates nothing.
type Event struct {
	Kind   Kind   `json:"kind"`
	Source string `json:"source,omitempty"`
	// Time is the best estimate of when it happened. Events do not arrive in order of Time.
	Time units.Time `json:"time"`
	// Arrived is when this program first held it.
	Arrived units.Time `json:"arrived,omitempty"`
	// DeviceTime is the device's own stamp in nanoseconds, unwrapped, or 0 if it has no clock.
	DeviceTime int64 `json:"device_time,omitempty"`

	ID     int        `json:"id,omitempty"`
	Name   string     `json:"name,omitempty"`
	X      float64    `json:"x,omitempty"`
	Y      float64    `json:"y,omitempty"`
	Pose   units.Pose `json:"pose,omitzero"`
	Vector units.Vec3 `json:"vector,omitzero"`
	Spin   units.Vec3 `json:"spin,omitzero"`

	// Invalid marks a sample whose device had lost track: its values mean nothing.
	Invalid bool `json:"invalid,omitempty"`
	// Uncertain marks an event that is known to have happened, but only at some time before Time. On a Notice or
	// an Overflow, it says that a touch or key may have gone unseen.
	Uncertain bool `json:"uncertain,omitempty"`
}

// IsPress reports whether e is the named key going down.
func (e Event) IsPress(key string) bool { return e.Kind == KeyDown && e.Name == key }

// IsSample reports whether e belongs to a dense stream, in which the next event supersedes it.
func (e Event) IsSample() bool {
	return e.Kind == PoseSample || e.Kind == GazeSample || e.Kind == InertialSample || e.Kind == ValueSample ||
		e.Kind == TouchMove || e.Kind == Hover
}
