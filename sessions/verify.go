package sessions

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"handeye/protocol/catalog"
)

// Verify feeds a session's journal through its task again, and fails on any difference or damage. It changes
// nothing. It returns what was proved.
func Verify(dir string, own ...catalog.Entry) (string, error) {
	// These two are written after the journal, so reading them first is safe even while the session runs.
	summary, summaryErr := readSummary(dir)
	trials, trialsErr := os.ReadFile(filepath.Join(dir, TrialsFile))
	s, err := replay(dir, nil, own...)
	if err != nil {
		return "", err
	}
	remedy := fmt.Sprintf("`handeye resume %s` writes it afresh from the journal", Quote(dir))
	last, want := s.lastSitting(), s.trialsCSV()
	closed := last != nil && last.Ending != nil
	switch {
	case summaryErr != nil && !errors.Is(summaryErr, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %s cannot be read (%w): %s", dir, SummaryFile, summaryErr, remedy)
	case trialsErr != nil && !errors.Is(trialsErr, fs.ErrNotExist):
		return "", trialsErr
	case s.whole < summary.JournalBytes || len(trials) > len(want) && bytes.HasPrefix(trials, want) && !s.Complete():
		return "", fmt.Errorf("%s: the journal is damaged or cut short at byte %d, after %d trials, and had more: restore it from a copy, or resume to run the lost trials again",
			dir, s.whole, len(s.Trials))
	case summaryErr == nil && !summary.agreesWith(&s.Record, s.results()):
		return "", fmt.Errorf("%s: %s differs from the journal: %s", dir, SummaryFile, remedy)
	case s.Complete() && s.size > s.whole:
		return "", fmt.Errorf("%s: the journal is damaged: %d stray bytes follow its end", dir, s.size-s.whole)
	case !bytes.HasPrefix(want, trials) || trialsErr == nil && closed && len(trials) < len(want):
		return "", fmt.Errorf("%s: %s differs from the journal at line %d: %s", dir, TrialsFile, firstDifferentLine(trials, want), remedy)
	}

	report := fmt.Sprintf("Verified %s: every result follows from the journalled events. Trials: %d; sittings: %d.\n", dir, len(s.Trials), len(s.Sittings))
	if s.Header.Simulated != nil {
		report += "The session is SIMULATED.\n"
	}
	if !s.Complete() {
		report += "The session is unfinished.\n"
	}
	for _, sitting := range s.Sittings {
		if sitting.LostBytes > 0 {
			report += fmt.Sprintf("WARNING: before sitting %d, %d bytes that had been saved were missing. Any trials in them were run again.\n", sitting.Number, sitting.LostBytes)
		}
	}
	if s.size > s.whole {
		report += fmt.Sprintf("The last %d bytes are a torn record, as a crash leaves, and are not used.\n", s.size-s.whole)
	}
	if len(trials) < len(want) {
		report += fmt.Sprintf("%s is missing or behind: %s.\n", TrialsFile, remedy)
	}
	return report, nil
}

func firstDifferentLine(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}
