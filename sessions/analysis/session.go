package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/sessions"
)

// session is a pointing session's trials, cut down to the columns that are read.
type session struct {
	dir, name, participant string
	settings               *pointing.Settings
	trials                 *table.Table
	// kind is the same for sessions that may share one fit, and identity for copies of one session.
	kind, identity string
	damaged        bool
	historyLost    []bool
}

// sessionOf returns nil for a session with no pointing trials.
func sessionOf(record *sessions.Record) (*session, error) {
	if len(record.Trials) == 0 || record.Header.Task != "pointing" {
		return nil, nil
	}
	design, err := record.Protocol()
	settings, isPointing := design.(*pointing.Settings)
	if !isPointing {
		return nil, err
	}
	absolute, err := filepath.Abs(record.Dir)
	if err != nil {
		return nil, err
	}
	one := &session{dir: record.Dir, name: filepath.Base(absolute), participant: record.Header.Plan.Participant, settings: settings,
		identity: fmt.Sprint(record.Header.Created.UnixNano(), record.Header.Plan.Seed), damaged: len(record.Gaps) > 0, historyLost: historyLost(record)}
	one.kind = fmt.Sprint(settings.Hand, settings.Layout, settings.Timeline, settings.Scoring.HitRadius, settings.Model.Alpha)
	if simulation := record.Header.Simulated; simulation != nil {
		one.kind += " simulated " + strings.ToUpper(simulation.Observer)
	}
	if settings.Tailoring.HitRate > 0 {
		one.kind += absolute // its onset is its own
	}
	return one, one.tabulate(record)
}

func columnOf(record *sessions.Record, name string) int {
	return slices.IndexFunc(record.Columns, func(c protocol.Column) bool { return c.Name == name })
}

// tabulate gives every session the same columns, so that their tables can be joined.
func (s *session) tabulate(record *sessions.Record) error {
	header := []string{"session", "participant", "condition", "block", "trial", "target", "hit", "target_x_cm", "target_y_cm", "touch_x_cm", "touch_y_cm",
		"simulated", "practice", "outcome", "timing_ok", "in_likelihood", "overrides"}
	s.trials = table.New(s.participant+"'s sessions", header, table.Options{})
	cells, from := make([]string, len(header)), make([]int, len(header))
	for i, name := range header {
		from[i] = columnOf(record, name)
	}
	cells[0] = s.name
	for t, trial := range record.Trials {
		for i, column := range from {
			if column >= 0 {
				cells[i] = cellText(trial[column])
			}
		}
		if err := s.trials.Append(t+2, cells); err != nil {
			return err
		}
	}
	return nil
}

// historyLost marks the trials whose block has lost an earlier one. The person saw the lost targets, so the model
// cannot say what they believed until the next block begins.
func historyLost(record *sessions.Record) []bool {
	lost, block, place := make([]bool, len(record.Trials)), columnOf(record, "block"), columnOf(record, "trial_in_block")
	if len(record.Gaps) == 0 || block < 0 || place < 0 {
		return lost
	}
	var kept int64
	for t, trial := range record.Trials {
		if t > 0 && trial[block] != record.Trials[t-1][block] {
			kept = 0
		}
		kept++
		lost[t] = trial[place] != kept
	}
	return lost
}
