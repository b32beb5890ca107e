package sessions

import (
	"encoding/json"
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
	// Tables has the SHA-256 of each of the task's further tables, once a sitting has ended.
	Tables   map[string]string `json:"tables,omitempty"`
	Session  journal.Session   `json:"session"`
	Sittings []*Sitting        `json:"sittings"`
}

func (r *Record) writeSummary(results string, tables map[string]string) error {
	s := summary{
		Format: journal.Version, Program: Version(), Participant: r.Header.Plan.Participant, Seed: r.Header.Plan.Seed, IsSimulated: r.Header.Simulated != nil,
		Complete: r.Complete(), Trials: len(r.Trials), Results: results, JournalBytes: r.whole, Session: r.Header, Sittings: r.Sittings, Tables: tables,
	}
	s.Session.Files, s.Session.Columns = nil, r.Columns
	return disk.Replace(filepath.Join(r.Dir, SummaryFile), func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(s)
	})
}

// isFalseStart reports whether the session was stopped before its first trial, as one under a mistyped code is.
func (s *summary) isFalseStart() bool {
	last := len(s.Sittings) - 1
	return s.Trials == 0 && last >= 0 && s.Sittings[last] != nil && s.Sittings[last].Ending != nil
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
