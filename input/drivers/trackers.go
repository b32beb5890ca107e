package drivers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/input/dk2"
	"handeye/input/lsl"
	"handeye/input/natnet"
	"handeye/input/owl2"
	"handeye/input/polhemus"
	"handeye/input/pupil"
	"handeye/input/smi"
	"handeye/input/tracking"
	"handeye/input/vrpn"
	"handeye/internal/devicefile"
	"handeye/internal/hidraw"
	"handeye/internal/tomlfile"
	"handeye/units"
)

// Tracker returns the unopened driver for one of a rig's trackers. The screen is where a screen's eye tracker looks.
func Tracker(settings input.Tracker, screen units.Screen) (*tracking.Driver, error) {
	name, address := settings.Driver()
	var source tracking.Source
	switch name {
	case input.DriverOWL2:
		source = &owl2.Source{Settings: settings}
	case input.DriverVRPN:
		source = &vrpn.Source{Address: address}
	case input.DriverNatNet:
		source = &natnet.Source{Settings: settings}
	case input.DriverFastrak:
		source = &polhemus.Source{Model: polhemus.Fastrak, Settings: settings}
	case input.DriverLiberty:
		source = &polhemus.Source{Model: polhemus.Liberty, Settings: settings}
	case input.DriverSMI:
		source = &smi.Source{Settings: settings}
	case input.DriverPupil:
		source = &pupil.Source{Settings: settings}
	case input.DriverLSL:
		source = &lsl.Source{Settings: settings}
	case input.DriverDK2:
		source, settings = &dk2.Source{Port: hidraw.NewPort(address, devicefile.Open)}, withInertial(settings)
	default:
		return nil, fmt.Errorf("%q names no tracker driver: %s", settings.Device, tomlfile.Suggest(name, input.TrackerDrivers()))
	}
	if address == "" {
		return nil, fmt.Errorf("the device %q needs an address: `handeye devices` shows how each is written", settings.Device)
	}
	return tracking.NewDriver(source, settings, screen), nil
}

// withInertial journals a DK2's raw samples beside its head pose, since nothing else could give them back.
func withInertial(settings input.Tracker) input.Tracker {
	if settings.Head != nil && len(settings.Extra) == 0 {
		settings.Extra = map[string]input.Stream{dk2.Inertial: {}}
	}
	return settings
}

// IsTracker reports whether a DEVICE names a tracker driver.
func IsTracker(spec string) bool {
	name, _ := input.SplitDevice(spec)
	return slices.Contains(input.TrackerDrivers(), name)
}

// ListenTracker returns the unopened driver that passes on every body of a DEVICE. In place of a rig file's keys,
// the DEVICE may end in @BAUD for a Polhemus, or in @PORT for the port to which iView X sends.
func ListenTracker(spec string) (*tracking.Driver, error) {
	settings := input.Tracker{Device: spec}
	name, _ := settings.Driver()
	options := map[string]*int{input.DriverFastrak: &settings.Baud, input.DriverLiberty: &settings.Baud, input.DriverSMI: &settings.ListenPort}
	if device, text, found := strings.Cut(spec, "@"); found && options[name] != nil {
		number, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("the device %q must have a number after its @", spec)
		}
		settings.Device, *options[name] = device, number
	}
	return Tracker(settings, units.Screen{})
}

// TrackerKind says how one driver's devices are written.
type TrackerKind struct{ Form, What string }

// TrackerKinds lists the tracker drivers. It opens nothing on a network.
func TrackerKinds() []TrackerKind {
	library, err := lsl.Version()
	if err != nil {
		library = "liblsl is not installed, or " + lsl.LibraryVariable + " must name its file"
	}
	return []TrackerKind{
		{"owl2:HOST[:PORT]", "PhaseSpace rigid bodies and markers"},
		{"vrpn:HOST[:PORT]", "poses from a VRPN server"},
		{"natnet:HOST[:PORT]", "OptiTrack Motive, NatNet 3 and 4"},
		{"fastrak:SERIAL_PORT", "Polhemus Fastrak"},
		{"liberty:SERIAL_PORT", "Polhemus Liberty or Patriot"},
		{"smi:HOST[:PORT]", "gaze from SMI iView X"},
		{"pupil:HOST[:PORT]", "gaze from Pupil Capture"},
		{"dk2:/dev/hidrawN", "Oculus DK2 inertial sensors"},
		{"lsl:NAME", "any Lab Streaming Layer stream (" + library + ")"},
	}
}
