package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"handeye/internal/ahead"
	"handeye/sessions"
	"handeye/sessions/journal"
)

// pageBytes of the journal make a page, which is enough to be worth handing to another core.
const pageBytes = 64 << 10

// page is a run of lines.
type page struct {
	entries []dumpEntry
	text    []byte
}

// dumpEntry is a whole line, or the start of each line that the record at an offset gives.
type dumpEntry struct {
	start  []byte
	offset int64
}

func (j *job) writeDumps(ctx context.Context) error {
	for _, s := range j.sessions {
		scan, err := sessions.OpenScan(s.Dir)
		if err != nil {
			return err
		}
		err = j.out.write(s.Title()+".jsonl", func(out *file) error { return dump(ctx, out, scan) })
		if scan.Close(); err != nil {
			return err
		}
	}
	return nil
}

// dump writes a line for each record, or for each step of one that holds steps. It goes on past damage.
func dump(ctx context.Context, out io.Writer, scan *sessions.Scan) error {
	seekers := sync.Pool{New: func() any { return scan.Reader.Seeker() }}
	pages := &pager{scan: scan}
	err := ahead.Map(ctx, 2*runtime.GOMAXPROCS(0), pages.each, func(p *page) (*page, error) {
		seeker := seekers.Get().(*journal.Seeker)
		defer seekers.Put(seeker)
		return p, p.fill(seeker)
	}, func(p *page) error {
		_, err := out.Write(p.text)
		pages.spare = p.text[:0]
		return err
	})
	return cmp.Or(err, pages.err)
}

func (p *page) fill(seeker *journal.Seeker) error {
	for _, e := range p.entries {
		if e.offset == 0 {
			p.text = append(p.text, e.start...)
			continue
		}
		record, err := seeker.At(e.offset)
		if err == nil {
			p.text, err = record.AppendJSONLines(p.text, e.start, "}\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pager divides a journal into pages.
type pager struct {
	scan    *sessions.Scan
	entries []dumpEntry
	// spare is room for the next page's text.
	spare []byte
	// gaps and flips count those that have their lines.
	gaps, flips int
	err         error
}

func (p *pager) each(yield func(*page) bool) {
	send := func() bool {
		full := &page{p.entries, p.spare}
		p.entries, p.spare = nil, nil
		return yield(full)
	}
	header, err := journal.Encode(&p.scan.Header)
	if p.err = err; err == nil {
		header, p.err = journal.AppendJSON(nil, header)
	}
	p.add(0, "session", `"record":0,"time":0,"value":%s}`+"\n", header)
	for begun := int64(0); p.err == nil; {
		_, end := p.scan.Reader.Whole()
		record, err := p.scan.Next()
		if errors.Is(err, io.EOF) {
			p.addFaults(end, p.scan.Size())
			send()
			return
		} else if p.err = err; err != nil {
			return
		}
		p.addFaults(end, record.Offset)
		records, _ := p.scan.Reader.Whole()
		kind := cmp.Or(map[journal.Kind]string{journal.KindSitting: "sitting", journal.KindEnding: "ending"}[record.Kind], "step")
		if p.add(record.Offset, kind, `"record":%d,"time":%d,"value":`, records-1, int64(record.Time)); record.Offset > begun+pageBytes {
			if begun = record.Offset; !send() {
				return
			}
		}
	}
}

func (p *pager) add(offset int64, kind, format string, values ...any) {
	start := fmt.Appendf(nil, `{"kind":%q,"simulated":%t,`, kind, p.scan.Header.Simulated != nil)
	p.entries = append(p.entries, dumpEntry{fmt.Appendf(start, format, values...), offset})
}

// addFaults accounts for the bytes between two whole records, and for what was mended.
func (p *pager) addFaults(from, to int64) {
	const stretch = `"from":%d,"to":%d}` + "\n"
	if from < to && p.gaps == len(p.scan.Gaps) {
		p.add(0, "torn", stretch, from, to)
	}
	for _, gap := range p.scan.Gaps[p.gaps:] {
		p.add(0, "damage", stretch, gap.From, gap.To)
	}
	for _, flip := range p.scan.Flips[p.flips:] {
		p.add(0, "mended", stretch, flip.Offset, flip.Offset+1)
	}
	p.gaps, p.flips = len(p.scan.Gaps), len(p.scan.Flips)
}
