package hid

import (
	"errors"
	"fmt"
	"slices"

	"handeye/internal/hidraw"
)

// usage is a usage page in the high half and a usage ID in the low.
type usage uint32

const (
	usagePointer      usage = 0x0001_0001
	usageMouse        usage = 0x0001_0002
	usageX            usage = 0x0001_0030
	usageY            usage = 0x0001_0031
	usageButton1      usage = 0x0009_0001
	usageDigitizer    usage = 0x000D_0001
	usageTouchScreen  usage = 0x000D_0004
	usageTipSwitch    usage = 0x000D_0042
	usageContactID    usage = 0x000D_0051
	usageInputMode    usage = 0x000D_0052
	usageContactCount usage = 0x000D_0054
	usageScanTime     usage = 0x000D_0056
	// usageCertificate is the feature by which Linux knows a panel of the Windows 8 class.
	usageCertificate usage = 0xFF00_00C5
)

// Item tags: a prefix byte less its two size bits.
const (
	tagInput, tagOutput, tagFeature          = 0x80, 0x90, 0xB0
	tagCollection, tagEndCollection          = 0xA0, 0xC0
	tagUsagePage, tagMinimum, tagMaximum     = 0x04, 0x14, 0x24
	tagReportSize, tagReportID, tagCount     = 0x74, 0x84, 0x94
	tagPush, tagPop                          = 0xA4, 0xB4
	tagUsage, tagUsageMinimum, tagUsageLimit = 0x08, 0x18, 0x28
	longItem                                 = 0xFE
)

const (
	flagConstant, flagVariable, flagRelative = 1, 2, 4
	// maxReportBits is Linux's limit.
	maxReportBits = 16384 * 8
	maxUsages     = 12288
)

// reportKey names a report: tagInput or tagFeature, and an ID.
type reportKey struct{ kind, id byte }

// field is one value in a report.
type field struct {
	report             reportKey
	usage, application usage
	flags              uint32
	// offset and size are in bits, counted after any report ID. A size of 0 means that there is no such field.
	offset, size     int
	minimum, maximum int64
}

// descriptor is a parsed report descriptor.
type descriptor struct {
	fields   []field
	bits     map[reportKey]int
	numbered bool
}

type globals struct {
	page, size, count uint32
	id                byte
	minimum, maximum  item
}

// item is a tag with 0 to 4 bytes of data.
type item struct {
	tag    byte
	length int
	data   uint32
}

func (i item) signed() int64 {
	unused := 64 - 8*i.length
	return int64(i.data) << unused >> unused
}

type parser struct {
	descriptor
	globals
	stack []globals
	// applications holds the application in force at each depth of collection.
	applications []usage
	usages       []declared
	firstOfRange usage
}

// declared is a usage that waits for its main item. An extended one has named its own page.
type declared struct {
	usage
	extended bool
}

func parseDescriptor(raw []byte) (*descriptor, error) {
	if len(raw) > hidraw.MaxDescriptor {
		return nil, fmt.Errorf("its report descriptor is over %d bytes", hidraw.MaxDescriptor)
	}
	p := parser{descriptor: descriptor{bits: map[reportKey]int{}}, applications: []usage{0}}
	for len(raw) > 0 {
		prefix, length := raw[0], [4]int{0, 1, 2, 4}[raw[0]&3]
		if prefix == longItem && len(raw) > 1 {
			length = 2 + int(raw[1])
		}
		if len(raw) <= length {
			return nil, errors.New("its report descriptor is cut short")
		}
		next := item{tag: prefix &^ 3, length: length}
		for i, b := range raw[1:][:min(length, 4)] {
			next.data |= uint32(b) << (8 * i)
		}
		if err := p.take(next); err != nil {
			return nil, err
		}
		raw = raw[1+length:]
	}
	return &p.descriptor, nil
}

func (p *parser) take(i item) (err error) {
	switch i.tag {
	case tagInput, tagFeature:
		p.applyLastPage()
		err = p.addFields(reportKey{i.tag, p.id}, i.data)
	case tagOutput:
	case tagCollection:
		p.applyLastPage()
		application := p.application()
		if isApplication := i.data == 1; isApplication && len(p.usages) > 0 {
			application = p.usages[0].usage
		}
		p.applications = append(p.applications, application)
	case tagEndCollection:
		p.applications = p.applications[:max(1, len(p.applications)-1)]
	default:
		p.set(i)
		return nil
	}
	p.usages = p.usages[:0]
	return err
}

func (p *parser) set(i item) {
	switch i.tag {
	case tagUsagePage:
		p.page = i.data
	case tagMinimum:
		p.minimum = i
	case tagMaximum:
		p.maximum = i
	case tagReportSize:
		p.size = i.data
	case tagCount:
		p.count = i.data
	case tagReportID:
		p.id, p.numbered = byte(i.data), true
	case tagPush:
		p.stack = append(p.stack, p.globals)
	case tagPop:
		if last := len(p.stack) - 1; last >= 0 {
			p.globals, p.stack = p.stack[last], p.stack[:last]
		}
	case tagUsage:
		p.usages = append(p.usages, declared{p.usageOf(i), i.length == 4})
	case tagUsageMinimum:
		p.firstOfRange = p.usageOf(i)
	case tagUsageLimit:
		for u := p.firstOfRange; u <= p.usageOf(i) && len(p.usages) < maxUsages; u++ {
			p.usages = append(p.usages, declared{u, i.length == 4})
		}
	}
}

func (p *parser) usageOf(i item) usage {
	if i.length == 4 {
		return usage(i.data)
	}
	return usage(p.page<<16 | i.data)
}

// applyLastPage gives a page to the usages that came just before it, as Linux reads section 6.2.2.8 of HID 1.11.
func (p *parser) applyLastPage() {
	page := usage(p.page << 16)
	for i, u := range slices.Backward(p.usages) {
		if u.extended {
			continue
		} else if u.usage&^0xFFFF == page {
			return
		}
		p.usages[i].usage = page | u.usage&0xFFFF
	}
}

func (p *parser) application() usage { return p.applications[len(p.applications)-1] }

func (p *parser) addFields(report reportKey, flags uint32) error {
	start := p.bits[report]
	if uint64(p.size)*uint64(p.count) > uint64(maxReportBits-start) {
		return fmt.Errorf("its report descriptor declares a report of over %d bytes", maxReportBits/8)
	}
	p.bits[report] += int(p.size * p.count)
	f := field{report: report, application: p.application(), flags: flags, size: int(p.size), minimum: p.minimum.signed(), maximum: int64(p.maximum.data)}
	if f.minimum < 0 {
		f.maximum = p.maximum.signed()
	}
	// Values past the last usage repeat it, and no repeat is of use here.
	for i := 0; i < len(p.usages) && uint32(i) < p.count && f.size >= 1 && f.size <= 32; i++ {
		if f.usage, f.offset = p.usages[i].usage, start+i*f.size; f.usage.matters() {
			p.fields = append(p.fields, f)
		}
	}
	return nil
}

func (u usage) matters() bool {
	switch u {
	case usageX, usageY, usageButton1, usageTipSwitch, usageContactID, usageInputMode, usageContactCount, usageScanTime, usageCertificate:
		return true
	}
	return false
}
