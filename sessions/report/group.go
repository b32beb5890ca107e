package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"handeye/protocol"
	"handeye/sessions"
)

// group is sessions that may be pooled: all real or all simulated, and run alike.
type group struct {
	name, task       string
	simulated, pilot bool
	// settings holds the first session's, by dotted key.
	settings settings
	sessions []*session
	// trials is all of them, and main those that are not practice.
	trials, main sheet
}

type settings map[string]any

func settingsOf(s *sessions.Review) settings {
	var tree map[string]any
	_ = toml.Unmarshal([]byte(s.Header.Protocol), &tree) // a protocol that cannot be read is among the session's problems
	flat := settings{}
	flat.add("", tree)
	// Catching with a mouse, or without a head tracker, is another experiment.
	if s.Header.Task == "catching" && len(s.Sittings) > 0 {
		flat["trackers"] = listed(slices.Sorted(slices.Values(s.Sittings[0].Setup.Streams)), "and")
	}
	return flat
}

func (s settings) add(prefix string, tree map[string]any) {
	for key, value := range tree {
		if inner, isTable := value.(map[string]any); isTable {
			s.add(prefix+key+".", inner)
		} else {
			s[prefix+key] = value
		}
	}
}

// text gives a setting as a sentence would.
func (s settings) text(key string) string {
	list, isList := s[key].([]any)
	if !isList && s[key] != nil {
		list = []any{s[key]}
	}
	var words []string
	for _, value := range list {
		words = append(words, fmt.Sprint(value))
	}
	return listed(words, "or")
}

// fill replaces each {key} in a text with its setting.
func (s settings) fill(text string) string {
	var pairs []string
	for key := range s {
		pairs = append(pairs, "{"+key+"}", s.text(key))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// spelled takes a setting that an older session lacks for an empty one.
func (s settings) spelled(key string) string {
	if s[key] == nil {
		return ""
	}
	return fmt.Sprint(s[key])
}

// differences lists the settings that change the experiment. A participant's hand, size and language do not,
// and nor does a model that only scores.
func (s settings) differences(other settings) []string {
	keys := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s)), maps.Keys(other)))))
	return slices.DeleteFunc(keys, func(key string) bool {
		table, _, _ := strings.Cut(key, ".")
		return slices.Contains([]string{"hand", "participant", "text", "triggers", "model"}, table) || s.spelled(key) == other.spelled(key)
	})
}

// groupsOf puts real sessions first, and pilots after their study.
func groupsOf(all []*session) (groups []*group) {
	for _, s := range all {
		own := &group{name: s.ProtocolName(), task: s.Header.Task, simulated: s.Header.Simulated != nil, pilot: s.Header.Plan.Trials > 0, settings: s.settings}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.rank() == own.rank() && len(g.settings.differences(own.settings)) == 0 })
		if i < 0 {
			i, groups = len(groups), append(groups, own)
		}
		groups[i].sessions, groups[i].trials = append(groups[i].sessions, s), append(groups[i].trials, s.trials...)
	}
	for _, g := range groups {
		g.main = g.trials.without("practice", 1)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.rank(), b.rank()) })
	return groups
}

// rank is the same for groups that differ only in their settings.
func (g *group) rank() string { return fmt.Sprint(g.simulated, "/", g.name, "/", g.task, "/", g.pilot) }

// columns lists every column that any of the sessions has.
func (g *group) columns() (all []protocol.Column) {
	seen := map[string]bool{}
	for _, s := range g.sessions {
		for _, c := range s.Columns {
			if !seen[c.Name] {
				seen[c.Name], all = true, append(all, c)
			}
		}
	}
	return all
}

func (g *group) has(column string) bool {
	return slices.ContainsFunc(g.columns(), func(c protocol.Column) bool { return c.Name == column })
}

func (g *group) participants() int {
	codes := map[string]bool{}
	for _, s := range g.sessions {
		codes[s.Header.Plan.Participant] = true
	}
	return len(codes)
}

func (g *group) damaged() (count int) {
	for _, s := range g.sessions {
		if s.Damaged {
			count++
		}
	}
	return count
}

// label names a session in a table, and is empty if there is no other to tell it from.
func (g *group) label(s *session) string {
	if len(g.sessions) == 1 {
		return ""
	}
	return s.Title()
}

func (g *group) sittings() (all []sitting) {
	for _, s := range g.sessions {
		all = append(all, s.sittings...)
	}
	return all
}
