package sessions

import (
	"encoding/json"
	"io"
	"path/filepath"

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
	JournalBytes int64           `json:"journal_bytes"`
	Session      journal.Session `json:"session"`
	Sittings     []*Sitting      `json:"sittings"`
}

func (r *Record) writeSummary(results string) error {
	s := summary{
		Format: journal.Version, Program: Version(), Participant: r.Header.Plan.Participant, Seed: r.Header.Plan.Seed, IsSimulated: r.Header.Simulated != nil,
		Complete: r.Complete(), Trials: len(r.Trials), Results: results, JournalBytes: r.whole, Session: r.Header, Sittings: r.Sittings,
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
// lacks only later trials.
func (s *summary) agreesWith(r *Record, results string) bool {
	plan := r.Header.Plan
	if s.Participant != plan.Participant || s.Seed != plan.Seed || s.Session.Plan != plan || s.IsSimulated != (r.Header.Simulated != nil) {
		return false
	}
	return s.JournalBytes < r.whole || s.Complete == r.Complete() && s.Trials == len(r.Trials) && (s.Results == results || s.Program != Version())
}

func readSummary(dir string) (s summary, err error) {
	text, err := disk.ReadFile(filepath.Join(dir, SummaryFile), journal.MaxRecord)
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	return s, err
}
