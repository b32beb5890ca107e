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

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/sync/errgroup"

	"handeye/sessions"
	"handeye/sessions/journal"
)

// eachSession is for formats in which no two sessions share a file.
func (j *job) eachSession(ctx context.Context, write func(context.Context, *sessions.Review) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range j.sessions {
		workers.Go(func() error { return write(ctx, s) })
	}
	return workers.Wait()
}

func (j *job) writeDumps(ctx context.Context) error {
	return j.eachSession(ctx, func(ctx context.Context, s *sessions.Review) error {
		scan, err := sessions.OpenScan(s.Dir)
		if err != nil {
			return err
		}
		defer scan.Close()
		return j.out.write(s.Title()+".jsonl", func(out *file) error { return dump(ctx, out, scan) })
	})
}

// dump writes a line for each record, or for each step of one that holds steps. It goes on past damage.
func dump(ctx context.Context, out io.Writer, scan *sessions.Scan) error {
	header, err := journal.Encode(&scan.Header)
	if err != nil {
		return err
	}
	d := &dumper{out: out, simulated: scan.Header.Simulated != nil}
	for err = d.lines("session", 0, 0, header); err == nil && ctx.Err() == nil; {
		_, end := scan.Reader.Whole()
		switch record, failure := scan.Next(); {
		case errors.Is(failure, io.EOF):
			info, err := os.Stat(filepath.Join(scan.Dir, sessions.JournalFile))
			if err != nil {
				return err
			}
			return d.faults(scan, end, info.Size())
		case failure != nil:
			return failure
		default:
			records, _ := scan.Reader.Whole()
			err = cmp.Or(d.faults(scan, end, record.Offset), d.record(record, records-1))
		}
	}
	return cmp.Or(err, context.Cause(ctx))
}

type dumper struct {
	out       io.Writer
	simulated bool
	payload   cbor.RawMessage
	line      []byte
	// gaps and flips count those that have their lines.
	gaps, flips int
}

// faults accounts for the bytes between two whole records, and for what was mended.
func (d *dumper) faults(scan *sessions.Scan, from, to int64) (err error) {
	if from < to && d.gaps == len(scan.Gaps) {
		err = d.stretch("torn", from, to)
	}
	for ; d.gaps < len(scan.Gaps); d.gaps++ {
		err = cmp.Or(err, d.stretch("damage", scan.Gaps[d.gaps].From, scan.Gaps[d.gaps].To))
	}
	for ; d.flips < len(scan.Flips); d.flips++ {
		err = cmp.Or(err, d.stretch("mended", scan.Flips[d.flips].Offset, scan.Flips[d.flips].Offset+1))
	}
	return err
}

func (d *dumper) stretch(kind string, from, to int64) error {
	_, err := fmt.Fprintf(d.out, `{"kind":%q,"simulated":%t,"from":%d,"to":%d}`+"\n", kind, d.simulated, from, to)
	return err
}

func (d *dumper) record(record journal.Record, number uint32) error {
	if err := record.Decode(&d.payload); err != nil {
		return err
	}
	switch record.Kind {
	case journal.KindSitting:
		return d.lines("sitting", number, int64(record.Time), d.payload)
	case journal.KindEnding:
		return d.lines("ending", number, int64(record.Time), d.payload)
	}
	return d.lines("step", number, int64(record.Time), journal.Items(d.payload))
}

func (d *dumper) lines(kind string, number uint32, time int64, values []byte) (err error) {
	d.line = fmt.Appendf(d.line[:0], `{"kind":%q,"simulated":%t,"record":%d,"time":%d,"value":`, kind, d.simulated, number, time)
	for start := len(d.line); len(values) > 0 && err == nil; {
		if d.line, values, err = journal.AppendJSON(d.line[:start], values); err == nil {
			d.line = append(d.line, "}\n"...)
			_, err = d.out.Write(d.line)
		}
	}
	return err
}
