package sessions

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"handeye/internal/ahead"
	"handeye/internal/disk"
	"handeye/protocol/catalog"
)

// VerifyAll verifies a session, or each one in a participant's or a study's folder, and goes on after a failure.
func VerifyAll(ctx context.Context, folder string, results, messages io.Writer, own ...catalog.Entry) error {
	dirs, _ := Find(folder) // verify says what is wrong with a folder that has none
	if len(dirs) == 0 {
		dirs = []string{folder}
	}
	if len(dirs) == 1 {
		proof, err := verify(ctx, dirs[0], own...)
		fmt.Fprint(results, proof)
		return err
	}
	type verdict struct {
		proof string
		err   error
	}
	failed := 0
	err := ahead.Map(ctx, runtime.GOMAXPROCS(0), slices.Values(dirs), func(dir string) (v verdict, stopped error) {
		v.proof, v.err = verify(ctx, dir, own...)
		return v, ctx.Err()
	}, func(v verdict) error {
		if fmt.Fprint(results, v.proof); v.err != nil {
			failed++
			fmt.Fprintln(messages, "FAILED", v.err)
		}
		return nil
	})
	if err != nil {
		return errors.New("stopped before every session was verified")
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d sessions failed", failed, len(dirs))
	}
	fmt.Fprintf(results, "All %d sessions are verified.\n", len(dirs))
	return nil
}

// verify feeds a session's journal through its task again, and fails on any difference or damage. It changes
// nothing. It returns what was proved.
func verify(ctx context.Context, dir string, own ...catalog.Entry) (string, error) {
	if err := checkIsSession(dir); err != nil {
		return "", err
	}
	// These are written after the journal, so reading them first is safe even while the session runs.
	summary, summaryErr := readSummary(dir)
	trials, err := readTrials(dir)
	if err != nil {
		return "", err
	}
	checksums := map[string]string{}
	for name := range summary.Tables {
		if checksums[name], err = disk.FileChecksum(filepath.Join(dir, filepath.Base(name))); err != nil {
			return "", err
		}
	}
	record, err := Read(dir)
	if err != nil {
		return "", err
	}
	s, err := replay(ctx, record, nil, own...)
	if err != nil {
		return "", err
	}
	s.lostTrials = s.trialsBeyond(trials)
	remedy := fmt.Sprintf("`handeye repair %s` writes it afresh from the journal", Quote(dir))
	last, want := s.lastSitting(), s.trialsCSV()
	settled := last != nil && last.Ending != nil && summary.JournalBytes == s.whole
	switch {
	case !s.canGoOn():
		return "", fmt.Errorf("%w\nreport, export, fit and replay use every whole trial, and `handeye repair %s` writes them out", s.damageError(), Quote(dir))
	case s.hasLoss() || len(s.Flips) > 0:
		return "", s.damageError()
	case summaryErr != nil && !errors.Is(summaryErr, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %s cannot be read (%w): %s", dir, SummaryFile, summaryErr, remedy)
	case summaryErr == nil && !summary.agreesWith(&s.Record, s.results()):
		return "", fmt.Errorf("%s: %s differs from the journal: %s", dir, SummaryFile, remedy)
	case s.Complete() && s.size > s.whole:
		return "", fmt.Errorf("%s: the journal is damaged: %d stray bytes follow its end, though no trial is affected: cut the file to %d bytes", dir, s.size-s.whole, s.whole)
	case !bytes.HasPrefix(want, trials) || trials != nil && settled && len(trials) < len(want):
		return "", fmt.Errorf("%s: %s differs from the journal at line %d: %s", dir, TrialsFile, firstDifferentLine(trials, want), remedy)
	}
	report := s.proof()
	if len(trials) < len(want) {
		report += fmt.Sprintf("%s is missing or behind: %s.\n", TrialsFile, remedy)
	}
	for _, table := range s.furtherTables() {
		found, isRecorded := checksums[table.name]
		if !isRecorded {
			if found, err = disk.FileChecksum(table.path); err != nil {
				return "", err
			}
		}
		switch recorded := summary.Tables[table.name]; {
		case found == "" || found == recorded && !settled:
			report += fmt.Sprintf("%s is missing or behind: %s.\n", table.name, remedy)
		case table.isOwn(found, recorded):
		case isRecorded:
			return "", fmt.Errorf("%s has been changed since handeye wrote it: %s", table.path, remedy)
		default: // another processor's last digits may differ, so this is no failure
			report += fmt.Sprintf("WARNING: %s is not proved, as it has no checksum in %s and is not what the journal gives here: %s.\n", table.name, SummaryFile, remedy)
		}
	}
	return report, nil
}

func (r *Record) proof() string {
	report := fmt.Sprintf("Verified %s: every result follows from the journalled events. Trials: %d; sittings: %d.\n", r.Dir, len(r.Trials), len(r.Sittings))
	if r.Header.Simulated != nil {
		report += "The session is SIMULATED.\n"
	}
	if !r.Complete() {
		report += "The session is unfinished.\n"
	}
	for _, sitting := range r.Sittings {
		if sitting.LostBytes > 0 || sitting.LostTrials > 0 {
			report += fmt.Sprintf("WARNING: before sitting %d, %s. Any lost trials were run again.\n", sitting.Number, describeLoss(&sitting.Sitting))
		}
	}
	if r.size > r.whole {
		report += fmt.Sprintf("The last %d bytes are a torn record, as a crash leaves, and are not used.\n", r.size-r.whole)
	}
	for _, rest := range findUnsaved(&r.Header) {
		report += fmt.Sprintf("What the disk would not take is kept in %s: `handeye repair %s` brings it in.\n", rest.folder, Quote(r.Dir))
	}
	return report
}

func firstDifferentLine(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}
