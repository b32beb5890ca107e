package report

import (
	"fmt"
	"slices"
	"strings"

	"handeye/protocol/calibration"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
)

func (g *group) eyeCalibrations() (rows sheet) {
	for _, s := range g.sessions {
		rows = append(rows, s.calibrations...)
	}
	return rows
}

func (g *group) calibration(p *part) {
	eyes := newTable("The eye tracker: mean error in degrees", "session", "pass", "after throws", "used", "targets seen", "centre, raw", "centre, before", "centre", "periphery, raw", "periphery")
	for _, r := range g.eyeCalibrations() {
		angle := func(name string) string { return fixed(r.number(name), 2) }
		used := map[bool]string{true: "yes", false: "no"}[r.number("used") == 1]
		eyes.addMarked(!(r.number("centre_deg") <= numberOf(g.settings["calibration.redo_above_deg"])), g.label(r.session), r.text("calibration"), r.text("after_throws"), used, r.text("targets_seen"),
			angle("raw_centre_deg"), angle("slipped_centre_deg"), angle("centre_deg"), angle("raw_periphery_deg"), angle("periphery_deg"))
	}
	eyes.Notes = []string{"The centre is within 10° of straight ahead. Each target is held out of the fit that corrects it. Before is under the last calibration, and shows slippage. The paper had 0.53° and 2.51°."}
	p.table(eyes)

	touches := newTable("The touchscreen", "session", "sitting", "after trial", "check", "mean error (°)", "greatest (°)", "tolerance (°)", "details")
	for _, s := range g.sessions {
		for _, note := range s.Notes {
			place := []string{g.label(s), fmt.Sprint(note.Sitting.Number), fmt.Sprint(note.Trials)}
			var recalibration loop.TouchCalibration
			var check struct {
				Outcome   string  `json:"outcome"`
				Tolerance float64 `json:"tolerance_deg"`
				Touches   []struct {
					Error float64 `json:"error_deg"`
				} `json:"touches"`
			}
			if holds(note, calibration.DriftTopic, &check) {
				var errs sample
				for _, touch := range check.Touches {
					errs = append(errs, touch.Error)
				}
				touches.addMarked(check.Outcome != "passed", append(place, check.Outcome, fixed(errs.mean(), 2), fixed(errs.greatest(), 2), fixed(check.Tolerance, 2), "")...)
			} else if holds(note, loop.TouchCalibrationTopic, &recalibration) {
				failed := recalibration.Map == nil
				touches.addMarked(failed, append(place, map[bool]string{true: "not recalibrated", false: "recalibrated"}[failed], "", "", "", recalibration.Summary)...)
			}
		}
	}
	if p.table(touches); len(p.Blocks) == 0 {
		p.say("No calibration or check of one is recorded.")
	}
}

// isReported is false of a task's own data, such as the prediction of each throw.
func isReported(note sessions.Note) bool {
	return slices.Contains([]string{loop.RemarkTopic, loop.PauseTopic, loop.TouchCalibrationTopic, calibration.DriftTopic, tailoredTopic}, note.Topic)
}

const tailoredTopic = "tailored"

// holds decodes a note if it has the topic.
func holds(note sessions.Note, topic string, into any) bool {
	return note.Topic == topic && journal.Decode(note.Value, into) == nil
}

func (g *group) tracking(p *part) {
	throws := newTable("Trials with a gap in tracking", "session", "trials", "with a gap", "share", "repeated", "what was lost")
	for _, s := range g.sessions {
		if trials := s.trials; len(trials.numbers("tracking_ok")) > 0 {
			lost := trials.with("tracking_ok", 0)
			var causes []string
			for _, cause := range lost.by("lost") {
				causes = append(causes, cause.name+": "+cause.rows.count())
			}
			share := float64(len(lost)) / float64(len(trials))
			throws.addMarked(share > 0.1, g.label(s), trials.count(), lost.count(), percent(share), trials.with("repeated", 1).count(), strings.Join(causes, "; "))
		}
	}
	p.table(throws)

	streams := newTable("Each stream's samples", "session", "sitting", "stream", "rate (Hz)", "samples", "invalid", "lost", "late", "repeated", "garbled", "untimed", "clock drift (ppm)", "faults")
	for _, one := range g.sittings() {
		if one.Ending == nil {
			if len(one.Setup.Streams) > 0 {
				p.say("Sitting %d of %s did not end cleanly, so its streams have no totals.", one.Number, one.session.Title())
			}
			continue
		}
		for _, h := range one.Ending.Streams {
			var faults []string
			for _, fault := range h.Faults() {
				faults = append(faults, strings.TrimSuffix(fault.Problem, " ("+h.String()+")"))
			}
			streams.addMarked(faults != nil, g.label(one.session), fmt.Sprint(one.Number), h.Source, fixed(float64(h.Rate), 1), fmt.Sprint(h.Samples), percent(float64(h.Invalid)/float64(h.Samples)),
				fmt.Sprint(h.Lost), fmt.Sprint(h.Late), fmt.Sprint(h.Repeated), fmt.Sprint(h.Garbled), fmt.Sprint(h.Untimed), fixed(h.DriftPPM, 0), strings.Join(faults, "; "))
		}
	}
	p.table(streams)
}
