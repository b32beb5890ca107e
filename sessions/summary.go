package sessions

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

// summary is session.json: the journal's facts, for people and scripts.
type summary struct {
	Format      int    `json:"format"`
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
		Format: journal.Version, Participant: r.Header.Plan.Participant, Seed: r.Header.Plan.Seed, IsSimulated: r.Header.Simulated != nil,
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

func readSummary(dir string) (s summary, err error) {
	text, err := os.ReadFile(filepath.Join(dir, SummaryFile))
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	return s, err
}
