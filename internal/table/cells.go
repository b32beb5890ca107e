package table

import "math"

// cells is a column's texts, packed end to end in pages. A cell costs about two bytes more than its text, nothing
// large is copied as the column grows, and the garbage collector has few pointers to follow.
type cells struct {
	pages []page
	// text and ends are the page that is being filled.
	text []byte
	ends []uint32
}

const pageRows = 512

// page says where each cell ends in short numbers if they will do. It has none if every cell is empty.
type page struct {
	text  string
	short []uint16
	long  []uint32
}

func (c *cells) add(text string) {
	c.text = append(c.text, text...)
	if c.ends = append(c.ends, uint32(len(c.text))); len(c.ends) < pageRows {
		return
	}
	full := page{text: string(c.text)}
	if len(c.text) > math.MaxUint16 {
		full.long = append(full.long, c.ends...)
	} else if len(c.text) > 0 {
		full.short = make([]uint16, pageRows)
		for i, end := range c.ends {
			full.short[i] = uint16(end)
		}
	}
	c.pages, c.text, c.ends = append(c.pages, full), c.text[:0], c.ends[:0]
}

// Cell returns a cell unchecked, as for a key or a message.
func (c *cells) Cell(row int) string {
	number, i := int(uint(row)/pageRows), uint(row)%pageRows
	if number == len(c.pages) {
		return string(cut(c.text, c.ends, i))
	}
	switch p := &c.pages[number]; {
	case p.short != nil:
		return cut(p.text, p.short, i)
	case p.long != nil:
		return cut(p.text, p.long, i)
	}
	return ""
}

func cut[Text string | []byte, End uint16 | uint32](text Text, ends []End, i uint) Text {
	if i == 0 {
		return text[:ends[0]]
	}
	return text[ends[i-1]:ends[i]]
}
