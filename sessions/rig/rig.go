// Package rig reads the file that describes a lab's screen and devices.
package rig

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	"handeye/display"
	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/calibration"
	"handeye/sessions/journal"
	"handeye/units"
)

// Template is the commented rig file. It is the one home of every default.
//
//go:embed rig.toml
var Template []byte

// Pointer is the touch device that needs no driver: the desktop's own pointer.
const Pointer = "pointer"

// Rig is a rig file. Template explains each field.
type Rig struct {
	// Source is where it came from, as a sitting records it.
	Source journal.Rig `toml:"-"`

	Screen struct {
		WidthCM    float64            `toml:"width_cm"`
		HeightCM   float64            `toml:"height_cm"`
		DistanceCM float64            `toml:"distance_cm"`
		Monitor    string             `toml:"monitor"`
		Latency    units.Milliseconds `toml:"latency_ms"`
		Patch      display.Patch      `toml:"patch"`
		Gamma      display.Gamma      `toml:"gamma"`
	} `toml:"screen"`
	Touch struct {
		Device
		Latency        units.Milliseconds `toml:"latency_ms"`
		Range          *Range             `toml:"range"`
		Calibration    *calibration.Touch `toml:"calibration"`
		DriftTolerance units.Degrees      `toml:"drift_tolerance_deg"`
		Cursor         bool               `toml:"cursor"`
	} `toml:"touch"`
	Keyboard struct {
		Device
		StartKey string             `toml:"start_key"`
		Latency  units.Milliseconds `toml:"latency_ms"`
	} `toml:"keyboard"`
	Buttons    Device                 `toml:"buttons"`
	Photodiode Device                 `toml:"photodiode"`
	Trigger    display.TriggerOptions `toml:"trigger"`
	Markers    struct {
		LSL string `toml:"lsl"`
	} `toml:"markers"`
	Trackers input.Trackers   `toml:"trackers"`
	Headset  *display.Headset `toml:"headset"`
}

// Device is an input device and its options. An empty Spec is no device.
type Device struct {
	Spec string `toml:"device"`
	input.Options
}

// Range holds a touch device's raw values at the picture's edges.
type Range struct {
	Left   float64 `toml:"left"`
	Right  float64 `toml:"right"`
	Top    float64 `toml:"top"`
	Bottom float64 `toml:"bottom"`
}

// Load reads a rig file, or gives the defaults if the path is empty. A touch device, unless empty, replaces the file's.
func Load(path, touch string) (*Rig, error) {
	if path == "" {
		return Parse(journal.Rig{Touch: touch})
	}
	f, err := tomlfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%w; `handeye new rig` writes a rig file", err)
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	return Parse(journal.Rig{Path: path, Text: string(f.Text), Touch: touch})
}

// Parse reads a rig's text over the defaults, and checks every value.
func Parse(source journal.Rig) (*Rig, error) {
	r := &Rig{Source: source}
	f := &tomlfile.File{Name: source.Path, Text: []byte(source.Text)}
	if err := f.DecodeOver(Template, r); err != nil {
		return nil, err
	}
	if source.Touch != "" {
		r.Touch.Spec = source.Touch
	}
	r.Keyboard.StartKey = strings.ToLower(r.Keyboard.StartKey)
	if f.Has("headset") && r.Headset == nil {
		r.Headset = &display.Headset{}
	}
	r.check(f)
	return r, f.Err()
}

// Bare returns the rig with only what a person sees and answers with, so that nothing else need work for a calibration.
func (r *Rig) Bare() *Rig {
	return &Rig{Source: r.Source, Screen: r.Screen, Touch: r.Touch, Keyboard: r.Keyboard, Buttons: r.Buttons, Headset: r.Headset}
}

// Geometry returns the screen's size and distance, and whether the file states them.
func (r *Rig) Geometry() (units.Screen, bool) {
	s := r.Screen
	return units.Screen{WidthCM: s.WidthCM, HeightCM: s.HeightCM, DistanceCM: s.DistanceCM}, s.WidthCM > 0
}

// UsesPointer reports whether touches come from the desktop's pointer.
func (r *Rig) UsesPointer() bool { return strings.EqualFold(strings.TrimSpace(r.Touch.Spec), Pointer) }

// Calibration returns the touch calibration, or nil if there is none for this kind of device. The address may have
// changed, as it does when a cable is moved; the drift check catches a different panel.
func (r *Rig) Calibration() *calibration.Touch {
	c := r.Touch.Calibration
	if c == nil || r.UsesPointer() || c.Device != "" && driverOf(c.Device) != driverOf(r.Touch.Spec) {
		return nil
	}
	return c
}

func driverOf(spec string) string {
	driver, _ := input.SplitDevice(spec)
	return driver
}

// TouchMap returns the map of raw touches, and whether the rig has one.
func (r *Rig) TouchMap() (input.TouchMap, bool) {
	switch edges := r.Touch.Range; {
	case r.UsesPointer():
		return input.FractionMap(), true
	case r.Calibration() != nil:
		return r.Calibration().TouchMap, true
	case edges != nil:
		return input.RangeMap(edges.Left, edges.Right, edges.Top, edges.Bottom), true
	}
	return input.FractionMap(), false
}

// Latency returns the known delays.
func (r *Rig) Latency() protocol.Latency {
	return protocol.Latency{Display: r.Screen.Latency.Duration(), Touch: r.Touch.Latency.Duration(), Key: r.Keyboard.Latency.Duration()}
}
