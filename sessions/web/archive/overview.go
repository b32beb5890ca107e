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
	Planned  int       `json:"planned"`
	Duration float64   `json:"duration"`
	Complete bool      `json:"complete"`
	Faults   []string  `json:"faults"`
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
	o := &Overview{
		Folder: a.Dir, Name: filepath.Base(a.Dir), Participant: header.Plan.Participant, Task: header.Task, Created: header.Created,
		Simulated: header.Simulated != nil, Spatial: a.Description.Spatial, Font: a.Description.Font, Columns: header.Columns,
		Planned: cmp.Or(header.Plan.Trials, a.Description.Trials), Duration: a.end, Faults: slices.Clone(a.faults),
		Results: Results{a.trials, a.notes},
	}
	for _, sitting := range a.sittings {
		o.Sittings = append(o.Sittings, *sitting)
		o.Complete = sitting.Ending != nil && sitting.Ending.Complete
	}
	var settings map[string]any
	_ = toml.Unmarshal([]byte(header.Protocol), &settings) // without them, the pictures only lack a few lines
	o.Settings = plain(settings)
	return o
}

// Since returns the results that follow so many trials and notes.
func (a *Archive) Since(trials, notes int) Results {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return Results{a.trials[trials:], a.notes[notes:]}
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
func (o *Overview) Caveats() []string {
	if o.Complete {
		return o.Faults
	}
	return append(slices.Clone(o.Faults), fmt.Sprintf("The session is unfinished, with %d trials.", len(o.Trials)))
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
		return Sitting{}
	}
	return *a.sittings[len(a.sittings)-1]
}
