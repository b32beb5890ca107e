// Package station opens a rig, and judges whether it is fit to collect data.
package station

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/rig"
)

// The faults in spite of which an experimenter may choose to collect data.
const (
	OverrideSync     = "sync"
	OverrideGeometry = "geometry"
)

const headsetTrigger = "button1"

// Needs says what a rig is being opened for.
type Needs struct {
	// Spatial asks for the headset if the rig has one, and for sound.
	Spatial  bool
	LeftHand bool
	Animated bool
	Font     []byte
	Media    display.Media
	// Data is the folder that will be written to, if any.
	Data      string
	Overrides []string
	// Cursor leaves the cursor visible.
	Cursor bool
	// Simulated opens no input device, because a simulated person stands in for them, with these streams.
	Simulated        bool
	SimulatedStreams []string
	// Uncalibrated accepts a touch device that has no map yet.
	Uncalibrated bool
	// Thorough goes on past failures, so that all of them are found.
	Thorough bool
}

// Station is an opened rig.
type Station struct {
	Rig       journal.Rig
	Setup     protocol.Setup
	Devices   map[string]input.Info
	Findings  []journal.Finding
	Overrides []string
	// Ends lacks a Recorder and a Tell. Its Surface is nil if the display failed to open.
	Ends loop.Ends

	needs    Needs
	hardware Hardware
	monitor  *display.Monitor
	trackers []input.HealthReporter
	releases []func()
}

// Open connects everything that a rig names. Unless needs.Thorough is set, a failure that is not overridden is an error.
func Open(r *rig.Rig, needs Needs, hardware Hardware) (*Station, error) {
	s := &Station{
		Rig: r.Source, Devices: map[string]input.Info{}, needs: needs, hardware: hardware,
		Setup: protocol.Setup{StartKey: input.KeySpace, Touch: input.FractionMap(), Streams: needs.SimulatedStreams},
		Ends:  loop.Ends{Clock: loop.NewRealClock(), Queue: input.NewQueue()},
	}
	switch {
	case needs.Simulated:
	case s.usesHeadset(r):
		s.Setup.StartKey = cmp.Or(r.Keyboard.StartKey, headsetTrigger)
	default:
		s.Setup.StartKey = cmp.Or(r.Keyboard.StartKey, input.KeySpace)
	}
	// The screen comes last, so that a quick refusal does not first black out the desktop.
	for _, stage := range []func(*rig.Rig){s.checkDisk, s.findGeometry, s.raisePriority, s.openInputs, s.openOutputs, s.openScreen} {
		stage(r)
		if err := s.Refusal(); err != nil && !needs.Thorough {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Virtual returns a station with no devices, on a virtual clock.
func Virtual(setup protocol.Setup) *Station {
	virtual := loop.NewVirtual(setup.Display.Period)
	return &Station{Setup: setup, Ends: loop.Ends{Clock: virtual, Surface: virtual, Queue: input.NewQueue()}}
}

// Refusal returns the failures that have not been overridden, or nil.
func (s *Station) Refusal() error {
	var failures []error
	for _, f := range s.Findings {
		if f.Verdict != journal.Failure || slices.Contains(s.Overrides, f.Override) {
			continue
		}
		text := f.Topic + ": " + f.Found
		if f.Remedy != "" {
			text += "\n  Remedy: " + f.Remedy
		}
		if f.Override != "" {
			text += fmt.Sprintf("\n  To go on regardless, add --override %s. That is stamped on every trial.", f.Override)
		}
		failures = append(failures, errors.New(text))
	}
	return errors.Join(failures...)
}

// HasStandIn reports whether any input comes from a recording or a simulated device, and not from a person.
func (s *Station) HasStandIn() bool {
	for _, info := range s.Devices {
		if info.Simulated {
			return true
		}
	}
	return false
}

// Health returns the counts of every tracker's streams.
func (s *Station) Health() (streams []input.StreamHealth) {
	for _, tracker := range s.trackers {
		streams = append(streams, tracker.Health()...)
	}
	return streams
}

// Close releases everything. It may be called again.
func (s *Station) Close() {
	for _, release := range slices.Backward(s.releases) {
		release()
	}
	s.releases = nil
}

func (s *Station) usesHeadset(r *rig.Rig) bool { return s.needs.Spatial && r.Headset != nil }

func (s *Station) good(topic, format string, args ...any) {
	s.Findings = append(s.Findings, journal.Finding{Topic: topic, Verdict: journal.Good, Found: fmt.Sprintf(format, args...)})
}

func (s *Station) warn(topic, found, remedy string) {
	s.Findings = append(s.Findings, journal.Finding{Topic: topic, Verdict: journal.Warning, Found: found, Remedy: remedy})
}

func (s *Station) fail(topic, found, remedy, override string) {
	s.Findings = append(s.Findings, journal.Finding{Topic: topic, Verdict: journal.Failure, Found: found, Remedy: remedy, Override: override})
	if override != "" && slices.Contains(s.needs.Overrides, override) {
		s.Overrides = append(s.Overrides, override)
	}
}

// opened reports whether err is nil, and otherwise notes it as a failure. Such errors carry their own remedies.
func (s *Station) opened(topic string, err error) bool {
	if err != nil {
		s.fail(topic, strings.TrimPrefix(err.Error(), topic+" device: "), "", "")
	}
	return err == nil
}

func isSoftware(info display.Info) bool {
	return slices.ContainsFunc([]string{"llvmpipe", "softpipe", "SwiftShader", "GDI Generic"}, func(name string) bool {
		return strings.Contains(info.Renderer, name)
	})
}
