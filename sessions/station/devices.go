package station

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"handeye/input"
	"handeye/sessions/rig"
)

const freshCalibrationDays = 30

func (s *Station) openInputs(r *rig.Rig) {
	if s.needs.Simulated {
		return
	}
	s.Setup.Latency, s.Setup.Streams = r.Latency(), r.Trackers.Roles()
	switch {
	case s.usesHeadset(r):
		s.Setup.Latency.Display = 0 // that of the rig's screen
	case r.UsesPointer():
		s.good(input.Touch, "the desktop's pointer, stamped on arrival")
	default:
		s.judgeCalibration(r)
		s.openDevice(input.Touch, r.Touch.Device)
	}
	if r.Keyboard.Spec == "" {
		s.good(input.Keyboard, "the window's keys, stamped on arrival")
	}
	s.openDevice(input.Keyboard, r.Keyboard.Device)
	s.openDevice(input.Buttons, r.Buttons)
	s.openDevice(input.Photodiode, r.Photodiode)
	if strings.HasPrefix(r.Keyboard.StartKey, "button") && r.Buttons.Spec == "" && !s.usesHeadset(r) {
		s.fail(input.Buttons, fmt.Sprintf("trials start with %s, but the rig has no response box", r.Keyboard.StartKey),
			"add a [buttons] table, or change keyboard.start_key", "")
	}
	s.openTrackers(r)
}

// openTrackers connects them all at once, since each takes seconds to learn its clock.
func (s *Station) openTrackers(r *rig.Rig) {
	names := r.Trackers.Names()
	connections := make([]connection, len(names))
	var connecting sync.WaitGroup
	for i, name := range names {
		driver, err := s.hardware.Tracker(r.Trackers[name], s.Setup.Screen)
		connecting.Go(func() { connections[i] = s.connect(name, driver, err) })
	}
	connecting.Wait()
	for i, name := range names {
		s.adopt(name, connections[i])
	}
}

func (s *Station) openDevice(role string, device rig.Device) {
	if device.Spec != "" {
		driver, err := s.hardware.Driver(device.Spec, role, device.Options)
		s.adopt(role, s.connect(role, driver, err))
	}
}

type connection struct {
	driver  input.Driver
	info    input.Info
	release func()
	err     error
}

func (s *Station) connect(role string, driver input.Driver, err error) connection {
	c := connection{driver: driver, err: err}
	if err == nil {
		c.info, c.release, c.err = s.hardware.Connect(driver, role, s.Ends.Queue.Push)
	}
	return c
}

func (s *Station) adopt(role string, c connection) {
	if !s.opened(role, c.err) {
		return
	}
	s.keep(role, c.info, c.release)
	s.enrol(c.driver)
	if tracker, ok := c.driver.(input.HealthReporter); ok {
		s.trackers = append(s.trackers, tracker)
	}
}

// enrol puts a device that can die silently on the roll that is called before a trial runs out.
func (s *Station) enrol(device any) {
	if callable, ok := device.(input.Callable); ok {
		s.Ends.Queue.Enrol(callable)
	}
}

func (s *Station) keep(role string, info input.Info, release func()) {
	s.releases = append(s.releases, release)
	s.describe(role, info)
}

func (s *Station) describe(role string, info input.Info) {
	s.Devices[role] = info
	found := info.Name + "; times: " + info.Stamps
	for _, key := range slices.Sorted(maps.Keys(info.Details)) {
		if value := info.Details[key]; len(value) < 60 { // a dump of settings is for the journal alone
			found += "; " + key + " " + value
		}
	}
	s.good(role, "%s", found)
	for _, fault := range info.Faults {
		s.warn(role, fault.Problem, fault.Remedy)
	}
}

func (s *Station) judgeCalibration(r *rig.Rig) {
	const topic, remedy = "calibration", "run `handeye calibrate`"
	touchMap, mapped := r.TouchMap()
	s.Setup.Touch = touchMap
	switch c := r.Calibration(); {
	case s.needs.Uncalibrated:
	case !mapped:
		s.fail(topic, r.Touch.Spec+" reports raw positions, and the rig has no calibration for it", remedy+", or state touch.range in the rig file", "")
	case c == nil:
		s.good(topic, "the stated touch.range")
	default:
		s.Setup.DriftTolerance = r.Touch.DriftTolerance
		days := int(time.Since(c.Date).Hours() / 24)
		found := fmt.Sprintf("made %s, %d days ago; mean error %.1f mm, worst %.1f mm", c.Date.Format(time.DateOnly), days, c.MeanErrorMM, c.WorstErrorMM)
		if days > freshCalibrationDays {
			s.warn(topic, found, remedy)
		} else {
			s.good(topic, "%s", found)
		}
	}
}

func (s *Station) openOutputs(r *rig.Rig) {
	if r.Trigger.Device != "" {
		if sink, info, release, err := s.hardware.OpenTrigger(r.Trigger, s.Ends.Queue.Push); s.opened("trigger", err) {
			s.keep("trigger", info, release)
			s.Ends.Markers = append(s.Ends.Markers, sink)
		}
	}
	if r.Markers.LSL != "" {
		if sink, release, err := s.hardware.OpenLSL(r.Markers.LSL); s.opened("markers", err) {
			s.keep("markers", input.Info{Name: "the LSL stream " + r.Markers.LSL, Stamps: "true onsets"}, release)
			s.Ends.Markers = append(s.Ends.Markers, sink)
		}
	}
	if s.needs.Spatial || len(s.needs.Media.Clips) > 0 {
		speaker, release, err := s.hardware.OpenSpeaker(s.needs.Media.Clips)
		if err != nil {
			s.warn("sound", err.Error(), "the session will be silent")
			return
		}
		s.Ends.Speaker, s.releases = speaker, append(s.releases, release)
	}
}
