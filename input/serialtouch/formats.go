// Package serialtouch reads the serial touch formats that have no checksum: Elo's legacy ones, 3M's and eGalax's.
package serialtouch

import "handeye/input/serialline"

// Format is one wire format.
type Format struct {
	name string
	// span is the number of steps along an axis.
	span int
	// frame is as serialline.Decoder's.
	frame func(data []byte) int
	// parse returns false for a packet that answers a command.
	parse func(packet []byte) (s sample, isTouch bool)
	// neverLifts marks a format in which silence is the only sign of a lift.
	neverLifts bool
	// tellsPower marks a controller that holds DSR high while it has power.
	tellsPower bool
	// ping is answered by a controller that is alive. setUp follows it; none of it is saved in the controller.
	ping  []byte
	setUp [][]byte
}

type sample struct {
	x, y     int
	touching bool
}

// match frames a packet of fixed length: each byte under its mask must have its value.
func match(data []byte, masks, values string) int {
	for i := range len(masks) {
		if i == len(data) {
			return serialline.Incomplete
		}
		if data[i]&masks[i] != values[i] {
			return serialline.Noise
		}
	}
	return len(masks)
}

func eloPosition(p []byte, touching bool) (sample, bool) {
	return sample{int(p[0]&0x3F)<<6 | int(p[1]&0x3F), int(p[2]&0x3F)<<6 | int(p[3]), touching}, true
}

// Elo6 is Elo's E281A-4002, in which a pressure of 0 is the lift.
func Elo6() Format {
	return Format{
		name: "Elo E281A-4002", span: 1 << 12, tellsPower: true,
		frame: func(data []byte) int { return match(data, "\xC0\xC0\xC0\xC0\xFF\xF0", "\xC0\x80\x40\x00\x00\x00") },
		parse: func(p []byte) (sample, bool) { return eloPosition(p, p[5] != 0) },
	}
}

// Elo4 is Elo's E271-140.
func Elo4() Format {
	return Format{
		name: "Elo E271-140", span: 1 << 12, neverLifts: true, tellsPower: true,
		frame: func(data []byte) int { return match(data, "\xC0\xC0\xC0\xC0", "\xC0\x80\x40\x00") },
		parse: func(p []byte) (sample, bool) { return eloPosition(p, true) },
	}
}

// Elo3 is Elo's E261-280. The lift is read from the lead byte, as Elo's manual has it; Linux reads it from X.
func Elo3() Format {
	const leastCoordinate = 2
	return Format{
		name: "Elo E261-280", span: 1 << 8, tellsPower: true,
		frame: func(data []byte) int {
			length := match(data, "\x7F\x00\x00", "\x01\x00\x00")
			if length > 0 && min(data[1], data[2]) < leastCoordinate {
				return serialline.Noise
			}
			return length
		},
		parse: func(p []byte) (sample, bool) { return sample{int(p[1]), int(p[2]), p[0] == 0x01}, true },
	}
}

// MicroTouch is 3M's Format Tablet. Y is flipped, as Linux flips it.
func MicroTouch() Format {
	const span, opening, touching = 1 << 14, 0x01, 0x40
	return Format{
		name: "3M MicroTouch", span: span,
		ping: []byte("\x01Z\r"), setUp: [][]byte{[]byte("\x01FT\r"), []byte("\x01MS\r")},
		frame: func(data []byte) int {
			if data[0] == opening {
				return match(data, "\xFF\xFE\xFF", "\x010\r") // '0' is success, '1' failure
			}
			return match(data, "\x80\x80\x80\x80\x80", "\x80\x00\x00\x00\x00")
		},
		parse: func(p []byte) (sample, bool) {
			if p[0] == opening {
				return sample{}, false
			}
			return sample{int(p[2])<<7 | int(p[1]), span - 1 - (int(p[4])<<7 | int(p[3])), p[0]&touching != 0}, true
		},
	}
}

// EGalax is EETI's format. Positions of 11 to 14 bits are all scaled to 14, as Linux scales them.
func EGalax() Format {
	const ping, hasPressure, touching = "\x0A\x01A", 0x40, 0x01
	const masks, values = "\x80\x80\x80\x80\x80\x80", "\x80\x00\x00\x00\x00\x00"
	return Format{
		name: "eGalax", span: 1 << 14, ping: []byte(ping),
		frame: func(data []byte) int {
			switch {
			case data[0] == ping[0]:
				return match(data, "\xFF\xFF\xFF", ping)
			case data[0]&hasPressure != 0:
				return match(data, masks, values)
			}
			return match(data, masks[:5], values)
		},
		parse: func(p []byte) (sample, bool) {
			if p[0] == ping[0] {
				return sample{}, false
			}
			shift := 3 - p[0]>>1&3
			axis := func(high, low byte) int { return (int(high&(0x7F>>shift))<<7 | int(low)) << shift }
			return sample{axis(p[1], p[2]), axis(p[3], p[4]), p[0]&touching != 0}, true
		},
	}
}
