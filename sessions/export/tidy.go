package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"handeye/protocol"
	"handeye/sessions"
)

// tidy writes each table once for all the sessions of a protocol, and a dictionary of them all.
type tidy struct {
	*job
	extension  string
	newSink    sinkMaker
	paths      names
	dictionary [][]any

	// These are of the protocol at hand.
	folder string
	tables map[string]*tidyTable
	opened []*tidyTable
}

type tidyTable struct {
	sink
	path    string
	columns []column
}

func sessionColumns() []column {
	return []column{
		newColumn("participant", text, "The participant's code"),
		newColumn("session", text, "The session's folder"),
		newColumn("simulated", boolean, "No person made this data"),
	}
}

func sessionCells(s *sessions.Review) []any {
	return []any{s.Header.Plan.Participant, s.Name, s.Header.Simulated != nil}
}

func (j *job) writeTidy(ctx context.Context, extension string, newSink sinkMaker) error {
	t := &tidy{job: j, extension: extension, newSink: newSink, paths: names{}}
	var protocols []string
	members := map[string][]*sessions.Review{}
	for _, s := range j.sessions {
		key := s.ProtocolName() + "/" + s.Header.Task
		if members[key] = append(members[key], s); len(members[key]) == 1 {
			protocols = append(protocols, key)
		}
	}
	folders := names{draftName: true}
	for _, key := range protocols {
		alike := members[key]
		t.folder = folders.claim(alike[0].ProtocolName(), "_") + "/"
		if err := t.closing(func() error { return t.writeProtocol(ctx, alike) }); err != nil {
			return err
		}
	}
	t.folder = ""
	if err := t.closing(func() error { return cmp.Or(t.writeSittings(), t.writeNotes()) }); err != nil {
		return err
	}
	return j.out.writeTable("dictionary.csv", newCSV, []column{
		newColumn("file", text, ""), newColumn("column", text, ""), newColumn("type", text, ""), newColumn("unit", text, ""), newColumn("meaning", text, ""),
	}, slices.Values(t.dictionary))
}

// closing closes the tables that write opens, and enters them in the dictionary.
func (t *tidy) closing(write func() error) error {
	t.tables, t.opened = map[string]*tidyTable{}, nil
	err := write()
	for _, table := range t.opened {
		err = cmp.Or(err, table.close())
		for _, c := range table.columns {
			t.dictionary = append(t.dictionary, []any{table.path, c.Name, string(c.stored()), c.unit(), c.Meaning})
		}
	}
	return err
}

// open begins a table, which later rows find by its key.
func (t *tidy) open(key, name string, columns []column) (*tidyTable, error) {
	path := t.paths.claim(t.folder+name, "_") + t.extension
	out, err := t.out.create(path)
	if err != nil {
		return nil, err
	}
	table := &tidyTable{t.newSink(out, columns), path, columns}
	t.tables[key], t.opened = table, append(t.opened, table)
	return table, nil
}

func (t *tidy) writeProtocol(ctx context.Context, alike []*sessions.Review) error {
	union := t.unionOf(alike)
	trials, err := t.open("trials", "trials", after(append(sessionColumns(), trialIndex(),
		seconds("recorded_s", "When the trial was recorded, on the sitting's clock"),
		newColumn("past_damage", boolean, "Records before it are lost, so it cannot be verified, and trial_index does not count any trials that they held")), union))
	for i := 0; i < len(alike) && err == nil; i++ {
		s := alike[i]
		err = visit(ctx, s, (&tidySteps{tidy: t, session: s}).add, func() error {
			err := writeTrials(trials, union, s)
			for _, derived := range s.Tables() {
				err = cmp.Or(err, t.writeDerived(s, derived))
			}
			return err
		})
	}
	return err
}

// ownColumns leaves out those that sessionColumns has, and returns the places of the rest.
func ownColumns(columns []column) (own []column, places []int) {
	for i, c := range columns {
		if c.Name != "participant" && c.Name != "simulated" {
			own, places = append(own, c), append(places, i)
		}
	}
	return own, places
}

// pick appends the cells at the places. A place of -1 gives an unknown.
func pick(into, cells []any, places []int) []any {
	for _, place := range places {
		if into = append(into, nil); place >= 0 {
			into[len(into)-1] = cells[place]
		}
	}
	return into
}

// unionOf lists every column that any of the sessions has, since settings can add some.
func (t *tidy) unionOf(alike []*sessions.Review) (union []column) {
	for _, s := range alike {
		own, _ := ownColumns(t.columns[s])
		for _, c := range own {
			if i := slices.IndexFunc(union, func(other column) bool { return other.Name == c.Name }); i < 0 {
				union = append(union, c)
			} else if union[i].kind = union[i].kind.with(c.kind); union[i].Decimals != c.Decimals {
				union[i].Decimals = exact
			}
		}
	}
	return union
}

func writeTrials(table sink, union []column, s *sessions.Review) error {
	var places []int
	for _, c := range union {
		places = append(places, slices.IndexFunc(s.Columns, func(other protocol.Column) bool { return other.Name == c.Name }))
	}
	row := slices.Grow(sessionCells(s), 3+len(union))
	for i, trial := range s.Trials {
		pastDamage := len(s.Gaps) > 0 && i >= s.Gaps[0].Trials
		if err := table.add(pick(append(row, int64(i+1), s.Recorded[i].Time.Seconds(), pastDamage), trial, places)); err != nil {
			return err
		}
	}
	return nil
}

func trialIndex() column {
	return newColumn("trial_index", integer, "Counts a session's trials from 1, practice and repeats included")
}

// writeDerived begins another file only for a session whose table has other columns.
func (t *tidy) writeDerived(s *sessions.Review, derived protocol.Table) (err error) {
	own, places := ownColumns(typed(derived.Columns, cellsOf(derived)))
	var key strings.Builder
	for _, c := range own {
		fmt.Fprintln(&key, derived.Name, c.Name, c.stored())
	}
	table, row := t.tables[key.String()], slices.Grow(sessionCells(s), len(own))
	for cells := range cellsOf(derived) {
		if table == nil {
			if table, err = t.open(key.String(), derived.Name, after(sessionColumns(), own)); err != nil {
				return err
			}
		}
		if err := table.add(pick(row, cells, places)); err != nil {
			return err
		}
	}
	return nil
}
