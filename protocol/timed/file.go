// Package timed runs experiments that are defined wholly in a protocol file: variables, stimuli, the phases of a
// trial, a response and its outcomes. docs/own-experiments.md describes the file.
package timed

import (
	"maps"
	"slices"
	"strings"

	"handeye/display"
	"handeye/internal/tomlfile"
	"handeye/protocol"
)

// Name is what such a file gives as its task.
const Name = "timed"

// The limits of a protocol.
const (
	maxTrials     = 200_000
	maxEntries    = 200 // variables, stimuli, phases or outcomes
	maxTextLength = 4000
	maxPoints     = 1_000_000
	maxProblems   = 50
	longestMS     = 600_000
)

// Study is a timed protocol. Its exported fields are the file's tables, to which reading adds every default.
type Study struct {
	Task      string         `toml:"task"`
	Hand      string         `toml:"hand,omitempty"`
	Screen    map[string]any `toml:"screen"`
	Design    map[string]any `toml:"design"`
	Variables map[string]any `toml:"variables"`
	Stimuli   map[string]any `toml:"stimuli"`
	Phases    map[string]any `toml:"phases"`
	Response  map[string]any `toml:"response"`
	Outcomes  map[string]any `toml:"outcomes"`
	Model     map[string]any `toml:"model"`
	Text      map[string]any `toml:"text"`

	file     *tomlfile.File
	problems int
	read     func(name string) ([]byte, error)

	background color
	design     design
	variables  []*variable
	stimuli    []*stimulus
	phases     []*phase
	response   response
	outcomes   outcomes
	model      *beliefModel
	texts      texts
	columns    []column
	media      display.Media
	pixels     int // of all the images
}

// Load reads a protocol file. ReadFiles then checks it, since a conditions table may supply any of its values.
func Load(f *tomlfile.File) (protocol.Protocol, error) {
	s := &Study{file: f}
	if err := f.Decode(s); err != nil {
		return nil, err
	}
	tables := map[string]*map[string]any{
		"screen": &s.Screen, "design": &s.Design, "variables": &s.Variables, "stimuli": &s.Stimuli, "phases": &s.Phases,
		"response": &s.Response, "outcomes": &s.Outcomes, "model": &s.Model, "text": &s.Text,
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		*tables[name] = s.inLowerCase(name, *tables[name], 0)
		f.Require(len(*tables[name]) <= maxEntries || f.Generated, name, "has %d entries: use at most %d", len(*tables[name]), maxEntries)
	}
	for name, entry := range s.Variables {
		if _, isTable := entry.(map[string]any); !isTable {
			s.Variables[name] = map[string]any{"values": entry}
		}
	}
	// A stored protocol has its keys sorted, so the order of the file's lines is written down.
	for _, name := range []string{"variables", "phases", "outcomes"} {
		for i, key := range f.KeysOf(name) {
			if entry, ok := (*tables[name])[key].(map[string]any); ok && entry[positionKey] == nil {
				entry[positionKey] = int64(i + 1)
				if f.Generated { // added by --set
					entry[positionKey] = int64(maxEntries + i)
				}
			}
		}
	}
	return s, f.Err()
}

const positionKey = "position"

// inLowerCase makes keys match in any case, as those of other protocols do.
func (s *Study) inLowerCase(path string, table map[string]any, depth int) map[string]any {
	lowered := make(map[string]any, len(table))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, lower := table[key], strings.ToLower(key)
		if inner, ok := value.(map[string]any); ok && depth < 2 {
			value = s.inLowerCase(path+"."+lower, inner, depth+1)
		}
		if lowered[lower] != nil {
			s.complain(path+"."+lower, "is given twice, in different letter case: keep one")
		}
		lowered[lower] = value
	}
	return lowered
}

// ReadFiles implements protocol.FileUser. It reads the whole protocol, and reports every mistake in it.
func (s *Study) ReadFiles(read func(name string) ([]byte, error)) error {
	s.read = read
	if s.Hand != "" {
		tomlfile.OneOf(s.file, "hand", s.Hand, "right", "left")
	}
	design := s.section("design", s.Design)
	if !s.readVariables(design) {
		return s.file.Err() // without the table, every use of its columns would be a further complaint
	}
	s.readDesign(design)
	screen := s.section("screen", s.Screen)
	s.background = screen.color("background", "black")
	screen.close()
	s.readStimuli()
	s.readPhases()
	s.readResponse()
	s.readOutcomes()
	s.readModel()
	s.readTexts()
	if s.problems == 0 {
		s.checkWhole()
	}
	return s.file.Err()
}

// complain notes a mistake at a dotted key. The words follow the key, and give the remedy.
func (s *Study) complain(key, format string, args ...any) {
	if s.problems++; s.problems <= maxProblems {
		s.file.Require(false, key, format, args...)
	} else if s.problems == maxProblems+1 {
		s.file.Require(false, key, "and further keys have mistakes too: mend those above, and check again")
	}
}

// checkWhole finds the mistakes that lie between parts which are sound by themselves.
func (s *Study) checkWhole() {
	s.checkSchedule()
	s.listColumns()
	for _, st := range s.stimuli {
		if !st.used {
			s.complain(st.key, "is never shown: name it in a phase's show, or take it out")
		}
		s.checkContrast(st)
	}
	if v := s.staircase(); v != nil && !v.used {
		s.complain(v.key, `is a staircase that nothing depends on: write "{%s}" in place of the number that it should set`, v.name)
	}
	if (s.staircase() != nil || s.model != nil) && !slices.ContainsFunc(s.outcomes.all, func(o *outcome) bool { return o.hit }) {
		s.complain("outcomes", "has no success for the staircase or model to learn from: add hit = true to the outcomes that are one")
	}
}
