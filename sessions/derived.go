package sessions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode"

	"handeye/internal/disk"
	"handeye/protocol"
)

// maxTrialsBytes is the size of about a million pointing trials.
const maxTrialsBytes = 512 << 20

// readTrials returns trials.csv as it is, or nil if there is none.
func readTrials(dir string) ([]byte, error) {
	text, err := disk.ReadFile(filepath.Join(dir, TrialsFile), maxTrialsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: move it out of the folder, and `handeye repair %s` writes it afresh", err, Quote(dir))
	}
	return text, nil
}

// trialsBeyond counts the rows that a trials.csv has more than the journal of an unfinished session, even if a
// spreadsheet has saved it. No crash leaves any, as each trial reaches the journal first.
func (r *Record) trialsBeyond(have []byte) int {
	if r.Complete() {
		return 0
	}
	return max(filledLines(have)-filledLines(r.trialsCSV()), 0)
}

func filledLines(text []byte) (count int) {
	for line := range bytes.Lines(text) {
		if bytes.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			count++
		}
	}
	return count
}

// mendTrials completes a trials.csv that a crash left short. One that says anything else is kept under another name.
func (r *Record) mendTrials(messages io.Writer) error {
	path, want := filepath.Join(r.Dir, TrialsFile), r.trialsCSV()
	have, err := readTrials(r.Dir)
	if err != nil || bytes.Equal(have, want) {
		return err
	}
	if !bytes.HasPrefix(want, have) {
		kept := keptName(path)
		if err := disk.Rename(path, kept); err != nil {
			return err
		}
		fmt.Fprintf(messages, "%s did not match the journal's %d trials. It is kept as %s, and written afresh.\n", TrialsFile, len(r.Trials), kept)
	}
	return disk.WriteFile(path, want)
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

// writeDerivedFiles brings every table into line with the journal, and session.json last.
func (s *Session) writeDerivedFiles(messages io.Writer) error {
	err := s.mendTrials(messages)
	if tabulator, ok := s.task.(protocol.Tabulator); ok {
		for _, derived := range tabulator.Tables() {
			err = errors.Join(err, disk.Replace(filepath.Join(s.Dir, derived.Name+".csv"), func(out io.Writer) error {
				return WriteTable(out, derived, s.Header.Simulated != nil)
			}))
		}
	}
	if err = errors.Join(err, s.writeSummary(s.results())); err != nil {
		return fmt.Errorf("every trial is safe in the journal, but a table was not written: %w\n"+
			"Make room, or close the program that has it open, and then: handeye repair %s", err, Quote(s.Dir))
	}
	return nil
}
