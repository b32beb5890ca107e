package pointing

import (
	"fmt"
	"math"

	"handeye/internal/table"
	"handeye/protocol"
)

// ReadFiles implements protocol.FileUser. It reads the sequential condition's targets, if a file gives them.
func (s *Settings) ReadFiles(read func(name string) ([]byte, error)) error {
	name := s.Design.SequenceFile
	if name == "" {
		return nil
	}
	content, err := read(name)
	if err != nil {
		return err
	}
	rows, err := table.Parse(name, content, table.Options{Wanted: []string{"target"}, MaxCells: protocol.MaxTrials})
	if err != nil {
		return err
	}
	column, err := rows.Column("target")
	switch d := s.Design; {
	case err != nil:
		return err
	case column == nil:
		return fmt.Errorf("%s has no column called target: put that word above the targets' numbers", name)
	case rows.Rows() != d.Blocks*d.TrialsPerBlock:
		return fmt.Errorf("%s has %d targets, but a condition has %d blocks of %d: set design.blocks and design.trials_per_block to match it",
			name, rows.Rows(), d.Blocks, d.TrialsPerBlock)
	}
	s.given = make([]int, rows.Rows())
	for row := range s.given {
		target, err := column.Number(row)
		if err != nil || target != math.Round(target) || target < 1 || target > float64(s.Layout.Targets) {
			return column.Errorf(row, "%.40q is not a target: number them from 1 to %d, from the left", column.Cell(row), s.Layout.Targets)
		}
		s.given[row] = int(target) - 1
	}
	return nil
}

// GivenTargets returns those of design.sequence_file, from 0, or nil if there is none.
func (s *Settings) GivenTargets() []int { return s.given }
