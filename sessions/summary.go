package sessions

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"reflect"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

// summary is session.json: the journal's facts, for people and scripts.
type summary struct {
	Format int `json:"format"`
	// Program wrote this file, and so worded Results.
	Program     string `json:"program"`
	Participant string `json:"participant"`
	Seed        uint64 `json:"seed"`
	IsSimulated bool   `json:"simulated"`
	Complete    bool   `json:"complete"`
	Trials      int    `json:"trials"`
	Results     string `json:"results,omitempty"`
	// JournalBytes were safely on disk when this was written, so a journal with fewer has lost some.
	JournalBytes int64 `json:"journal_bytes"`
	// TrialsChecksum is the SHA-256 of trials.csv with so many Trials. It vouches for that file if the journal is damaged.
	TrialsChecksum string `json:"trials_sha256,omitempty"`
	// Tables has the SHA-256 of each of the task's further tables, as it was last written.
	Tables   map[string]string `json:"tables,omitempty"`
	Session  journal.Session   `json:"session"`
	Sittings []*Sitting        `json:"sittings"`
}

func (s *Session) writeSummary() error {
	facts := summary{
		Format: journal.Version, Program: Version(), Participant: s.Header.Plan.Participant, Seed: s.Header.Plan.Seed, IsSimulated: s.Header.Simulated != nil,
		Complete: s.Complete(), Trials: len(s.Trials), Results: s.results(), JournalBytes: s.whole, Session: s.Header, Sittings: s.Sittings, Tables: s.checksums,
	}
	facts.TrialsChecksum = fmt.Sprintf("%x", sha256.Sum256(s.trialsCSV()))
	facts.Session.Files, facts.Session.Columns = nil, s.Columns
	return disk.Replace(filepath.Join(s.Dir, SummaryFile), func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(facts)
	})
}

// isFalseStart reports whether the session was stopped before its first trial, as one under a mistyped code is.
func (s *summary) isFalseStart() bool { return s.Trials == 0 && s.hasEnded() }

// hasEnded reports whether it was written at the end of a sitting, and so after every table.
func (s *summary) hasEnded() bool {
	last := len(s.Sittings) - 1
	return last >= 0 && s.Sittings[last] != nil && s.Sittings[last].Ending != nil
}

// agreesWith reports whether the facts that a summary states are the journal's. One from earlier in the session
// lacks only later trials, sittings and endings.
func (s *summary) agreesWith(r *Record, results string) bool {
	if s.JournalBytes > r.whole || s.Trials > len(r.Trials) || len(s.Sittings) > len(r.Sittings) || s.Complete && !r.Complete() ||
		s.Participant != r.Header.Plan.Participant || s.Seed != r.Header.Plan.Seed || s.IsSimulated != (r.Header.Simulated != nil) {
		return false
	}
	stated, header := s.Session, r.Header
	if stated.Columns, header.Files = stated.Columns[:min(len(stated.Columns), len(header.Columns))], nil; !sameJSON(stated, header) {
		return false
	}
	for i, sitting := range s.Sittings {
		if sitting == nil || !sameJSON(sitting.Sitting, r.Sittings[i].Sitting) || sitting.Ending != nil && !sameJSON(sitting.Ending, r.Sittings[i].Ending) {
			return false
		}
	}
	// Only a sitting that has not said how it ended can have gone on since.
	if last := len(s.Sittings) - 1; s.JournalBytes < r.whole && (last < len(r.Sittings)-1 || last < 0 || s.Sittings[last].Ending == nil) {
		return true
	}
	return s.JournalBytes == r.whole && s.Complete == r.Complete() && s.Trials == len(r.Trials) && (s.Results == results || s.Program != Version())
}

// sameJSON compares two values as session.json would give them back.
func sameJSON(a, b any) bool {
	var plain [2]any
	for i, value := range []any{a, b} {
		if text, err := json.Marshal(value); err != nil || json.Unmarshal(text, &plain[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(plain[0], plain[1])
}

func readSummary(dir string) (s summary, err error) {
	text, err := disk.ReadFile(filepath.Join(dir, SummaryFile), journal.MaxRecord)
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	return s, err
}
