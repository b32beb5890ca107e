package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"handeye/sessions"
	"handeye/sessions/journal"
)

// pageBytes of the journal make a page, which is enough to be worth handing to another core.
const pageBytes = 64 << 10

// page is a run of lines. Its text is ready when done is closed.
type page struct {
	entries []dumpEntry
	text    *[]byte
	done    chan struct{}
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
	seekers, texts := sync.Pool{New: func() any { return scan.Reader.Seeker() }}, sync.Pool{New: func() any { return new([]byte) }}
	pages := make(chan *page, runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(pages)
		return (&pager{scan: scan}).each(func(entries []dumpEntry) error {
			p := &page{entries, texts.Get().(*[]byte), make(chan struct{})}
			select {
			case pages <- p:
				group.Go(func() error { return p.fill(&seekers) })
			case <-ctx.Done():
			}
			return context.Cause(ctx)
		})
	})
	group.Go(func() error {
		for p := range pages {
			<-p.done
			if _, err := out.Write(*p.text); err != nil {
				return err
			}
			texts.Put(p.text)
		}
		return nil
	})
	return group.Wait()
}

func (p *page) fill(seekers *sync.Pool) (err error) {
	defer close(p.done)
	seeker, text := seekers.Get().(*journal.Seeker), (*p.text)[:0]
	defer seekers.Put(seeker)
	for _, e := range p.entries {
		if e.offset == 0 {
			text = append(text, e.start...)
		} else if err == nil {
			err = seeker.EachJSON(e.offset, func(value []byte) { text = append(append(append(text, e.start...), value...), "}\n"...) })
		}
	}
	*p.text = text
	return err
}

// pager divides a journal into pages.
type pager struct {
	scan    *sessions.Scan
	entries []dumpEntry
	// gaps and flips count those that have their lines.
	gaps, flips int
}

func (p *pager) each(send func([]dumpEntry) error) error {
	header, err := journal.Encode(&p.scan.Header)
	if err == nil {
		header, _, err = journal.AppendJSON(nil, header)
	}
	p.add(0, "session", `"record":0,"time":0,"value":%s}`+"\n", header)
	for begun := int64(0); err == nil; {
		_, end := p.scan.Reader.Whole()
		var record journal.Record
		if record, err = p.scan.Next(); errors.Is(err, io.EOF) {
			info, err := os.Stat(filepath.Join(p.scan.Dir, sessions.JournalFile))
			if err != nil {
				return err
			}
			p.addFaults(end, info.Size())
			return send(p.entries)
		} else if err != nil {
			return err
		}
		p.addFaults(end, record.Offset)
		records, _ := p.scan.Reader.Whole()
		kind := cmp.Or(map[journal.Kind]string{journal.KindSitting: "sitting", journal.KindEnding: "ending"}[record.Kind], "step")
		if p.add(record.Offset, kind, `"record":%d,"time":%d,"value":`, records-1, int64(record.Time)); record.Offset > begun+pageBytes {
			begun, err, p.entries = record.Offset, send(p.entries), nil
		}
	}
	return err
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
