package sessions

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
		if err := putAside(path, fmt.Sprintf("did not match the journal's %d trials", len(r.Trials)), messages); err != nil {
			return err
		}
	}
	return disk.WriteFile(path, want)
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

// changedTables lists the task's further tables that no longer have the checksum which a summary gives them.
func changedTables(dir string, s *summary) (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Tables)) {
		path := filepath.Join(dir, filepath.Base(name))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && checksum(path) != s.Tables[name] {
			paths = append(paths, path)
		}
	}
	return paths
}

// checksum is empty for a file that cannot be read.
func checksum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// keepEdits comes before session.json is written, and puts aside every table that someone has changed.
func (r *Record) keepEdits(messages io.Writer) error {
	err := r.mendTrials(messages)
	earlier, _ := readSummary(r.Dir) // without it, no change can be told
	for _, path := range changedTables(r.Dir, &earlier) {
		err = errors.Join(err, putAside(path, "had been changed", messages))
	}
	return err
}

// writeDerivedFiles brings every table into line with the journal, and session.json last.
func (s *Session) writeDerivedFiles(messages io.Writer) error {
	err, checksums := s.keepEdits(messages), map[string]string{}
	if tabulator, ok := s.task.(protocol.Tabulator); ok && err == nil {
		for _, derived := range tabulator.Tables() {
			name, sum := derived.Name+".csv", sha256.New()
			failure := disk.Replace(filepath.Join(s.Dir, name), func(out io.Writer) error {
				return WriteTable(io.MultiWriter(out, sum), derived, s.Header.Simulated != nil)
			})
			if err = errors.Join(err, failure); failure == nil {
				checksums[name] = hex.EncodeToString(sum.Sum(nil))
			}
		}
	}
	if err = errors.Join(err, s.writeSummary(s.results(), checksums)); err != nil {
		return fmt.Errorf("every trial is safe in the journal, but a table was not written: %w\n"+
			"Make room, or close the program that has it open, and then: handeye repair %s", err, Quote(s.Dir))
	}
	return nil
}
