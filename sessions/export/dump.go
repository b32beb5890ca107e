package export

import (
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
		source, err := os.Open(filepath.Join(s.Dir, sessions.JournalFile))
		if err != nil {
			return err
		}
		defer func() { _ = source.Close() }()
		info, err := source.Stat()
		if err != nil {
			return err
		}
		return j.out.write(s.Title()+".jsonl", func(out *file) error { return dump(ctx, out, source, info.Size()) })
	})
}

// dump writes a line for each record, or for each step of one that holds steps. It goes on past damage.
func dump(ctx context.Context, out io.Writer, source io.ReaderAt, size int64) error {
	reader, err := journal.Open(source, size)
	if err != nil {
		return err
	}
	header, err := journal.Encode(&reader.Session)
	if err != nil {
		return err
	}
	d := &dumper{out: out, simulated: reader.Session.Simulated != nil}
	for err = d.lines("session", 0, 0, header); err == nil && ctx.Err() == nil; {
		var damage *journal.DamageError
		_, end := reader.Whole()
		switch record, failure := reader.Next(); {
		case errors.As(failure, &damage):
			err = d.gap("damage", damage.From, damage.To)
		case errors.Is(failure, io.EOF):
			if end < size {
				return d.gap("torn", end, size)
			}
			return nil
		case failure != nil:
			return failure
		default:
			if record.Offset > end {
				err = d.gap("torn", end, record.Offset)
			}
			records, _ := reader.Whole()
			err = errors.Join(err, d.record(record, records-1))
		}
	}
	return errors.Join(err, context.Cause(ctx))
}

type dumper struct {
	out       io.Writer
	simulated bool
	payload   cbor.RawMessage
	line      []byte
}

func (d *dumper) gap(kind string, from, to int64) error {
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
	case journal.KindSteps, journal.KindResults:
		return d.lines("step", number, int64(record.Time), journal.Items(d.payload))
	}
	return fmt.Errorf("the journal's record at byte %d is of an unknown kind", record.Offset)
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
