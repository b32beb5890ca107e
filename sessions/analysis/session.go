package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"handeye/internal/table"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/sessions"
)

// Session is the little that the model needs of a pointing session, so that a study is never held whole.
type Session struct {
	name string
	// person may have no blocks.
	person *Person
	notes  []string
	// kind is the same for sessions that may share one fit.
	kind string
}

// NewSession returns nil for a session with no pointing trials.
func NewSession(record *sessions.Record, source Source) (*Session, error) {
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
	one := &Session{name: filepath.Base(absolute)}
	one.kind = fmt.Sprint(settings.Hand, settings.Layout, settings.Timeline, settings.Scoring.HitRadius, settings.Model.Alpha)
	if simulation := record.Header.Simulated; simulation != nil {
		one.kind += " simulated " + strings.ToUpper(simulation.Observer)
	}
	if settings.Tailoring.HitRate > 0 {
		one.kind += absolute // its onset is its own
	}
	source.ownArc, source.Step, source.Alpha, source.historyLost = true, settings.Layout.Spacing, cmp.Or(source.Alpha, &settings.Model.Alpha), historyLost(record)
	for k := range settings.Layout.Targets {
		source.Targets = append(source.Targets, strconv.Itoa(k+1))
	}
	trials, err := tabulate(record, one.name)
	if err != nil {
		return nil, err
	}
	own := newStudy()
	people, err := own.readPeople(trials, source)
	if err != nil {
		return nil, err
	}
	one.person, one.notes = people[0], own.Notes
	one.person.Damaged = len(record.Gaps) > 0
	return one, nil
}

func columnOf(record *sessions.Record, name string) int {
	return slices.IndexFunc(record.Columns, func(c protocol.Column) bool { return c.Name == name })
}

// tabulate lets a session be read by the same code as its trials.csv.
func tabulate(record *sessions.Record, name string) (*table.Table, error) {
	header := []string{"session", "participant", "condition", "block", "trial", "target", "hit", "target_x_cm", "target_y_cm", "touch_x_cm", "touch_y_cm",
		"simulated", "practice", "outcome", "timing_ok", "in_likelihood", "overrides"}
	trials := table.New(record.Dir, header, table.Options{})
	cells, from := make([]string, len(header)), make([]int, len(header))
	for i, name := range header {
		from[i] = columnOf(record, name)
	}
	cells[0] = name
	for t, trial := range record.Trials {
		for i, column := range from {
			if column >= 0 {
				cells[i] = cellText(trial[column])
			}
		}
		if err := trials.Append(t+2, cells); err != nil {
			return nil, err
		}
	}
	return trials, nil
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
