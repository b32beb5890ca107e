package input

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"handeye/internal/tomlfile"
)

// Limits of a rig's trackers.
const (
	MaxTrackers = 16
	MaxStreams  = 64
	maxLEDs     = 1024
)

// Check notes each mistake in the [trackers] tables of f.
func (t Trackers) Check(f *tomlfile.File) {
	if roles := t.Roles(); len(t) > MaxTrackers || len(roles) > MaxStreams {
		f.Require(false, "trackers", "has %d devices and %d streams: use at most %d and %d", len(t), len(roles), MaxTrackers, MaxStreams)
		return
	}
	devices, feeders := map[string]string{}, map[string]string{}
	for _, name := range t.Names() {
		tracker, key := t[name], "trackers."+strings.ToLower(name)
		f.Require(isPlainName(name), key, "must be named with letters, digits, - and _ alone")
		f.Require(!isOtherSource(name), key, "has the name of another kind of device: choose another name")
		f.Require(devices[tracker.Device] == "" || tracker.Device == "", key+".device", "is also that of trackers.%s: put all its roles in one table", devices[tracker.Device])
		devices[tracker.Device] = name
		for _, role := range slices.Sorted(maps.Keys(tracker.Streams())) {
			f.Require(feeders[role] == "", key+"."+role, "is also fed by trackers.%s: keep one of the two", feeders[role])
			feeders[role] = name
		}
		tracker.check(f, key)
	}
}

// isPlainName reports whether a name is a bare key of TOML, and so fit for a file's name or a column's too.
func isPlainName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func isOtherSource(name string) bool {
	return slices.Contains([]string{Touch, Keyboard, Buttons, Photodiode, Display, Window}, name)
}

func (t Tracker) check(f *tomlfile.File, key string) {
	driver, _ := t.Driver()
	if !slices.Contains(TrackerDrivers(), driver) {
		f.Require(false, key+".device", `is %q, but must be driver:address, like "vrpn:192.168.1.20": %s`, t.Device, tomlfile.Suggest(driver, TrackerDrivers()))
		return
	}
	t.checkSpace(f, key)
	t.checkNumbers(f, key)
	only := func(set bool, name string, drivers ...string) {
		f.Require(!set || slices.Contains(drivers, driver), key+"."+name, "is only for %s: remove it", strings.Join(drivers, ", "))
	}
	only(t.Rate != 0, "rate_hz", DriverOWL2, DriverSMI)
	only(t.Unit != "", "unit", DriverVRPN, DriverNatNet, DriverLSL)
	only(t.MinConfidence != nil, "min_confidence", DriverPupil, DriverLSL)
	only(t.AreaPx != nil, "area_px", DriverSMI, DriverLSL)
	only(t.FieldOfView != nil, "field_of_view_deg", DriverSMI, DriverPupil, DriverLSL)
	only(t.ListenPort != 0, "listen_port", DriverSMI)
	only(t.Layout != "", "layout", DriverSMI)
	f.Require(t.Layout == "" || isSMILayout(t.Layout), key+".layout",
		`is %.60q: give %%ET, then %%TU or %%TS, %%SX, %%SY and any of %%DX %%DY %%PX %%PY %%CX %%CY %%EX %%EY %%EZ in iView X's order, with spaces between`, t.Layout)
	only(t.Baud != 0, "baud", DriverFastrak, DriverLiberty)
	only(t.Hemisphere != nil, "hemisphere", DriverFastrak, DriverLiberty)
	only(t.Slave, "slave", DriverOWL2)
	f.Require(driver != DriverSMI || t.AreaPx != nil, key+".area_px", "is missing: give the calibration area set in iView X, like [1920, 1080]")
	f.Require(driver != DriverDK2 || t.Head == nil || t.Alignment != nil, key+".alignment",
		"is missing, and a DK2 senses no position: say where the eyes are, like alignment = { position_m = [0, 1.65, 0] }")

	f.Require(len(t.Streams()) > 0, key, `feeds no role: add head, paddle, finger or gaze, like paddle = { body = 2 } or gaze = {}`)
	tasks := t.taskStreams()
	for _, role := range slices.Sorted(maps.Keys(tasks)) {
		if tasks[role] != nil {
			tasks[role].check(f, key+"."+role, driver)
			tasks[role].checkRole(f, key+"."+role, driver, role)
		}
	}
	for _, role := range slices.Sorted(maps.Keys(t.Extra)) {
		_, taken := tasks[role]
		f.Require(isPlainName(role), key+".extra."+role, "must be named with letters, digits, - and _ alone")
		f.Require(!taken && !isOtherSource(role), key+".extra."+role, "has a name that tasks act on: choose another, or move it out of extra")
		t.Extra[role].check(f, key+".extra."+strings.ToLower(role), driver)
	}
}

// isSMILayout reports whether iView X's lines would say which eyes, when and where, each once.
func isSMILayout(layout string) bool {
	specifiers := strings.Fields(strings.ToUpper(layout))
	needed := slices.DeleteFunc(slices.Sorted(slices.Values(specifiers)), func(s string) bool {
		return slices.Contains([]string{"%DX", "%DY", "%PX", "%PY", "%CX", "%CY", "%EX", "%EY", "%EZ"}, s)
	})
	return slices.Contains([]string{"%ET %SX %SY %TS", "%ET %SX %SY %TU"}, strings.Join(needed, " ")) && specifiers[0] == "%ET" && len(specifiers) <= 13
}

func (t Tracker) checkSpace(f *tomlfile.File, key string) {
	f.Require(t.Unit == "" || MetresPer(t.Unit) != 0, key+".unit", "is %q: use m, cm, mm or in", t.Unit)
	f.Require(t.Axes.Matrix().Det() != 0, key+".axes",
		`must say where x, y and z point, with one each of right or left, up or down, and forward or back, like ["right", "forward", "up"]`)
	requireCount(f, key+".hemisphere", t.Hemisphere, 3, "x, y and z")
	requireCount(f, key+".area_px", t.AreaPx, 2, "width and height")
	requireCount(f, key+".field_of_view_deg", t.FieldOfView, 2, "across and down")
	for _, pixels := range t.AreaPx {
		tomlfile.Between(f, key+".area_px", pixels, 1, 100_000)
	}
	for _, angle := range t.FieldOfView {
		tomlfile.Between(f, key+".field_of_view_deg", angle, 5, 170)
	}
	if a := t.Alignment; a != nil {
		requireCount(f, key+".alignment.position_m", a.Position, 3, "x, y and z")
		requireCount(f, key+".alignment.rotation", a.Rotation, 4, "the quaternion's x, y, z and w")
		if r := a.Rotation; len(r) == 4 {
			length := math.Hypot(math.Hypot(r[0], r[1]), math.Hypot(r[2], r[3]))
			f.Require(math.Abs(length-1) < 0.01, key+".alignment.rotation", "has length %.3g, so it is no rotation: run `handeye calibrate tracker`", length)
		}
	}
}

func (t Tracker) checkNumbers(f *tomlfile.File, key string) {
	tomlfile.Between(f, key+".delay_ms", t.Delay, 0, 500)
	tomlfile.Between(f, key+".listen_port", t.ListenPort, 0, math.MaxUint16)
	if t.Rate != 0 {
		tomlfile.Between(f, key+".rate_hz", t.Rate, 10, 2000)
	}
	if t.MaxRate != 0 {
		tomlfile.Between(f, key+".max_rate_hz", t.MaxRate, 10, 10_000)
	}
	if t.Silence != 0 {
		tomlfile.Between(f, key+".silence_ms", t.Silence, 100, 60_000)
	}
	if t.Baud != 0 {
		tomlfile.Between(f, key+".baud", t.Baud, 1200, 921_600)
	}
	if t.MinConfidence != nil {
		tomlfile.Between(f, key+".min_confidence", *t.MinConfidence, 0, 1)
	}
}

func (s Stream) check(f *tomlfile.File, key, driver string) {
	requireCount(f, key+".offset_m", s.Offset, 3, "x, y and z")
	requireCount(f, key+".turn_deg", s.Turn, 3, "yaw, pitch and roll")
	f.Require(s.Mount().Position.Len() <= 2, key+".offset_m", "is over 2 m long: give it in metres")
	f.Require(!hasBodies(driver) || s.Body != "", key+".body", "is missing: `handeye listen DEVICE` prints each body's name in its source column")

	if s.LEDs != nil {
		_, err := strconv.ParseUint(strings.TrimPrefix(string(s.Body), "rigid"), 10, 32)
		f.Require(driver == DriverOWL2, key+".leds", "is only for owl2: remove it")
		f.Require(err == nil, key+".body", "is %q: a body made of leds needs a number", s.Body)
		f.Require(len(s.LEDs) >= 4 && len(s.LEDs) <= maxLEDs, key+".leds", "has %d entries: a rigid body needs 4 or more, and %d at most", len(s.LEDs), maxLEDs)
		f.Require(!slices.ContainsFunc(s.LEDs, func(led LED) bool { return led.ID < 0 || len(led.PositionMM) != 3 }),
			key+".leds", "must have entries like { id = 0, position_mm = [100, 0, -20] }")
	}

	requireCount(f, key+".position", s.Position, 3, "the channels of x, y and z")
	requireCount(f, key+".orientation", s.Orientation, 4, "the channels of the quaternion's x, y, z and w")
	requireCount(f, key+".direction", s.Direction, 3, "the channels of x, y and z")
	requireCount(f, key+".screen", s.Screen, 2, "the channels of x and y")
	kinds := 0
	for _, channels := range []int{len(s.Position) + len(s.Orientation), len(s.Direction), len(s.Screen), len(s.Values)} {
		kinds += min(channels, 1)
	}
	f.Require(driver == DriverLSL || kinds == 0 && s.Confidence == "", key, "names channels, which only lsl has: give a body instead")
	f.Require(driver != DriverLSL || s.Body == "", key+".body", "is not for lsl: name channels instead, like position = [1, 2, 3]")
	f.Require(kinds <= 1, key, "mixes kinds of channel: use position and orientation, or direction, or screen, or values")
}

// checkRole refuses a role that would get samples of a kind that tasks cannot use for it.
func (s Stream) checkRole(f *tomlfile.File, key, driver, role string) {
	switch eyes := driver == DriverSMI || driver == DriverPupil; {
	case driver != DriverLSL:
		f.Require(eyes == (role == Gaze), key, "cannot come from %s: smi, pupil and lsl give gaze; the others and lsl give poses", driver)
	case role == Gaze:
		f.Require(len(s.Direction)+len(s.Screen) > 0, key, "names no gaze channels: add direction = [1, 2, 3] or screen = [1, 2]")
	default:
		f.Require(len(s.Position) > 0, key, "names no position channels: add position = [1, 2, 3]")
	}
}

func requireCount[T any](f *tomlfile.File, key string, list []T, count int, what string) {
	f.Require(list == nil || len(list) == count, key, "has %d entries: give %d, for %s", len(list), count, what)
}
