// Package polhemus reads the binary records of a Polhemus Fastrak, Liberty or Patriot on a serial port.
package polhemus

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"time"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/input/tracking"
	"handeye/units"
)

// Model is a family of devices with one protocol.
type Model int

// The models. A Patriot speaks as a Liberty does.
const (
	Fastrak Model = iota
	Liberty
)

const (
	metresPerInch = 0.0254
	poseSize      = 28
	// farthest is beyond the range of any source, in inches.
	farthest = 400
)

func (m Model) headerSize() int { return [...]int{3, 8}[m] }
func (m Model) recordSize() int { return [...]int{32, 41}[m] }
func (m Model) stations() byte  { return [...]byte{4, 16}[m] }

// Decoder is a serialline.Decoder that adds its samples to Out.
type Decoder struct {
	Model Model
	Out   *tracking.Batch

	milliseconds tracking.Counter[uint32]
	names        tracking.Names[byte]
	// told holds the error last passed on for each of a Fastrak's stations.
	told [5]byte
}

// Frame implements serialline.Decoder. Records have no checksum, so all that is known of one is checked.
func (d *Decoder) Frame(data []byte) int {
	size := d.Model.recordSize()
	if first := data[0]; d.Model == Fastrak && first != '0' || d.Model == Liberty && first != 'L' && first != 'P' {
		return serialline.Noise
	}
	if len(data) < size {
		return serialline.Incomplete
	}
	if d.Model == Liberty {
		if tag := string(data[:2]); tag != "LY" && tag != "PA" || int(binary.LittleEndian.Uint16(data[6:])) != size-d.Model.headerSize() {
			return serialline.Noise
		}
	}
	station, _ := d.header(data)
	if station < 1 || station > d.Model.stations() || data[size-1] != ' ' {
		return serialline.Noise
	}
	// A Liberty's header is proof enough. A Fastrak's could be chance.
	if d.Model == Fastrak && (!isStatus(data[2]) || !isSound(tracking.Pose32(data[3:]))) {
		return serialline.Noise
	}
	return size
}

func isStatus(b byte) bool { return b == ' ' || b == 0 || b|0x20 >= 'a' && b|0x20 <= 'z' }

func isSound(pose units.Pose) bool {
	return math.Abs(pose.Orientation.Len()-1) < 0.01 && pose.Position.Len() < farthest
}

// header returns a record's station, and whether it reports an error. A Fastrak's letter is the latest error of
// its built-in test, however long ago, so it says nothing of this record.
func (d *Decoder) header(record []byte) (station byte, failed bool) {
	if d.Model == Fastrak {
		return record[1] - '0', false
	}
	return record[2], record[4] != ' ' && record[4] != 0
}

// Decode implements serialline.Decoder.
func (d *Decoder) Decode(packet *serialline.Packet, _ func(input.Event)) {
	station, failed := d.header(packet.Bytes)
	content := packet.Bytes[d.Model.headerSize():]
	sample := tracking.Sample{
		Kind: input.PoseSample, Pose: tracking.Pose32(content), Age: packet.Arrived.Sub(packet.Began), Clockless: d.Model == Fastrak,
		Stale: packet.Stale,
	}
	if code := packet.Bytes[2]; d.Model == Fastrak && code > ' ' && code != d.told[station] {
		d.told[station] = code
		d.Out.Notice = fmt.Sprintf("the Fastrak reports the error %q for station %d: %s", code, station, adviceOn(code))
	}
	sample.Invalid = failed || !isSound(sample.Pose)
	if d.Model == Liberty {
		sample.Stamp = d.milliseconds.Unwrap(binary.LittleEndian.Uint32(content[poseSize:])) * int64(time.Millisecond)
	}
	d.names.Label(&sample, station, func(station byte) (string, string) { return strconv.Itoa(int(station)), "" })
	d.Out.Add(sample)
}

func adviceOn(code byte) string {
	switch code {
	case 'j':
		return "its signal was saturated, so keep the sensor further from the source"
	case 'k', 'l':
		return "its signal was too weak, so keep the sensor nearer the source, and check its cable"
	}
	return "look it up under Built-In-Test in the manual"
}

// Quiet implements serialline.Decoder.
func (*Decoder) Quiet(units.Time, func(input.Event)) {}
