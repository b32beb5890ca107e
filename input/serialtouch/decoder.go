package serialtouch

import (
	"handeye/input"
	"handeye/input/serialline"
	"handeye/internal/serialport"
	"handeye/units"
)

const (
	// A finger moves less than 1/nearShare of an axis between packets.
	nearShare = 8
	// lightNoise is the most bytes that one torn packet can leave.
	lightNoise = 6
	// A touch is believed after so many packets that agree.
	proofWhenClean, proofWhenNoisy = 2, 4
)

// Decoder is the serialline.Decoder of a Format. With no checksum, noise often looks like a packet, so a touch is
// reported only once more packets agree with its first. It keeps the time of the first.
type Decoder struct {
	format  Format
	answers int
	// noise counts bytes skipped since the line was last known to be clean; gap is set if any came just now.
	noise int
	gap   bool

	down, silent bool
	last         sample
	unproven     []timedSample
}

type timedSample struct {
	sample
	began units.Time
}

// NewDecoder returns a decoder with no finger down.
func NewDecoder(format Format) *Decoder {
	return &Decoder{format: format, unproven: make([]timedSample, 0, proofWhenNoisy)}
}

// Frame implements serialline.Decoder.
func (d *Decoder) Frame(data []byte) int {
	length := d.format.frame(data)
	if length == serialline.Noise {
		d.noise, d.gap = d.noise+1, true
	}
	return length
}

// Decode implements serialline.Decoder.
func (d *Decoder) Decode(packet *serialline.Packet, emit func(input.Event)) {
	s, isTouch := d.format.parse(packet.Bytes)
	if !isTouch {
		d.answers++
		return
	}
	if d.down && d.silent && s.touching && !d.near(s, d.last) {
		d.inferLift(packet.Began, packet.Arrived, emit) // the lift itself was lost
	}
	switch {
	case !d.down:
		d.weigh(timedSample{s, packet.Began}, packet.Arrived, emit)
	case d.noise == 0 || d.near(s, d.last):
		d.report(timedSample{s, packet.Began}, packet.Arrived, emit)
	}
	d.gap, d.silent = false, false
}

func (d *Decoder) weigh(s timedSample, arrived units.Time, emit func(input.Event)) {
	noisy, proof := d.noise > lightNoise, proofWhenClean
	if noisy {
		proof = proofWhenNoisy
	}
	if count := len(d.unproven); count > 0 && (noisy && d.gap || !d.near(s.sample, d.unproven[count-1].sample)) {
		d.unproven = d.unproven[:0]
	}
	d.unproven = append(d.unproven, s)
	if len(d.unproven) >= proof {
		d.believe(arrived, emit)
	} else if !s.touching {
		d.unproven = d.unproven[:0]
	}
}

func (d *Decoder) believe(arrived units.Time, emit func(input.Event)) {
	for _, s := range d.unproven {
		d.report(s, arrived, emit)
	}
	d.unproven = d.unproven[:0]
}

func (d *Decoder) report(s timedSample, arrived units.Time, emit func(input.Event)) {
	kind := input.TouchMove
	if !s.touching {
		kind = input.TouchUp
	} else if !d.down {
		kind = input.TouchDown
	}
	d.down, d.last, d.noise = s.touching, s.sample, 0
	emit(input.Event{Kind: kind, Time: s.began, Arrived: arrived, X: float64(s.x), Y: float64(s.y)})
}

// Quiet implements serialline.Decoder.
func (d *Decoder) Quiet(now units.Time, emit func(input.Event)) {
	if d.noise == 0 {
		d.believe(now, emit) // a controller in single-point mode sends one packet a touch
	}
	if d.down && d.format.neverLifts {
		d.inferLift(now.Add(-serialport.Timeout/2), now, emit)
	}
	d.unproven, d.noise, d.silent = d.unproven[:0], 0, true
}

func (d *Decoder) inferLift(before, arrived units.Time, emit func(input.Event)) {
	d.down = false
	emit(input.Event{Kind: input.TouchUp, Time: before, Arrived: arrived, X: float64(d.last.x), Y: float64(d.last.y), Uncertain: true})
}

func (d *Decoder) near(a, b sample) bool {
	return max(a.x-b.x, b.x-a.x, a.y-b.y, b.y-a.y) < d.format.span/nearShare
}
