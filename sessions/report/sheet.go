package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"handeye/protocol"
)

// sheet is rows from any number of sessions. A column that a session lacks is unknown in its rows.
type sheet []*row

type row struct {
	*source
	index int
}

// source is one of a session's tables.
type source struct {
	session *session
	columns map[string]*cells
}

// add takes in columns, in place of any of the same name.
func (s *source) add(columns []protocol.Column, rows [][]any) *source {
	for place, c := range columns {
		if s.session.Header.Task != "pointing" || !unreported.MatchString(c.Name) {
			s.columns[c.Name] = newCells(rows, place)
		}
	}
	return s
}

func (s *source) sheet(count int) sheet {
	rows, all := make([]row, count), make(sheet, count)
	for i := range rows {
		rows[i], all[i] = row{s, i}, &rows[i]
	}
	return all
}

func (r *row) number(name string) float64 { return r.columns[name].number(r.index) }

func (r *row) text(name string) string {
	if words, isText := r.columns[name].value(r.index).(string); isText {
		return words
	}
	if value := r.number(name); isKnown(value) {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}

func (r *row) participant() string { return r.session.Header.Plan.Participant }

func (s sheet) where(keep func(*row) bool) (kept sheet) {
	for _, r := range s {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (s sheet) with(name string, value float64) sheet {
	return s.where(func(r *row) bool { return r.number(name) == value })
}

// without keeps the rows in which the column is unknown, too.
func (s sheet) without(name string, value float64) sheet {
	return s.where(func(r *row) bool { return r.number(name) != value })
}

func (s sheet) values(of func(*row) float64) sample {
	values := make(sample, 0, len(s))
	for _, r := range s {
		if value := of(r); isKnown(value) {
			values = append(values, value)
		}
	}
	return values
}

func (s sheet) numbers(name string) sample {
	return s.values(func(r *row) float64 { return r.number(name) })
}

// level is the rows that share a value.
type level struct {
	name string
	rows sheet
}

// split sorts numbers by size and words by their letters, and leaves out rows with no value.
func (s sheet) split(nameOf func(*row) string) (levels []level) {
	places := map[string]int{}
	for _, r := range s {
		name := nameOf(r)
		if name == "" {
			continue
		}
		place, seen := places[name]
		if !seen {
			place, places[name], levels = len(levels), len(levels), append(levels, level{name: name})
		}
		levels[place].rows = append(levels[place].rows, r)
	}
	slices.SortFunc(levels, func(a, b level) int {
		x, _ := strconv.ParseFloat(a.name, 64) // a word counts as 0
		y, _ := strconv.ParseFloat(b.name, 64)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.name, b.name))
	})
	return levels
}

func (s sheet) by(name string) []level { return s.split(func(r *row) string { return r.text(name) }) }

func (s sheet) byParticipant() []level { return s.split((*row).participant) }

// each sums up a column for every participant who has it, so that each person weighs the same.
func (s sheet) each(name string, sumUp func(sample) float64) (values sample) {
	for _, person := range s.byParticipant() {
		if own := person.rows.numbers(name); len(own) > 0 {
			values = append(values, sumUp(own))
		}
	}
	return values
}

func (s sheet) count() string { return fmt.Sprint(len(s)) }
