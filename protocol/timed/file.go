// Package timed runs experiments that are defined wholly in a protocol file: variables, stimuli, the phases of a
// trial, a response and its outcomes. docs/own-experiments.md describes the file.
package timed

import (
	"maps"
	"slices"
	"strings"

	"handeye/internal/tomlfile"
	"handeye/protocol"
)

// Name is what such a file gives as its task.
const Name = "timed"

// edition is stored with each new session. What the same events would do otherwise than before hangs on it.
//
//	2: images are turned upright, lost input marks a trial, and a touch's error counts from that trial's own target.
const edition = 2

// Study is a timed protocol. Its exported fields are the file's tables, to which reading adds every default.
type Study struct {
	Task      string         `toml:"task"`
	Hand      string         `toml:"hand,omitempty"`
	Edition   int            `toml:"edition,omitempty"`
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
	remarks  []string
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
	media      media
}

// Load reads a protocol file. ReadFiles then checks it, since a conditions table may supply any of its values.
func Load(f *tomlfile.File) (protocol.Protocol, error) {
	s := &Study{file: f}
	if err := f.Decode(s); err != nil {
		return nil, err
	}
	if f.Has("edition") {
		tomlfile.Between(f, "edition", s.Edition, 1, edition)
	} else if !f.Stored {
		s.Edition = edition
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
	s.read, s.texts.longest = read, map[*variable]int{}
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
	s.readMedia(screen)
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
	if s.problems == 0 {
		s.media.decode()
	}
	return s.file.Err()
}

// complain notes a mistake at a dotted key. The words follow the key, and give the remedy.
func (s *Study) complain(key, format string, args ...any) {
	s.problems++
	s.file.Require(false, key, format, args...)
}

// checkWhole finds the mistakes that lie between parts which are sound by themselves.
func (s *Study) checkWhole() {
	s.checkSchedule()
	s.listColumns()
	if trials := s.design.trials() + s.design.practice; trials*len(s.columns) > maxResultCells && !s.file.Stored {
		s.complain("design", "gives %d trials of %d columns, which is over %d million values: use fewer trials or variables", trials, len(s.columns), maxResultCells/1_000_000)
	}
	for _, st := range s.stimuli {
		if !st.used {
			s.complain(st.key, "is never shown: name it in a phase's show, or take it out")
		}
		s.checkContrast(st)
	}
	if v := s.staircase(); v != nil && !v.used {
		s.complain(v.key, `is a staircase that nothing depends on: write "{%s}" in place of the number that it should set`, v.name)
	}
	s.checkSuccesses()
}
