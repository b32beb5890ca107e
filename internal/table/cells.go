package table

import "strings"

// cells is a column's texts, packed end to end in pages. A cell costs four bytes more than its text, nothing is copied
// as the column grows, and the garbage collector has no pointers to follow.
type cells struct{ pages []*page }

const pageRows = 4096

type page struct {
	text strings.Builder
	// bounds holds where each cell begins, and where the last ends.
	bounds []uint32
}

func (c *cells) add(row int, text string) {
	if row%pageRows == 0 {
		next := &page{}
		if row > 0 {
			last := c.pages[len(c.pages)-1].text.Len()
			next.text.Grow(last + last/16)
			next.bounds = make([]uint32, 0, pageRows+1)
		}
		next.bounds, c.pages = append(next.bounds, 0), append(c.pages, next)
	}
	p := c.pages[len(c.pages)-1]
	p.text.WriteString(text)
	p.bounds = append(p.bounds, uint32(p.text.Len()))
}

// Cell returns a cell unchecked, as for a key or a message.
func (c *cells) Cell(row int) string {
	p, i := c.pages[uint(row)/pageRows], uint(row)%pageRows
	return p.text.String()[p.bounds[i]:p.bounds[i+1]]
}
