// Package analysis turns pointing trials into the tables and figures of Ma-Wyatt and Navarro's paper. Load reads a
// study or a table, Analyse fits each person, and the results can be written as text, JSON, tidy CSV or figures.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/model/belief"
	"handeye/units"
)

// Source says how to read a table of trials. A study's sessions describe themselves, and take only Alpha.
type Source struct {
	// Columns maps a role, such as "hit", to the name of its column. An empty name means that there is none.
	Columns map[string]string
	Sheet   string
	// Targets names the targets in order along the arc. With none, they are the numbers that occur.
	Targets []string
	// Step is the angle between neighbours, for a table with no coordinates. 0 means the paper's.
	Step units.Degrees
	// Radius is the unit of distance, in the units of the table's coordinates. 0 means the radius of the targets' arc.
	Radius float64
	// HitRadius, unless 0, scores a touch within this distance of its target as a hit.
	HitRadius float64
	// Alpha is the prior weight on each target. Nil means the protocol's, or else the paper's.
	Alpha *float64
	// ShortBlocks accepts a few trials as a block among long ones, which are otherwise taken for a mistyped cell.
	ShortBlocks bool

	// ownArc is set for a session, whose coordinates are known to lie on the arc that Targets and Step describe.
	ownArc bool
	// historyLost marks a session's rows whose block has lost an earlier trial.
	historyLost []bool
}

// Study is the people to be fitted.
type Study struct {
	People []*Person
	// Notes says what was assumed in reading them.
	Notes []string

	noted map[string]bool
}

// Person is one participant's trials. Real and simulated trials never share a Person.
type Person struct {
	Name      string
	Simulated bool
	belief.Data
	// ConditionNames, TargetNames and BlockNames name the indices of Data.
	ConditionNames, TargetNames []string
	BlockNames                  []BlockName
	// LeftOut counts the trials that are not in the likelihood, by reason.
	LeftOut map[string]int
	// Overrides names the checks that the rig had failed when some of the trials were collected.
	Overrides []string
	// Damaged means that a journal has lost records, and so perhaps trials.
	Damaged bool
	// Radius is one arc radius in the units of the coordinates, which Unit names if it is known.
	Radius float64
	Unit   string
}

// BlockName is how a block was called.
type BlockName struct{ Session, Block string }

func newStudy() *Study { return &Study{noted: map[string]bool{}} }

// Load reads a study's folder, a session's folder, or a table.
func Load(ctx context.Context, path string, source Source) (*Study, error) {
	if err := source.check(); err != nil {
		return nil, err
	}
	study := newStudy()
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%w: name a study's folder, or a CSV or xlsx file", err)
	}
	if info.IsDir() {
		err = study.addSessions(ctx, path, source)
	} else {
		err = study.addFile(path, source)
	}
	if err != nil {
		return nil, err
	}
	if len(study.People) == 0 {
		return nil, errors.Join(fmt.Errorf("%s has no trial that can be fitted", path), notesAsError(study.Notes))
	}
	simulated := func(p *Person) bool { return p.Simulated }
	if slices.ContainsFunc(study.People, simulated) && slices.ContainsFunc(study.People, func(p *Person) bool { return !p.Simulated }) {
		study.note("Both real and simulated participants are here. Each is fitted apart, and the simulated ones are marked.")
	}
	return study, nil
}

func notesAsError(notes []string) (err error) {
	for _, note := range notes {
		err = errors.Join(err, errors.New(note))
	}
	return err
}

func (s *Study) addFile(path string, source Source) error {
	t, err := table.Read(path, table.Options{Wanted: source.wantedNames(), Sheet: source.Sheet})
	if err != nil {
		return err
	}
	people, err := s.readPeople(t, source)
	for _, person := range people {
		s.add(person)
	}
	return err
}

func (s *Study) add(person *Person) {
	if len(person.Blocks) == 0 {
		s.note("%s is left out, having no trial that counts (%s).", person.Title(), describeLeftOut(person.LeftOut))
	} else {
		s.People = append(s.People, person)
	}
}

func (s *Study) readPeople(t *table.Table, source Source) (people []*Person, err error) {
	r, err := s.readRows(t, source)
	if err != nil {
		return nil, err
	}
	order, err := r.targetOrder()
	if err != nil {
		return nil, err
	}
	everyones := meanPlaces(r.rows, len(r.target.names))
	var blocksByPerson [][][]*row
	for _, rows := range r.byPerson() {
		person := &Person{Name: r.participant.names[rows[0].participant], Simulated: rows[0].simulated, LeftOut: map[string]int{}}
		person.Alpha = *cmp.Or(source.Alpha, new(float64(belief.Alpha)))
		blocks, err := r.blocks(rows)
		if err != nil {
			return nil, err
		}
		if err := r.place(person, rows, order, everyones); err != nil {
			return nil, err
		}
		r.fill(person, blocks, order)
		people, blocksByPerson = append(people, person), append(blocksByPerson, blocks)
	}
	return people, r.checkStrays(blocksByPerson)
}

func (s *Study) note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !s.noted[note] {
		s.Notes, s.noted[note] = append(s.Notes, note), true
	}
}

// Title is the name, marked if the person is simulated.
func (p *Person) Title() string {
	if p.Simulated {
		return p.Name + " (simulated)"
	}
	return p.Name
}

func (s Source) check() error {
	const huge = 1e12
	switch {
	case s.Alpha != nil && !(*s.Alpha >= 1e-6 && *s.Alpha <= 1000):
		return fmt.Errorf("--alpha is %v: give 0.000001 to 1000", *s.Alpha)
	case s.Step != 0 && !(s.Step >= 1 && s.Step <= 180):
		return fmt.Errorf("--step is %v: give 1 to 180 degrees", s.Step)
	case !(s.Radius >= 0 && s.Radius < huge && s.HitRadius >= 0 && s.HitRadius < huge):
		return errors.New("--radius and --hit-radius are distances: give a number above 0")
	case len(s.Targets) > belief.MaxTargets:
		return fmt.Errorf("--targets lists %d: the model takes up to %d", len(s.Targets), belief.MaxTargets)
	case len(groupBy(s.Targets, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) })) < len(s.Targets):
		return errors.New("--targets lists a target twice: give each once")
	}
	return s.checkRoles()
}
