package sessions

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"handeye/internal/disk"
	"handeye/protocol"
)

// furtherTable is one that a task derives, beside trials.csv. session.json keeps its checksum from when it is first
// written, so that a change is noticed whatever fails in between.
type furtherTable struct {
	name, path string
	write      func(io.Writer) error
}

func (s *Session) furtherTables() (all []furtherTable) {
	if tabulator, ok := s.task.(protocol.Tabulator); ok {
		for _, derived := range tabulator.Tables() {
			name := derived.Name + ".csv"
			all = append(all, furtherTable{name, filepath.Join(s.Dir, name), func(out io.Writer) error { return WriteTable(out, derived, s.Header.Simulated != nil) }})
		}
	}
	return all
}

// isOwn reports whether a file with some checksum is as handeye wrote it. After a crash, a table can be ahead of the
// checksum that was recorded.
func (t furtherTable) isOwn(found, recorded string) bool {
	if found == recorded {
		return true
	}
	derived, _ := disk.Checksum(t.write) // a hash takes every write
	return found == derived
}

func putAside(path, why string, messages io.Writer) error {
	kept := keptName(path)
	err := disk.Rename(path, kept)
	if err == nil {
		fmt.Fprintf(messages, "%s %s. It is kept as %s, and written afresh.\n", filepath.Base(path), why, kept)
	}
	return err
}

// keptName returns a free name for the old version of a file.
func keptName(path string) string {
	for number := 1; ; number++ {
		kept := fmt.Sprintf("%s.kept-%d", path, number)
		if _, err := os.Lstat(kept); err != nil {
			return kept
		}
	}
}

// keepEdits mends trials.csv, puts aside every table that someone has changed, and notes the checksums of the others.
func (s *Session) keepEdits(messages io.Writer) error {
	if err := s.mendTrials(messages); err != nil {
		return err
	}
	for _, table := range s.furtherTables() {
		switch found, err := disk.FileChecksum(table.path); {
		case err != nil:
			return err
		case found == "":
		case table.isOwn(found, s.checksums[table.name]):
			s.checksums[table.name] = found
		default:
			if err := putAside(table.path, "did not match the journal", messages); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) writeFurtherTables() (err error) {
	for _, table := range s.furtherTables() {
		sum, failure := disk.Checksum(func(hash io.Writer) error {
			return disk.Replace(table.path, func(out io.Writer) error { return table.write(io.MultiWriter(out, hash)) })
		})
		s.checksums[table.name], err = sum, errors.Join(err, failure)
	}
	return err
}

// writeDerivedFiles brings every table into line with the journal. Only then may session.json say that they are.
func (s *Session) writeDerivedFiles(messages io.Writer) error {
	err := s.keepEdits(messages)
	if err == nil {
		err = s.writeFurtherTables()
	}
	if err == nil {
		err = s.writeSummary()
	}
	if err != nil {
		return fmt.Errorf("every trial is safe in the journal, but a table was not written: %w\n"+
			"Make room, or close the program that has it open, and then: handeye repair %s", err, Quote(s.Dir))
	}
	return nil
}
