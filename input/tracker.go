package input

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/units"
)

// The tracker drivers, as a DEVICE names them.
const (
	DriverOWL2    = "owl2"
	DriverVRPN    = "vrpn"
	DriverNatNet  = "natnet"
	DriverFastrak = "fastrak"
	DriverLiberty = "liberty"
	DriverSMI     = "smi"
	DriverPupil   = "pupil"
	DriverDK2     = "dk2"
	DriverLSL     = "lsl"
)

// TrackerDrivers lists them.
func TrackerDrivers() []string {
	return []string{DriverOWL2, DriverVRPN, DriverNatNet, DriverFastrak, DriverLiberty, DriverSMI, DriverPupil, DriverDK2, DriverLSL}
}

// hasBodies reports whether a driver's devices track the positions of several named bodies.
func hasBodies(driver string) bool {
	return slices.Contains([]string{DriverOWL2, DriverVRPN, DriverNatNet, DriverFastrak, DriverLiberty}, driver)
}

// Trackers holds a rig file's [trackers.NAME] tables.
type Trackers map[string]Tracker

// Names lists the trackers in order.
func (t Trackers) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Roles lists, in order, every role that one of the trackers feeds.
func (t Trackers) Roles() []string {
	var roles []string
	for _, tracker := range t {
		roles = slices.AppendSeq(roles, maps.Keys(tracker.Streams()))
	}
	slices.Sort(roles)
	return roles
}

// Tracker is one connection to a device, and the roles that it feeds. A zero setting means the driver's default.
// With no roles it passes on every body that it finds, under the device's own names and in its own axes.
type Tracker struct {
	// Device is driver:address.
	Device string `toml:"device"`

	Head   *Stream `toml:"head,omitempty"`
	Paddle *Stream `toml:"paddle,omitempty"`
	Finger *Stream `toml:"finger,omitempty"`
	Gaze   *Stream `toml:"gaze,omitempty"`
	// Extra holds streams that are journalled under names of the lab's choice.
	Extra map[string]Stream `toml:"extra,omitempty"`

	// Unit is that of the device's lengths: m, cm, mm or in.
	Unit string `toml:"unit,omitempty"`
	// Axes says where the device's x, y and z point.
	Axes      Axes       `toml:"axes,omitempty"`
	Alignment *Alignment `toml:"alignment,omitempty"`

	// Rate is asked of a device whose rate can be set.
	Rate units.Hertz `toml:"rate_hz,omitempty"`
	// MaxRate is the most samples a second that one stream may pass on.
	MaxRate units.Hertz `toml:"max_rate_hz,omitempty"`
	// Delay is the constant time from a movement to its stamp, which no clock mapping can see.
	Delay units.Milliseconds `toml:"delay_ms,omitempty"`
	// Silence is how long the device may send nothing before it counts as lost.
	Silence units.Milliseconds `toml:"silence_ms,omitempty"`

	// MinConfidence is the least confidence of a valid sample.
	MinConfidence *float64 `toml:"min_confidence,omitempty"`
	// AreaPx is the width and height of the picture in which gaze is reported.
	AreaPx []float64 `toml:"area_px,omitempty"`
	// FieldOfView is the angle that this picture spans across and down. Without it, the picture is the rig's screen.
	FieldOfView []units.Degrees `toml:"field_of_view_deg,omitempty"`

	// ListenPort is where iView X is set to send.
	ListenPort int `toml:"listen_port,omitempty"`
	// Layout is that of iView X's sample lines, as ET_FRM takes it.
	Layout string `toml:"layout,omitempty"`
	Baud   int    `toml:"baud,omitempty"`
	// Hemisphere points from a Polhemus source to the side where its sensors stay.
	Hemisphere []float64 `toml:"hemisphere,omitempty"`
	// Slave joins an OWL2 server that another program has set up.
	Slave bool `toml:"slave,omitempty"`
}

// Driver splits Device into the driver's name and the address.
func (t Tracker) Driver() (name, address string) { return SplitDevice(t.Device) }

// LeastConfidence returns MinConfidence or its default, which is Pupil Labs' advice.
func (t Tracker) LeastConfidence() float64 {
	if t.MinConfidence == nil {
		return 0.6
	}
	return *t.MinConfidence
}

// Streams returns the tracker's streams by role.
func (t Tracker) Streams() map[string]Stream {
	streams := map[string]Stream{}
	maps.Copy(streams, t.Extra)
	for role, stream := range t.taskStreams() {
		if stream != nil {
			streams[role] = *stream
		}
	}
	return streams
}

func (t Tracker) taskStreams() map[string]*Stream {
	return map[string]*Stream{Head: t.Head, Paddle: t.Paddle, Finger: t.Finger, Gaze: t.Gaze}
}

// Stream says which part of a device's data feeds a role.
type Stream struct {
	// Body is a name or number, as `handeye listen` prints it. Devices with one body need none.
	Body Label `toml:"body,omitempty"`
	// Offset is where the thing of interest lies in the body's own frame.
	Offset []float64 `toml:"offset_m,omitempty"`
	// Turn is how that thing is turned from the body: yaw to the left, then pitch up, then roll to the left.
	Turn []units.Degrees `toml:"turn_deg,omitempty"`
	// LEDs defines a rigid body to an OWL2 server.
	LEDs []LED `toml:"leds,omitempty"`

	// The rest name channels of an LSL stream, by label or by number from 1.
	Position    []Label `toml:"position,omitempty"`
	Orientation []Label `toml:"orientation,omitempty"`
	Direction   []Label `toml:"direction,omitempty"`
	Screen      []Label `toml:"screen,omitempty"`
	Confidence  Label   `toml:"confidence,omitempty"`
	Values      []Label `toml:"values,omitempty"`
}

// Mount returns the pose of the thing of interest in its body's frame.
func (s Stream) Mount() units.Pose {
	mount := units.PoseAt(units.Vec3{})
	copy(mount.Position[:], s.Offset)
	if len(s.Turn) == 3 {
		mount.Orientation = mgl64.AnglesToQuat(s.Turn[0].Radians(), s.Turn[1].Radians(), s.Turn[2].Radians(), mgl64.YXZ)
	}
	return mount
}

// LED is one marker of a PhaseSpace rigid body.
type LED struct {
	ID         int       `toml:"id"`
	PositionMM []float64 `toml:"position_mm"`
}

// Label is a name or a number. A file may give a number with or without quotes.
type Label string

// UnmarshalText takes the value as it was written.
func (l *Label) UnmarshalText(text []byte) error {
	*l = Label(strings.TrimSpace(string(text)))
	return nil
}

// Alignment is the pose of a tracker's space in the room.
type Alignment struct {
	Position []float64 `toml:"position_m,omitempty"`
	// Rotation is a quaternion: x, y, z, w.
	Rotation []float64 `toml:"rotation,omitempty"`
	// ResidualMM is the root mean square error of the calibration that found it.
	ResidualMM float64 `toml:"residual_mm,omitempty"`
}

// Pose returns the alignment, which for nil changes nothing.
func (a *Alignment) Pose() units.Pose {
	pose := units.PoseAt(units.Vec3{})
	if a == nil {
		return pose
	}
	copy(pose.Position[:], a.Position)
	if r := a.Rotation; len(r) == 4 {
		pose.Orientation = units.Rotation{V: units.Vec3{r[0], r[1], r[2]}, W: r[3]}.Normalize()
	}
	return pose
}

// Axes says where a device's x, y and z point: right, left, up, down, forward or back.
type Axes []string

// Matrix takes the device's axes to the room's. Its determinant is -1 for a left-handed device, and 0 if the
// words do not name three different axes.
func (a Axes) Matrix() mgl64.Mat3 {
	if len(a) == 0 {
		return mgl64.Ident3()
	}
	if len(a) != 3 {
		return mgl64.Mat3{}
	}
	ways := map[string]units.Vec3{
		"right": {1, 0, 0}, "left": {-1, 0, 0}, "up": {0, 1, 0}, "down": {0, -1, 0}, "back": {0, 0, 1}, "forward": {0, 0, -1},
	}
	return mgl64.Mat3FromCols(ways[strings.ToLower(a[0])], ways[strings.ToLower(a[1])], ways[strings.ToLower(a[2])])
}

// MetresPer returns the length of a unit, or 0 if it is not known.
func MetresPer(unit string) float64 {
	return map[string]float64{"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254}[strings.ToLower(unit)]
}
