package station

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"handeye/input"
	"handeye/protocol/calibration"
	"handeye/sessions/rig"
	"handeye/units"
)

const (
	leastReports               = 10
	slowTouchRate  units.Hertz = 40
	lagAgreement               = time.Millisecond
	steadyLagRange             = 2 * time.Millisecond
)

// Survey runs the rig for a few seconds if it has anything whose rate or lag can be measured, and adds the findings.
func (s *Station) Survey(ctx context.Context, r *rig.Rig, messages io.Writer) error {
	_, hasTouch := s.Devices[input.Touch]
	_, hasPhotodiode := s.Devices[input.Photodiode]
	hasPhotodiode = hasPhotodiode || r.Buttons.Light != "" || r.Buttons.Bytes[input.Light] != nil
	// A Cedrus pad's own light sensor needs no naming.
	mayHaveOne := hasPhotodiode || r.Buttons.Spec != "" && r.Screen.Patch.Corner != ""
	if s.Ends.Surface == nil || s.Setup.Display.Headset || !hasTouch && !mayHaveOne && len(s.trackers) == 0 {
		return nil
	}
	survey := &calibration.Survey{Words: "Checking the rig. This takes a few seconds."}
	if hasTouch {
		survey.Words += "\nMeanwhile, keep one finger moving on the glass."
	}
	if err := s.Perform(ctx, survey, messages); err != nil {
		return err
	}
	if hasTouch {
		s.judgeTouchRate(survey.ReportGaps)
	}
	if lags := survey.Lags(); hasPhotodiode || len(lags) > 0 {
		s.judgeLag(r, lags)
	}
	for _, stream := range s.Health() {
		s.good("rate", "%s", stream)
		for _, fault := range stream.Faults() {
			s.warn("rate", fault.Problem, fault.Remedy)
		}
	}
	return nil
}

func (s *Station) judgeTouchRate(gaps []time.Duration) {
	if len(gaps) < leastReports {
		s.warn("rate", "the touch device's rate was not measured, as no finger moved on it", "check again, and keep a finger moving; if you did, see whether `handeye listen` shows it")
		return
	}
	slices.Sort(gaps)
	rate := units.RateOf(gaps[len(gaps)/2])
	if found := fmt.Sprintf("touch: %.0f reports a second", rate); rate < slowTouchRate {
		s.warn("rate", found, "a touch may be stamped up to one report late: use a faster baud rate or panel")
	} else {
		s.good("rate", "%s", found)
	}
}

func (s *Station) judgeLag(r *rig.Rig, lags []time.Duration) {
	const topic = "display lag"
	if r.Screen.Patch.Corner == "" {
		s.warn(topic, "the rig has a photodiode but no patch for it", `add patch = { corner = "top-left" } under [screen]`)
		return
	}
	if len(lags) < calibration.SurveyFlashes*3/4 {
		s.warn(topic, fmt.Sprintf("the photodiode saw %d of %d flashes", len(lags), calibration.SurveyFlashes), "put it over the patch, and adjust its threshold")
		return
	}
	slices.Sort(lags)
	ms, lag := units.InMilliseconds, lags[len(lags)/2]
	found := fmt.Sprintf("%.1f ms, from %.1f to %.1f over %d flashes", ms(lag), ms(lags[0]), ms(lags[len(lags)-1]), len(lags))
	switch {
	case (lag - r.Latency().Display).Abs() > lagAgreement:
		s.warn(topic, found, fmt.Sprintf("set latency_ms = %.1f under [screen]; it is %v now", max(ms(lag), 0), r.Screen.Latency))
	case lags[len(lags)-2]-lags[1] > steadyLagRange:
		s.warn(topic, found, "the lag varies: turn off the compositor, and the monitor's picture processing")
	default:
		s.good(topic, "%s", found)
	}
}
