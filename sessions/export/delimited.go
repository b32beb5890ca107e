package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"iter"
	"math"
	"strings"

	"handeye/sessions"
)

// sink takes a table's rows, and keeps none. A row's last cells may be given as numbers, which spares samples an
// allocation for each. NaN is then an unknown.
type sink interface {
	add(row []any, numbers ...float64) error
	close() error
}

type sinkMaker func(out *file, columns []column) sink

// delimited writes cells as trials.csv does, so that text never becomes a formula.
type delimited struct {
	out     *file
	columns []column
	// separator is a tab for BIDS, where an unknown is n/a and a row is one line.
	separator byte
	// Only text can need quoting. texts holds each column's last, which the next row mostly repeats.
	texts  []quotedText
	quoter *csv.Writer
	quoted bytes.Buffer
}

type quotedText struct{ words, field string }

func newCSV(out *file, columns []column) sink { return newDelimited(out, columns, ',').withHeader() }

func newTSV(out *file, columns []column) sink { return newDelimited(out, columns, '\t').withHeader() }

func newBareTSV(out *file, columns []column) sink { return newDelimited(out, columns, '\t') }

func newDelimited(out *file, columns []column, separator byte) *delimited {
	d := &delimited{out: out, columns: columns, separator: separator, texts: make([]quotedText, len(columns))}
	d.quoter = csv.NewWriter(&d.quoted)
	d.quoter.Comma = rune(separator)
	return d
}

func (d *delimited) withHeader() *delimited {
	var header []any
	for _, c := range d.columns {
		header = append(header, c.Name)
	}
	_ = d.add(header) // the file remembers a failure
	return d
}

func (d *delimited) add(row []any, numbers ...float64) error {
	line := d.out.AvailableBuffer()
	for i, cell := range row {
		start := len(line)
		if words, isText := cell.(string); !isText {
			line = sessions.AppendCell(line, cell, d.columns[i].Decimals)
		} else {
			if d.texts[i].words != words {
				d.texts[i] = quotedText{words, d.quote(words)}
			}
			line = append(line, d.texts[i].field...)
		}
		line = d.endCell(line, start)
	}
	for i, value := range numbers {
		start := len(line)
		if !math.IsNaN(value) {
			line = sessions.AppendNumber(line, value, d.columns[len(row)+i].Decimals)
		}
		line = d.endCell(line, start)
	}
	line[len(line)-1] = '\n'
	_, err := d.out.Write(line)
	return err
}

func (d *delimited) endCell(line []byte, start int) []byte {
	if len(line) == start && d.separator == '\t' {
		line = append(line, "n/a"...)
	}
	return append(line, d.separator)
}

func (d *delimited) quote(words string) string {
	if d.separator == '\t' {
		words = strings.Join(strings.Fields(words), " ")
	}
	d.quoted.Reset()
	_ = d.quoter.WriteAll([][]string{{sessions.FormatCell(words, exact)}}) // a bytes.Buffer never fails
	return strings.TrimSuffix(d.quoted.String(), "\n")
}

func (d *delimited) close() error { return d.out.Close() }

func (f *folder) writeTable(name string, newSink sinkMaker, columns []column, rows iter.Seq[[]any]) error {
	out, err := f.create(name)
	if err != nil {
		return err
	}
	s := newSink(out, columns)
	for row := range rows {
		if err = s.add(row); err != nil {
			break
		}
	}
	return cmp.Or(err, s.close())
}
