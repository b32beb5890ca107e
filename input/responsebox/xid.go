package responsebox

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/units"
)

const (
	xidGreeting = "_xid"
	padLength   = 6
	// trackerLength is that of a second-generation StimTracker's event.
	trackerLength = 9
)

// xidDecoder is the serialline.Decoder of Cedrus's XID protocol.
type xidDecoder struct {
	// keys holds a pad's four ports of eight keys. A StimTracker's keys count as port 0.
	keys       [4][8]control
	lights     [4]control
	microphone control

	// wantsLetter is set while the answer to a question is awaited: it is one bare character.
	wantsLetter bool
	answer      byte
	answers     int

	timer   uint32
	elapsed time.Duration
}

func newXIDDecoder(options input.Options) *xidDecoder {
	d := &xidDecoder{microphone: newControl("microphone", options)}
	for port := range d.keys {
		d.lights[port] = newControl(input.Light, options)
		for i := range d.keys[port] {
			name := fmt.Sprint("button", (i+7)%8+1) // key 0 means 8
			if port > 0 {
				name = fmt.Sprint("port", port, "_", name)
			}
			d.keys[port][i] = newControl(name, options)
		}
	}
	if options.Light == "" {
		d.keys[2][3] = newControl(input.Light, options) // a pad's own light sensor
	}
	return d
}

func (d *xidDecoder) Frame(data []byte) int {
	const alwaysClear = 0x0C
	length, plausible := 1, d.wantsLetter
	switch data[0] {
	case '_':
		length = len(xidGreeting) + 1
		plausible = strings.HasPrefix(xidGreeting, string(data[:min(len(data), len(xidGreeting))]))
	case 'k':
		length, plausible = padLength, len(data) < 2 || data[1]&alwaysClear == 0
	case 'o':
		length, plausible = trackerLength, len(data) < trackerLength || data[3]&^1 == '0' && data[8] == 0
	}
	if !plausible {
		return serialline.Noise
	} else if len(data) < length {
		return serialline.Incomplete
	}
	return length
}

func (d *xidDecoder) Decode(packet *serialline.Packet, emit func(input.Event)) {
	const pressed = 0x10
	switch p := packet.Bytes; len(p) {
	case padLength:
		d.keys[p[1]&3][p[1]>>5].set(p[1]&pressed != 0, d.stamp(packet, p[2:]), emit)
	case trackerLength:
		if c := d.trackerInput(p[1], p[2]); c != nil {
			c.set(p[3] == '1', d.stamp(packet, p[4:]), emit)
		}
	default:
		d.answer, d.wantsLetter = p[len(p)-1], false
		d.answers++
	}
}

func (d *xidDecoder) trackerInput(letter, key byte) *control {
	switch {
	case letter >= 'A' && letter <= 'D':
		return &d.lights[letter-'A']
	case letter == 'K':
		return &d.keys[0][key%8]
	case letter == 'M':
		return &d.microphone
	}
	return nil
}

// stamp keeps the box's own timer beside the arrival. It counts only whole milliseconds and drifts, so it is not Time.
func (d *xidDecoder) stamp(packet *serialline.Packet, timer []byte) input.Event {
	now := binary.LittleEndian.Uint32(timer)
	d.elapsed += time.Duration(int32(now-d.timer)) * time.Millisecond
	d.timer = now
	e := packet.Event("")
	e.DeviceTime = int64(d.elapsed)
	return e
}

func (*xidDecoder) Quiet(units.Time, func(input.Event)) {}
