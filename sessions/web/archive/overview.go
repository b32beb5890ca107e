package archive

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"

	"handeye/protocol"
	"handeye/sessions"
)

// Overview is a session less its scenes and events.
type Overview struct {
	Folder      string            `json:"folder"`
	Name        string            `json:"name"`
	Participant string            `json:"participant"`
	Task        string            `json:"task"`
	Created     time.Time         `json:"created"`
	Simulated   bool              `json:"simulated"`
	Spatial     bool              `json:"spatial"`
	Font        string            `json:"font"`
	Settings    any               `json:"settings"`
	Columns     []protocol.Column `json:"columns"`
	// Planned counts the main trials, and is 0 if that is not known.
	Planned  int     `json:"planned"`
	Duration float64 `json:"duration"`
	Complete bool    `json:"complete"`
	// Faults says what is damaged, and Gaps when. Unknown is set if the task cannot be loaded.
	Faults   []string  `json:"faults"`
	Gaps     []Gap     `json:"gaps"`
	Unknown  string    `json:"unknown,omitempty"`
	Sittings []Sitting `json:"sittings"`
	Results
}

// Results are a session's trials and notes, or the latest of them.
type Results struct {
	Trials []Trial `json:"trials"`
	Notes  []Note  `json:"notes"`
}

// Overview returns what has been indexed.
func (a *Archive) Overview() *Overview {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	header := &a.Header
	folder, _ := filepath.Abs(a.scan.Dir) // it has been opened
	o := &Overview{
		Folder: a.scan.Dir, Name: filepath.Base(folder), Participant: header.Plan.Participant, Task: header.Task, Created: header.Created,
		Simulated: header.Simulated != nil, Spatial: a.Description.Spatial, Font: a.Description.Font, Columns: header.Columns,
		Planned: cmp.Or(header.Plan.Trials, a.Description.Trials), Duration: a.end, Complete: a.scan.Complete(),
		Faults: a.scan.Damage(), Gaps: slices.Clone(a.gaps), Unknown: a.unknown,
		Results: Results{a.trials, a.notes},
	}
	for _, sitting := range a.sittings {
		o.Sittings = append(o.Sittings, sitting.copied())
	}
	var settings map[string]any
	_ = toml.Unmarshal([]byte(header.Protocol), &settings) // without them, the pictures only lack a few lines
	o.Settings = plain(settings)
	return o
}

// Since returns the results that follow so many trials and notes, up to a number of each, and whether there are more.
func (a *Archive) Since(trials, notes, most int) (results Results, more bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	left := Results{a.trials[trials:], a.notes[notes:]}
	return Results{left.Trials[:min(most, len(left.Trials))], left.Notes[:min(most, len(left.Notes))]}, max(len(left.Trials), len(left.Notes)) > most
}

// Moment returns the start of a row of trials.csv, counted from 1, or else the given time. Either must be in the session.
func (a *Archive) Moment(seconds float64, row int) (float64, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch {
	case row < 0 || row > len(a.trials):
		return 0, fmt.Errorf("--row %d is not in the session, which has %d trials", row, len(a.trials))
	case row > 0:
		return a.trials[row-1].Start, nil
	case seconds >= 0 && seconds <= a.end:
		return seconds, nil
	}
	return 0, fmt.Errorf("--at %g is not in the session, which lasts %.3f seconds", seconds, a.end)
}

// Caveats says what is wrong with the session, a sentence each.
func (o *Overview) Caveats() (all []string) {
	for _, fault := range o.Faults {
		all = append(all, o.Folder+": "+fault+".")
	}
	if !o.Complete && len(o.Gaps) == 0 {
		all = append(all, fmt.Sprintf("The session is unfinished, with %d trials.", len(o.Trials)))
	}
	if o.Unknown != "" {
		all = append(all, o.Unknown)
	}
	return all
}

// plain makes a decoded value fit for JSON, which has no NaN or infinity, and only text for keys.
func plain(value any) any {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = plain(v[key])
		}
	case map[any]any:
		named := make(map[string]any, len(v))
		for key := range v {
			named[fmt.Sprint(key)] = plain(v[key])
		}
		return named
	}
	return value
}

// LastSitting returns the latest sitting, or an empty one if there is none.
func (a *Archive) LastSitting() Sitting {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.sittings) == 0 {
		return Sitting{Sitting: &sessions.Sitting{}}
	}
	return a.sittings[len(a.sittings)-1].copied()
}

// copied may be read while the journal is followed further.
func (s Sitting) copied() Sitting { return Sitting{new(*s.Sitting), s.Start} }
