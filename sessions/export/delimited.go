package export

import (
	"encoding/csv"
	"errors"
	"strings"

	"handeye/internal/table"
	"handeye/sessions"
)

// sink takes a table's rows. It keeps no row.
type sink interface {
	add(row []any) error
	close() error
}

type sinkMaker func(out *file, columns []column) sink

// delimited writes cells as trials.csv does, so that text never becomes a formula.
type delimited struct {
	out     *file
	writer  *csv.Writer
	columns []column
	fields  []string
	// tabbed follows BIDS, where an unknown is n/a and a row is one line.
	tabbed bool
}

func newCSV(out *file, columns []column) sink {
	return newDelimited(out, columns, false).withHeader()
}

func newTSV(out *file, columns []column) sink { return newDelimited(out, columns, true).withHeader() }

func newBareTSV(out *file, columns []column) sink { return newDelimited(out, columns, true) }

func newDelimited(out *file, columns []column, tabbed bool) *delimited {
	d := &delimited{out: out, writer: csv.NewWriter(out.Writer), columns: columns, fields: make([]string, len(columns)), tabbed: tabbed}
	if tabbed {
		d.writer.Comma = '\t'
	}
	return d
}

func (d *delimited) withHeader() *delimited {
	for i, c := range d.columns {
		d.fields[i] = table.Inert(c.Name)
	}
	_ = d.writer.Write(d.fields) // the file remembers a failure
	return d
}

func (d *delimited) add(row []any) error {
	for i, cell := range row {
		if words, isText := cell.(string); isText && d.tabbed {
			cell = strings.Join(strings.Fields(words), " ")
		}
		if d.fields[i] = sessions.FormatCell(cell, d.columns[i].Decimals); d.tabbed && d.fields[i] == "" {
			d.fields[i] = "n/a"
		}
	}
	return d.writer.Write(d.fields)
}

func (d *delimited) close() error { return d.out.Close() }

// writeTable writes a table that is small enough to hold.
func (f *folder) writeTable(name string, newSink sinkMaker, columns []column, rows [][]any) error {
	out, err := f.create(name)
	if err != nil {
		return err
	}
	s := newSink(out, columns)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.add(rows[i])
	}
	return errors.Join(err, s.close())
}
