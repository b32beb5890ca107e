package sessions

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
)

// mostGapsTold bounds the account of a badly damaged journal.
const mostGapsTold = 10

// Gap is a stretch of the journal, in bytes, whose records are lost. Its occasion is the last before it, and has no
// sitting if none had begun.
type Gap struct {
	Occasion
	From, To int64
}

// sound returns where the first gap begins, or else where the last whole record ends.
func (r *Record) sound() int64 {
	if len(r.Gaps) > 0 {
		return r.Gaps[0].From
	}
	return r.whole
}

// hasLoss reports whether anything that had been saved is gone from the journal.
func (r *Record) hasLoss() bool { return len(r.Gaps) > 0 || r.lostTrials > 0 }

// trialsPastGap counts the trials that no replay can reach.
func (r *Record) trialsPastGap() int {
	if len(r.Gaps) == 0 {
		return 0
	}
	return len(r.Trials) - r.Gaps[0].Trials
}

// canGoOn reports whether the task can be brought to where the last trial that was saved left it. One in the very last
// record may not have been: a power cut while it is synced can spare it, and take what came before.
func (r *Record) canGoOn() bool {
	return len(r.Gaps) == 0 || !r.headless && !r.Complete() && r.trialsPastGap() <= r.trialsInLastRecord
}

// findWholeTables lists those that are as the last sitting left them, and so have what the journal has lost.
func (r *Record) findWholeTables() (names []string) {
	if !r.summary.hasEnded() || r.summary.JournalBytes < r.whole {
		return nil
	}
	recorded := map[string]string{TrialsFile: r.summary.TrialsChecksum}
	maps.Copy(recorded, r.summary.Tables)
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if found, err := disk.FileChecksum(filepath.Join(r.Dir, filepath.Base(name))); err == nil && found != "" && found == recorded[name] {
			names = append(names, name)
		}
	}
	return names
}

// Damage says what is wrong with the journal and what to do, a sentence for each fault. It is empty for a sound one.
func (r *Record) Damage() (faults []string) {
	for _, gap := range r.Gaps[:min(len(r.Gaps), mostGapsTold)] {
		faults = append(faults, r.describe(gap))
	}
	if more := len(r.Gaps) - mostGapsTold; more > 0 {
		faults = append(faults, fmt.Sprintf("the journal is damaged in %d more places", more))
	}
	if len(r.Gaps) == 0 && r.lostTrials > 0 {
		faults = append(faults, fmt.Sprintf("the journal is damaged or cut short at byte %d, after %d trials, and %s has %d more", r.whole, len(r.Trials), TrialsFile, r.lostTrials))
	}
	if len(faults) > 0 {
		faults[len(faults)-1] += r.gapRemedy()
	}
	if len(r.wholeTables) > 0 {
		faults = append(faults, fmt.Sprintf("all %d trials are still in %s, which the checksums in %s prove to be unchanged: keep those files",
			r.summary.Trials, strings.Join(r.wholeTables, ", "), SummaryFile))
	}
	if len(r.Flips) > 0 {
		faults = append(faults, fmt.Sprintf("the journal is damaged by %s, which its checksums located, so that nothing is lost: check the disk, and mend it with `handeye repair %s`",
			r.describeFlips(), Quote(r.Dir)))
	}
	return faults
}

func (r *Record) describe(gap Gap) string {
	switch {
	case gap.To > r.whole:
		return fmt.Sprintf("the journal is damaged or cut short at byte %d, after %d trials, and had more", gap.From, gap.Trials)
	case gap.From == gap.To:
		return fmt.Sprintf("the journal is damaged after %d trials: records are missing or out of order at byte %d", gap.Trials, gap.From)
	}
	return fmt.Sprintf("the journal is damaged from byte %d to %d, after %d trials", gap.From, gap.To, gap.Trials)
}

func (r *Record) gapRemedy() string {
	if r.canGoOn() {
		return "; restore it from a copy, or resume to run any lost trials again"
	}
	if past := r.trialsPastGap(); past > 0 {
		return fmt.Sprintf("; the %d whole trials after the damage are recovered, but cannot be proved from their events: restore it from a copy if you have one", past)
	}
	return "; restore it from a copy if you have one"
}

func (r *Record) describeFlips() string {
	if len(r.Flips) == 1 {
		return fmt.Sprintf("a flipped bit in byte %d", r.Flips[0].Offset)
	}
	return fmt.Sprintf("%d flipped bits, from byte %d on", len(r.Flips), r.Flips[0].Offset)
}
