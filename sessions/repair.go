package sessions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

// RecoveredFile gets every whole trial of a journal that cannot be mended.
const RecoveredFile = "recovered.csv"

// Repair mends a session as far as that can be done exactly, and writes its other files afresh. It runs no trial.
func (l *Lab) Repair(ctx context.Context, dir string) error {
	s, err := open(ctx, dir, nil, l.Messages, l.Tasks...)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.noticeLostTrials(); err != nil {
		return err
	}
	// The other files are then the only trace of what was lost, and stay as they are.
	if s.hasLoss() {
		path := filepath.Join(dir, RecoveredFile)
		if err := disk.WriteFile(path, s.trialsCSV()); err != nil {
			return err
		}
		fmt.Fprintf(l.Results, "The journal's %d whole trials are in %s. %s is left as it was, and may have more.\n", len(s.Trials), path, TrialsFile)
		return s.damageError()
	}
	if err := s.writeDerivedFiles(l.Messages); err != nil {
		return err
	}
	s.report(l.Report, l.Messages)
	fmt.Fprintf(l.Results, "%s is whole, and its tables are up to date. Trials: %d.\n", dir, len(s.Trials))
	return nil
}

func (r *Record) damageError() error {
	return fmt.Errorf("%s: %s", r.Dir, strings.Join(r.Damage(), "\n"))
}

// mendFlips puts each flipped bit back.
func (s *Session) mendFlips(messages io.Writer) error {
	if len(s.Flips) == 0 {
		return nil
	}
	kept, err := changeJournal(s.Dir, func(file *os.File) error {
		for _, flip := range s.Flips {
			var b [1]byte
			if _, err := file.ReadAt(b[:], flip.Offset); err != nil {
				return err
			}
			if _, err := file.WriteAt([]byte{b[0] ^ flip.Mask}, flip.Offset); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		fmt.Fprintf(messages, "The journal had %s, and is mended. Check the disk. The damaged one is kept as %s.\n", s.describeFlips(), kept)
		s.Flips = nil
	}
	return err
}

// changeJournal copies the journal first, and returns the copy's name.
func changeJournal(dir string, change func(*os.File) error) (kept string, err error) {
	path := filepath.Join(dir, JournalFile)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		kept = keptName(path)
		err = disk.Replace(kept, func(out io.Writer) error {
			_, err := io.Copy(out, file)
			return err
		})
		if err == nil {
			err = change(file)
		}
		err = cmp.Or(err, file.Sync(), file.Close())
	}
	if err != nil {
		return "", fmt.Errorf("the journal cannot be mended: %w; copy the session to a sound disk with room to spare, and try there", err)
	}
	return kept, nil
}

// noticeLostTrials counts the trials that only trials.csv still has.
func (r *Record) noticeLostTrials() error {
	if r.Complete() {
		return nil
	}
	have, err := readTrials(r.Dir)
	r.lostTrials = r.trialsBeyond(have)
	return err
}

// acceptLoss readies a session for another sitting, if no saved trial lies beyond any damage. A power cut can leave such
// an end, and so can a copy that was broken off.
func (s *Session) acceptLoss(messages io.Writer) error {
	if err := s.noticeLostTrials(); err != nil || !s.hasLoss() {
		return err
	}
	if s.Complete() {
		return fmt.Errorf("%w\nIt is complete, so there is nothing to resume", s.damageError())
	} else if !s.canGoOn() {
		return fmt.Errorf("%w\nIt cannot go on. `handeye repair %s` writes out the trials that it has; run --new-session for the rest", s.damageError(), Quote(s.Dir))
	}
	clear(s.checksums) // so that tables with the lost trials in them are put aside, and not written over
	if sound := s.sound(); sound < s.whole {
		kept, err := changeJournal(s.Dir, func(file *os.File) error { return file.Truncate(sound) })
		if err != nil {
			return err
		}
		shorter, err := Read(s.Dir)
		if err != nil {
			return err
		}
		// The task holds on to nothing of the records that were dropped, as it was never fed them.
		s.lostBytes, s.Record = s.whole-sound, *shorter
		fmt.Fprintf(messages, "The journal's end was damaged after %d trials, and is taken off. All of it is kept as %s.\n", len(s.Trials), kept)
		if err := s.noticeLostTrials(); err != nil {
			return err
		}
	}
	if len(s.Gaps) > 0 {
		s.lostBytes, s.Gaps, s.wholeTables = max(s.lostBytes, s.Gaps[0].To-s.Gaps[0].From), nil, nil
	}
	fmt.Fprintf(messages, "WARNING: %s. If you have a whole copy, stop and use that. Otherwise the lost trials are run again, and the journal says so.\n",
		describeLoss(&journal.Sitting{LostBytes: s.lostBytes, LostTrials: s.lostTrials}))
	return nil
}

func describeLoss(sitting *journal.Sitting) string {
	amounts := []string{fmt.Sprintf("%d trials", sitting.LostTrials), fmt.Sprintf("%d bytes", sitting.LostBytes)}
	amounts = slices.DeleteFunc(amounts, func(amount string) bool { return amount[0] == '0' })
	return "the journal had lost " + strings.Join(amounts, " and ") + " that had been saved"
}
