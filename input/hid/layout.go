package hid

import (
	"errors"
	"slices"
)

// block is the fields of one contact.
type block struct {
	tip, id, x, y field
	// end is the number of bytes that a report needs to hold it.
	end int
}

// layout is an input report that carries touches.
type layout struct {
	blocks          []block
	count, scanTime field
}

// read returns the field's value, or 0 if the report is too short for it.
func (f *field) read(report []byte) int64 {
	if f.size == 0 || f.end() > len(report) {
		return 0
	}
	var bits uint64
	for i, b := range report[f.offset/8 : f.end()] {
		bits |= uint64(b) << (8 * i)
	}
	bits = bits >> (f.offset % 8) << (64 - f.size)
	if f.minimum < 0 {
		return int64(bits) >> (64 - f.size)
	}
	return int64(bits >> (64 - f.size))
}

func (f *field) write(report []byte, value uint32) {
	for bit := range f.size {
		at := f.offset + bit
		report[at/8] = report[at/8]&^(1<<(at%8)) | byte(value>>bit&1)<<(at%8)
	}
}

func (f *field) end() int { return (f.offset + f.size + 7) / 8 }

// touchLayouts returns the reports to decode, by ID. A panel often repeats its touches in a simpler report for older
// systems, so only the best kind that it has is used.
func (d *descriptor) touchLayouts() (map[byte]*layout, error) {
	for _, kind := range []struct {
		applications []usage
		tip          usage
		needsID      bool
	}{
		{[]usage{usageTouchScreen}, usageTipSwitch, true},
		{[]usage{usageTouchScreen, usageDigitizer}, usageTipSwitch, false},
		{[]usage{usageTouchScreen, usageDigitizer, usageMouse, usagePointer}, usageButton1, false},
	} {
		reports := map[byte][]field{}
		for _, f := range d.fields {
			if f.report.kind == tagInput && slices.Contains(kind.applications, f.application) && f.carriesData() {
				reports[f.report.id] = append(reports[f.report.id], f)
			}
		}
		layouts := map[byte]*layout{}
		for id, fields := range reports {
			if l := newLayout(fields, kind.tip); len(l.blocks) > 0 && (l.blocks[0].id.size > 0 || !kind.needsID) {
				layouts[id] = l
			}
		}
		if len(layouts) > 0 {
			return layouts, nil
		}
	}
	return nil, errors.New("its report descriptor shows no touchscreen")
}

// carriesData excuses a contact ID, which some LG panels wrongly mark as constant.
func (f *field) carriesData() bool {
	return f.usage == usageContactID || f.flags&(flagConstant|flagVariable|flagRelative) == flagVariable
}

// newLayout starts a block each time the first block's first usage recurs. Collections are no guide, since some
// panels nest X and Y deeper than the tip. A second X or Y within a block is the contact's centre, and is skipped.
func newLayout(fields []field, tip usage) *layout {
	l := &layout{}
	var first, previous usage
	for _, f := range fields {
		switch f.usage {
		case usageContactCount:
			l.count = f
		case usageScanTime:
			l.scanTime = f
		case tip, usageContactID, usageX, usageY:
			if first == 0 || f.usage == first && previous != first {
				first, l.blocks = f.usage, append(l.blocks, block{})
			}
			previous = f.usage
			l.blocks[len(l.blocks)-1].add(f)
		}
	}
	l.blocks = slices.DeleteFunc(l.blocks, func(b block) bool { return b.tip.size == 0 || b.x.size == 0 || b.y.size == 0 })
	return l
}

func (b *block) add(f field) {
	place := &b.tip
	switch f.usage {
	case usageContactID:
		place = &b.id
	case usageX:
		place = &b.x
	case usageY:
		place = &b.y
	}
	if place.size == 0 {
		*place, b.end = f, f.end()
	}
}

// feature returns the first feature with a usage. Some panels declare one twice and heed only the first.
func (d *descriptor) feature(u usage) (field, bool) {
	for _, f := range d.fields {
		if f.report.kind == tagFeature && f.usage == u {
			return f, true
		}
	}
	return field{}, false
}
