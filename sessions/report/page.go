package report

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"handeye/sessions/analysis"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

const (
	// A table of more than tallTable rows scrolls in a box of its own. Rows past mostRows are left out.
	tallTable = 24
	mostRows  = 5000
)

// page is all that a report says. The template escapes every text in it.
type page struct {
	Title, Subtitle, Program string
	// Simulated says which of the data is, if any.
	Simulated string
	Alerts    []string
	Sessions  table
	Sections  []*section
	Style     template.CSS
}

// section is about sessions that may be pooled.
type section struct {
	Title, Subtitle string
	Simulated       bool
	Tiles           []tile
	Parts           []*part
}

type tile struct {
	Value, Label string
	Bad          bool
}

type part struct {
	Title  string
	Blocks []block
}

// block holds one of these.
type block struct {
	Text, Quote string
	Table       *table
	Figure      *figure
	Picture     *picture
	Listing     *listing
}

type table struct {
	analysis.Table
	// Bad marks rows, by number, that need attention.
	Bad  map[int]bool
	Tall bool
}

type figure struct {
	analysis.Figure
	SVG template.HTML
	// Folded is set for one that goes on from the figure before, with further participants.
	Folded bool
}

// listing is text that keeps its lines. It is folded away unless Open.
type listing struct {
	Title, Text string
	Open        bool
}

func (s *section) part(title string) *part {
	s.Parts = append(s.Parts, &part{Title: title})
	return s.Parts[len(s.Parts)-1]
}

func (s *section) tile(value, label string) {
	if value != "" {
		s.Tiles = append(s.Tiles, tile{Value: value, Label: label})
	}
}

func (p *part) say(format string, values ...any) {
	p.Blocks = append(p.Blocks, block{Text: fmt.Sprintf(format, values...)})
}

func newTable(title string, header ...string) *table {
	return &table{Table: analysis.Table{Title: title, Header: header}, Bad: map[int]bool{}}
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t *table) addMarked(bad bool, cells ...string) {
	if bad {
		t.Bad[len(t.Rows)] = true
	}
	t.add(cells...)
}

func (t *table) dropEmptyColumns() {
	for i := len(t.Header) - 1; i >= 0; i-- {
		if slices.ContainsFunc(t.Rows, func(row []string) bool { return i < len(row) && row[i] != "" }) {
			continue
		}
		t.Header = slices.Delete(t.Header, i, i+1)
		for r, row := range t.Rows {
			t.Rows[r] = slices.Delete(row, min(i, len(row)), min(i+1, len(row)))
		}
	}
}

// finish says of a long table what its first rows do not show.
func (t *table) finish() {
	if t.dropEmptyColumns(); len(t.Rows) <= tallTable {
		return
	}
	t.Tall, t.Title = true, fmt.Sprintf("%s: %d rows", t.Title, len(t.Rows))
	if len(t.Bad) > 0 {
		t.Title += fmt.Sprintf(", %d marked for attention", len(t.Bad))
	}
	if len(t.Rows) > mostRows {
		t.Rows, t.Notes = t.Rows[:mostRows], append(t.Notes, fmt.Sprintf("Only the first %d rows are here. Report on fewer sessions, or export them, for the rest.", mostRows))
	}
}

// table leaves out one with no rows.
func (p *part) table(t *table) {
	if t.finish(); len(t.Rows) > 0 {
		p.Blocks = append(p.Blocks, block{Table: t})
	}
}

func (p *part) figure(f analysis.Figure) {
	goesOn := slices.ContainsFunc(p.Blocks, func(b block) bool { return b.Figure != nil && b.Figure.Title == f.Title })
	p.Blocks = append(p.Blocks, block{Figure: &figure{Figure: f, Folded: goesOn}})
}

// charts makes a figure of those that have a point to show. Each is marked if simulated, as it may be copied out.
func (g *group) charts(p *part, title string, charts ...analysis.Chart) {
	charts = slices.DeleteFunc(charts, func(c analysis.Chart) bool {
		return !slices.ContainsFunc(c.Series, func(s analysis.Series) bool {
			return slices.ContainsFunc(s.Points, func(at analysis.Point) bool { return isKnown(at.X + at.Y) })
		})
	})
	for i := range charts {
		if g.simulated {
			charts[i].Title = "simulated"
		}
	}
	if len(charts) > 0 {
		p.figure(analysis.ChartFigure(title, charts...))
	}
}

func (p *page) render(ctx context.Context) ([]byte, error) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range p.Sections {
		s.Parts = slices.DeleteFunc(s.Parts, func(p *part) bool { return len(p.Blocks) == 0 })
		for _, part := range s.Parts {
			for _, b := range part.Blocks {
				if b.Figure != nil && ctx.Err() == nil {
					workers.Go(b.Figure.draw)
				}
			}
		}
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	p.Style = template.CSS(style)
	var out bytes.Buffer
	if err := template.Must(template.New("").Parse(layout)).Execute(&out, p); err != nil {
		return nil, err
	}
	return out.Bytes(), context.Cause(ctx)
}

// draw relies on the plotting library to escape text. That library panics on what it cannot draw, which on this
// goroutine would end the program.
func (f *figure) draw() (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the figure %q cannot be drawn: %v", f.Title, failure)
		}
	}()
	var out strings.Builder
	err = f.Write(&out, "svg")
	_, drawing, _ := strings.Cut(out.String(), "<svg")
	f.SVG = template.HTML("<svg" + drawing)
	return err
}
