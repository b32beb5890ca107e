package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/internal/tomlfile"
)

// columns holds the column that plays each role, or nil.
type columns struct {
	participant, session, condition, block, trial, target, hit *table.Column
	targetX, targetY, touchX, touchY                           *table.Column
	simulated, practice, outcome, timingOK, inLikelihood       *table.Column
	overrides                                                  *table.Column
}

// role lists the names that a column is known by. The first is the role's own.
type role struct {
	column **table.Column
	names  []string
}

func (c *columns) roles() []role {
	coordinate := func(stems ...string) (names []string) {
		for _, stem := range stems {
			names = append(names, stem, stem+"_cm", stem+"_mm", stem+"_px", stem+"_deg")
		}
		return names
	}
	return []role{
		{&c.participant, []string{"participant", "participant_id", "subject", "subject_id", "subject_nr", "subj", "observer"}},
		{&c.session, []string{"session", "visit", "day"}},
		{&c.condition, []string{"condition", "cond"}},
		{&c.block, []string{"block"}}, {&c.trial, []string{"trial"}}, {&c.target, []string{"target"}},
		{&c.hit, []string{"hit", "correct"}},
		{&c.targetX, coordinate("target_x")}, {&c.targetY, coordinate("target_y")},
		{&c.touchX, coordinate("touch_x", "end_x")}, {&c.touchY, coordinate("touch_y", "end_y")},
		{&c.simulated, []string{"simulated"}}, {&c.practice, []string{"practice"}}, {&c.outcome, []string{"outcome"}},
		{&c.timingOK, []string{"timing_ok"}}, {&c.inLikelihood, []string{"in_likelihood"}},
		{&c.overrides, []string{"overrides"}},
	}
}

func (s Source) checkRoles() error {
	var known []string
	for _, role := range new(columns).roles() {
		known = append(known, role.names[0])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Columns)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("--column takes ROLE=NAME, and %q is not a role: %s", name, tomlfile.Suggest(name, known))
		}
	}
	return nil
}

// namesOf leaves out any name that the user gave to another role.
func (s Source) namesOf(r role) []string {
	if name, given := s.Columns[r.names[0]]; name != "" {
		return []string{name}
	} else if given {
		return nil
	}
	return slices.DeleteFunc(r.names, func(name string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(s.Columns)), func(given string) bool { return table.Key(given) == table.Key(name) })
	})
}

func (s Source) wantedNames() (names []string) {
	for _, role := range new(columns).roles() {
		names = append(names, s.namesOf(role)...)
	}
	return names
}

func (s *Study) findColumns(t *table.Table, source Source) (c columns, err error) {
	for _, role := range c.roles() {
		own := role.names[0]
		if *role.column, err = t.Column(source.namesOf(role)...); err != nil {
			return c, err
		}
		switch given, found := source.Columns[own], *role.column; {
		case found == nil && given != "":
			return c, fmt.Errorf("%s has no column %q: %s", t.Name, given, tomlfile.Suggest(given, t.Header))
		case found != nil && given == "" && !strings.HasPrefix(table.Key(found.Name), table.Key(own)):
			s.note("Column %q is read as %s.", found.Name, own)
		}
	}
	lacks := func(name, otherwise string) error {
		return fmt.Errorf("%s has no column %q: name it with --column %s=NAME%s. Its columns are %.300s",
			t.Name, name, name, otherwise, strings.Join(t.Header, ", "))
	}
	_, blockless := source.Columns["block"]
	switch {
	case c.target == nil:
		return c, lacks("target", "")
	case c.block == nil && !blockless:
		return c, lacks("block", ", or give --column block= if there were no blocks")
	case c.hit == nil && source.HitRadius == 0:
		return c, lacks("hit", ", or score touches with --hit-radius")
	}
	return c, c.checkCoordinates(t.Name, source)
}

func (c columns) checkCoordinates(name string, source Source) error {
	switch {
	case c.targetX == nil && c.targetY != nil, c.targetX != nil && c.targetY == nil:
		return fmt.Errorf("%s has %q but not the other coordinate: name both with --column target_x=NAME --column target_y=NAME",
			name, cmp.Or(c.targetX, c.targetY).Name)
	case source.HitRadius > 0 && !c.hasTouches():
		return fmt.Errorf("--hit-radius needs the columns target_x, target_y, touch_x and touch_y, which %s lacks: name them with --column", name)
	case c.targetX == nil && source.Radius > 0:
		return fmt.Errorf("--radius needs the columns target_x and target_y, which %s lacks: name them with --column", name)
	case c.targetX != nil && source.Step > 0 && !source.ownArc:
		return fmt.Errorf("%s has the targets' coordinates: leave out --step, or set them aside with --column target_x= --column target_y=", name)
	}
	if c.hasTouches() && c.unit() != unitOf(c.touchX) && c.unit() != "" && unitOf(c.touchX) != "" {
		return fmt.Errorf("%s has %q and %q in different units: convert one, or give --column touch_x=", name, c.targetX.Name, c.touchX.Name)
	}
	return nil
}

func (c columns) hasTouches() bool { return c.targetX != nil && c.touchX != nil && c.touchY != nil }

func (c columns) unit() string { return unitOf(c.targetX) }

func unitOf(coordinate *table.Column) string {
	for _, unit := range []string{"cm", "mm", "px", "deg"} {
		if strings.HasSuffix(table.Key(coordinate.Name), unit) {
			return unit
		}
	}
	return ""
}
