package responsebox

import (
	"strconv"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/units"
)

// NewBytes returns the driver of a box that sends one byte for each press and release.
func NewBytes(path, role string, options input.Options) input.Driver {
	return serialline.NewDriver(path, baudOf(options), bytesBox{role, options})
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
type bytesDecoder [256]struct {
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
	_, namesLight := table[input.Light]
	var d bytesDecoder
	for name, codes := range table {
		c := newControl(name, options)
		c.isLight = c.isLight || role == input.Photodiode && !namesLight && options.Light == ""
		for i, code := range codes {
			meaning := &d[byte(code)]
			meaning.control, meaning.on, meaning.momentary = &c, i == 0, len(codes) == 1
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
	meaning, e := d[packet.Bytes[0]], packet.Event("")
	if meaning.control == nil {
		return
	}
	meaning.control.set(meaning.on, e, emit)
	if meaning.momentary {
		e.Uncertain = true
		meaning.control.set(false, e, emit)
	}
}

func (*bytesDecoder) Quiet(units.Time, func(input.Event)) {}
