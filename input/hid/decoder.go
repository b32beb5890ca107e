// Package hid reads USB touchscreens from their raw reports, by what their report descriptors say.
package hid

import (
	"slices"
	"time"

	"handeye/input"
	"handeye/input/elo"
	"handeye/units"
)

// maxContacts is more than any panel tracks.
const maxContacts = 256

// Decoder turns one device's reports into touches.
type Decoder interface {
	// Decode takes one report, with its ID if the device has IDs.
	Decode(report []byte, arrived units.Time, emit func(input.Event))
	// Quiet says that a live device has been silent for a tenth of a second.
	Quiet(now units.Time, emit func(input.Event))
}

// NewDecoder returns the decoder for a device. Its error completes the sentence "the device is no touchscreen, as".
func NewDecoder(vendor, product uint16, reportDescriptor []byte) (Decoder, error) {
	p, err := newPanel(reportDescriptor)
	if vendor == elo.Vendor && (p == nil || elo.MisdescribesItself(product)) {
		return &elo.USB{Product: product}, nil
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// panel follows the contacts of a device that describes itself, as Linux's hid-multitouch does.
type panel struct {
	descriptor *descriptor
	layouts    [256]*layout
	// certified panels report every contact in every frame, and at 60 Hz or more.
	certified bool

	contacts []contact
	// A frame of expected contacts may take several reports.
	frame, expected, received int
	scanClock                 scanClock
}

type contact struct {
	id, x, y int64
	frame    int
}

func newPanel(reportDescriptor []byte) (*panel, error) {
	parsed, err := parseDescriptor(reportDescriptor)
	if err != nil {
		return nil, err
	}
	layouts, err := parsed.touchLayouts()
	if err != nil {
		return nil, err
	}
	p := &panel{descriptor: parsed, contacts: make([]contact, 0, maxContacts)}
	for id, l := range layouts {
		p.layouts[id] = l
	}
	_, p.certified = parsed.feature(usageCertificate)
	return p, nil
}

func (p *panel) Decode(report []byte, arrived units.Time, emit func(input.Event)) {
	l := p.layouts[0]
	if p.descriptor.numbered && len(report) > 0 {
		l, report = p.layouts[report[0]], report[1:]
	}
	if l == nil {
		return
	}
	e := input.Event{Time: arrived, Arrived: arrived}
	if l.scanTime.size > 0 {
		e.DeviceTime = p.scanClock.advance(l.scanTime.read(report), l.scanTime.maximum+1, arrived)
	}
	count := int(min(l.count.read(report), maxContacts))
	if l.count.size == 0 || len(l.blocks) == 1 {
		count = len(l.blocks)
	}
	// The later reports of a frame count 0. Outside a frame, some panels count 0 as the last fingers lift.
	onlyLifts := count <= 0 && p.received == 0
	if count > 0 {
		p.frame, p.expected, p.received = p.frame+1, count, 0
	}
	// Blocks past the count hold zeros or stale contacts.
	for i := 0; i < len(l.blocks) && p.received < p.expected; i++ {
		b := &l.blocks[i]
		if touching := b.tip.read(report) != 0; b.end <= len(report) && (!touching || !onlyLifts) {
			p.update(contact{b.id.read(report), b.x.read(report), b.y.read(report), p.frame}, touching, &e, emit)
		}
		p.received++
	}
	if p.received >= p.expected || onlyLifts {
		p.frame, p.received = p.frame+1, 0
	}
}

// update acts on one block. A contact that is merely missing from a frame has not lifted.
func (p *panel) update(now contact, touching bool, e *input.Event, emit func(input.Event)) {
	index := slices.IndexFunc(p.contacts, func(c contact) bool { return c.id == now.id })
	if index < 0 {
		if touching && len(p.contacts) < maxContacts {
			p.contacts = append(p.contacts, now)
			now.report(input.TouchDown, e, emit)
		}
		return
	}
	before := p.contacts[index]
	blank := !touching && now.x == 0 && now.y == 0
	switch {
	case before.frame == now.frame && (blank || p.certified):
		// An unused block repeats an ID that this frame has already given.
	case !touching:
		p.contacts = slices.Delete(p.contacts, index, index+1)
		before.report(input.TouchUp, e, emit) // a lift's own position is often zero
	default:
		p.contacts[index] = now
		if now.x != before.x || now.y != before.y {
			now.report(input.TouchMove, e, emit)
		}
	}
}

func (c contact) report(kind input.Kind, e *input.Event, emit func(input.Event)) {
	e.Kind, e.ID, e.X, e.Y = kind, int(c.id), float64(c.x), float64(c.y)
	emit(*e)
}

// Quiet ends contacts whose lifts were lost. Only a certified panel is sure to keep reporting a still finger.
func (p *panel) Quiet(now units.Time, emit func(input.Event)) {
	p.received = 0
	p.frame++
	if p.certified {
		for _, c := range p.contacts {
			c.report(input.TouchUp, &input.Event{Time: now, Arrived: now, Uncertain: true}, emit)
		}
		p.contacts = p.contacts[:0]
	}
}

// scanClock unwraps Scan Time. A panel may restart it when idle, so the host's clock bridges each long gap.
type scanClock struct {
	ticks   int64
	arrived units.Time
	total   time.Duration
}

func (c *scanClock) advance(ticks, wrap int64, arrived units.Time) int64 {
	const tick, idle = 100 * time.Microsecond, time.Second
	switch gap := arrived.Sub(c.arrived); {
	case c.total == 0:
		c.total = time.Duration(max(1, ticks)) * tick
	case gap > idle:
		c.total += gap
	case ticks < c.ticks:
		// A restart within the idle time would look like a wrap that took far longer than the host saw.
		if wrapped := time.Duration(ticks+wrap-c.ticks) * tick; wrapped > 0 && wrapped < idle {
			gap = wrapped
		}
		c.total += gap
	default:
		c.total += time.Duration(ticks-c.ticks) * tick
	}
	c.ticks, c.arrived = ticks, arrived
	return int64(c.total)
}
