package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"handeye/sessions"
)

const dayAndTime = "2006-01-02 15:04"

func newPage(ctx context.Context, study string, studied []*session, leftOut []string) (*page, error) {
	p := &page{Title: study, Subtitle: "A study of " + counted(len(studied), "session"), Program: sessions.Version(), Sessions: *sessionsTable(studied)}
	if s := studied[0]; len(studied) == 1 {
		p.Title = s.Header.Plan.Participant + ", " + s.Name
		p.Subtitle = fmt.Sprintf("A session of %s, begun on %s with seed %d", s.ProtocolName(), s.Header.Created.Format("2 January 2006"), s.Header.Plan.Seed)
	}
	simulated := 0
	for _, s := range studied {
		if p.Alerts = append(p.Alerts, alerts(s)...); s.Header.Simulated != nil {
			simulated++
		}
	}
	for _, why := range leftOut {
		p.Alerts = append(p.Alerts, "Not in this report: "+why+".")
	}
	if simulated == len(studied) {
		p.Simulated = "SIMULATED: no person made this data."
	} else if simulated > 0 {
		p.Simulated = fmt.Sprintf("SIMULATED sessions: %d of the %d. They are reported apart, and never pooled with real ones.", simulated, len(studied))
	}
	groups := groupsOf(studied)
	for _, g := range groups {
		s, err := g.section(ctx, groups)
		if err != nil {
			return nil, err
		}
		p.Sections = append(p.Sections, s)
	}
	return p, nil
}

func alerts(s *session) (all []string) {
	for _, problem := range s.Problems {
		all = append(all, s.Title()+": "+problem+".")
	}
	if !s.Complete() && !s.Damaged {
		all = append(all, fmt.Sprintf("%s is unfinished, and is reported as far as it goes: %s.", s.Title(), counted(len(s.Trials), "trial")))
	}
	if overrides := overridesOf(s); overrides != "" {
		all = append(all, fmt.Sprintf("OVERRIDE: %s has data from a rig that failed its check of %s.", s.Title(), overrides))
	}
	return all
}

func overridesOf(all ...*session) string {
	var overrides []string
	for _, s := range all {
		for _, sitting := range s.Sittings {
			overrides = append(overrides, sitting.Overrides...)
		}
	}
	return listed(overrides, "and")
}

// payOf returns a session's points and what they are worth, in units of 100 cents. Either may be NaN.
func payOf(s *session) (points, pay float64) {
	points, pay = math.NaN(), math.NaN()
	if len(s.trials) > 0 {
		points = s.trials[len(s.trials)-1].number("total_points")
	}
	for key, value := range s.settings {
		if cents := numberOf(value); strings.HasSuffix(key, ".cents_per_point") && cents > 0 {
			pay = math.Round(max(points, 0)*cents) / 100
		}
	}
	return points, pay
}

func sessionsTable(studied []*session) *table {
	t := newTable("Sessions", "participant", "session", "begun", "state", "order", "trials", "minutes", "points", "pay owed")
	var owed sample
	for _, s := range studied {
		state := "complete"
		if s.Damaged {
			state = "DAMAGED"
		} else if !s.Complete() {
			state = "unfinished"
		}
		if s.Header.Plan.Trials > 0 {
			state += " pilot"
		}
		points, pay := payOf(s)
		payment := fixed(pay, 2)
		if s.Header.Simulated != nil {
			state += ", simulated"
			if payment != "" {
				payment = "none (" + payment + ")"
			}
		} else if isKnown(pay) {
			owed = append(owed, pay)
		}
		t.addMarked(!s.Complete() || len(s.Problems) > 0, s.Header.Plan.Participant, s.Name, s.Header.Created.Format(dayAndTime), state,
			strings.ReplaceAll(s.Header.Plan.Order, ",", ", "), fmt.Sprint(len(s.Trials)), fixed(length(s).Minutes(), 1), fixed(points, 0), payment)
	}
	if len(owed) > 1 {
		t.Notes = append(t.Notes, fmt.Sprintf("Pay owed in all: %.2f.", owed.mean()*float64(len(owed))))
	}
	t.finish()
	return t
}

// length runs from each sitting's start to its last trial, on the sitting's own clock.
func length(s *session) (total time.Duration) {
	for i, at := range s.Recorded {
		if i+1 == len(s.Recorded) || s.Recorded[i+1].Sitting != at.Sitting {
			total += at.Time.Sub(at.Sitting.Clock)
		}
	}
	return total
}

func (g *group) section(ctx context.Context, all []*group) (*section, error) {
	s := &section{Title: g.name, Simulated: g.simulated}
	if g.pilot {
		s.Title += ", pilot"
	}
	if len(all) > 1 {
		var titles []string
		for _, session := range g.sessions {
			titles = append(titles, session.Title())
		}
		s.Subtitle = someOf(titles) + "."
	}
	if first := all[slices.IndexFunc(all, func(other *group) bool { return other.rank() == g.rank() })]; first != g {
		s.Title += ", other settings"
		s.Subtitle += " Kept apart for a difference in " + listed(g.settings.differences(first.settings), "and") + "."
	}
	if people := g.participants(); people > 1 {
		s.tile(fmt.Sprint(people), "participants")
	}
	if damaged := g.damaged(); damaged > 0 {
		s.Tiles = append(s.Tiles, tile{counted(damaged, "session"), "damaged", true})
	}
	s.tile(g.main.count(), "main trials")
	var procedure string
	switch results := s.part("Results"); {
	case len(g.main) == 0:
		results.say("No main trial was done.")
	case g.task == "pointing":
		if err := g.pointingResults(ctx, s, results); err != nil {
			return nil, err
		}
		procedure = g.pointingProcedure()
	case g.task == "catching":
		procedure = g.catchingProcedure(g.catchingResults(s, results))
	default:
		procedure = strings.TrimSpace(g.anyResults(s, results) + " " + g.intervalWords())
	}
	g.timing(s)
	g.calibration(s.part("Calibration"))
	g.tracking(s.part("Tracking loss"))
	g.log(s.part("Notes"))
	g.methods(s.part("Methods"), procedure)
	return s, nil
}
