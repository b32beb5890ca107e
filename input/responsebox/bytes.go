package responsebox

import (
	"cmp"
	"strconv"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/units"
)

// NewBytes returns the driver of a box that sends one byte for each press and release.
func NewBytes(path, role string, options input.Options) input.Driver {
	return serialline.NewDriver(path, bytesBox{role, options}, cmp.Or(options.Baud, 115200))
}

type bytesBox struct {
	role    string
	options input.Options
}

func (b bytesBox) Start(line *serialline.Line, info *input.Info) error {
	line.Use(newBytesDecoder(b.role, b.options))
	info.Name = "single-byte box"
	return nil
}

// bytesDecoder holds the meaning of each byte.
type bytesDecoder [256]meaning

type meaning struct {
	control *control
	on      bool
	// momentary marks a control that has no byte for its release.
	momentary bool
}

// newBytesDecoder defaults to BITSI's bytes: 'A' to 'H' press and 'a' to 'h' release. A photodiode may be on any of
// the eight, unless the options say which.
func newBytesDecoder(role string, options input.Options) *bytesDecoder {
	table := options.Bytes
	if len(table) == 0 {
		table = map[string][]int{}
		for i := range 8 {
			table["button"+strconv.Itoa(i+1)] = []int{'A' + i, 'a' + i}
		}
	}
	var d bytesDecoder
	if role == "" {
		// Listening shows every byte, which is how a user learns those of a home-made box.
		for b := range d {
			d[b] = meaning{&control{name: "byte" + strconv.Itoa(b)}, true, true}
		}
	}
	_, namesLight := table[input.Light]
	for name, codes := range table {
		c := newControl(name, options)
		c.isLight = c.isLight || role == input.Photodiode && !namesLight && options.Light == ""
		for i, code := range codes {
			d[byte(code)] = meaning{&c, i == 0, len(codes) == 1}
		}
	}
	return &d
}

func (d *bytesDecoder) Frame(data []byte) int {
	if b := data[0]; d[b].control == nil && b != '\r' && b != '\n' { // sketches often end each byte with a line
		return serialline.Noise
	}
	return 1
}

func (d *bytesDecoder) Decode(packet *serialline.Packet, emit func(input.Event)) {
	m, e := d[packet.Bytes[0]], packet.Event("")
	if m.control == nil {
		return
	}
	m.control.set(m.on, e, emit)
	if m.momentary {
		e.Uncertain = true
		m.control.set(false, e, emit)
	}
}

func (*bytesDecoder) Quiet(units.Time, func(input.Event)) {}
