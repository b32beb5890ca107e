package sessions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"unicode"

	"handeye/internal/disk"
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
