// Package owl2 reads rigid bodies and markers from a PhaseSpace server over TCP.
package owl2

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

const (
	headerSize = 16
	markerSize = 32
	rigidSize  = 48
	// ticksPerSecond is the time base that is asked for.
	ticksPerSecond = 1_000_000
)

// Types of message.
const (
	typeText    = 1
	typeInts    = 2
	typeFloats  = 3
	typeError   = 0x7F
	typeFrame   = 0x80
	typeMarkers = 0x84
	typeRigids  = 0x85
)

// Decoder follows one connection from its first byte.
type Decoder struct {
	// Opened and Initialized mark the steps of the handshake.
	Opened, Initialized bool
	// Complaint is the server's latest error.
	Complaint string

	// ids holds this session's number for each name.
	ids map[string]byte
	// A tick lasts tickNumerator/tickDenominator seconds, if the server has stated a time base.
	tickNumerator, tickDenominator int64
	// scale multiplies the server's millimetres, if another client has set it.
	scale float64
	names tracking.Names[body]
}

type body struct {
	rigid bool
	id    uint32
}

func (b body) spell() (name, alias string) {
	number := strconv.FormatUint(uint64(b.id), 10)
	if b.rigid {
		return "rigid" + number, number
	}
	return "marker" + number, ""
}

// Decode implements tracking.Decoder.
func (d *Decoder) Decode(data []byte, out *tracking.Batch) (int, error) {
	if len(data) < headerSize {
		return 0, nil
	}
	size := binary.LittleEndian.Uint32(data[4:])
	if sum(data[:8]) != 0 || size > tracking.MaxMessage {
		return 0, errors.New("it sent a header that is not OWL2's: check the driver's name and the port, or restart the server")
	}
	length := headerSize + int(size)
	if len(data) < length {
		return 0, nil
	}
	id, ticks, content := data[0], int64(binary.LittleEndian.Uint64(data[8:])), data[headerSize:length]
	switch data[2] {
	case typeText:
		if id == 0 || d.isNamed(id, "initialize") || d.isNamed(id, "done") {
			return length, d.readText(string(content))
		}
	case typeError:
		if id == 0 || d.isNamed(id, "error") || d.isNamed(id, "fatal") {
			if d.Complaint = fmt.Sprintf("%.200q", content); !d.Initialized || d.isNamed(id, "fatal") {
				return 0, fmt.Errorf("the server says %s: close any other client, or set slave = true to join it", d.Complaint)
			}
		}
	case typeFloats:
		if d.isNamed(id, "scale") && len(content) == 4 {
			d.scale = tracking.Float32(content)
		}
	case typeInts:
		if d.isNamed(id, "timebase") && len(content) == 8 {
			d.setTimebase(int64(binary.LittleEndian.Uint32(content)), int64(binary.LittleEndian.Uint32(content[4:])))
		}
	case typeMarkers:
		if d.isNamed(id, "markers") {
			d.readRecords(content, markerSize, ticks, out)
		}
	case typeRigids:
		if d.isNamed(id, "rigids") {
			d.readRecords(content, rigidSize, ticks, out)
		}
	}
	return length, nil
}

func (d *Decoder) isNamed(id byte, name string) bool {
	known, found := d.ids[name]
	return found && known == id
}

func (d *Decoder) readText(text string) error {
	table := ""
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		first, second, _ := strings.Cut(value, ",")
		id, err := strconv.ParseUint(key, 10, 8)
		switch {
		case key == "table":
			table = value
		case table == "names" && err == nil && len(d.ids) < tracking.MaxBodies:
			if d.ids == nil {
				d.ids = map[string]byte{}
			}
			d.ids[first] = byte(id)
		case key == "opened":
			d.Opened = value == "1"
		case key == "initialized" && value == "0" && d.Initialized:
			return io.EOF
		case key == "initialized":
			d.Initialized = value == "1"
		case key == "timebase":
			numerator, _ := strconv.ParseInt(first, 10, 32) // what is no number is no time base
			denominator, _ := strconv.ParseInt(second, 10, 32)
			d.setTimebase(numerator, denominator)
		case key == "scale" && table == "":
			d.scale, _ = strconv.ParseFloat(value, 64) // likewise
		}
	}
	return nil
}

func (d *Decoder) setTimebase(numerator, denominator int64) {
	if numerator > 0 && denominator > 0 {
		d.tickNumerator, d.tickDenominator = numerator, denominator
	}
}

// readRecords does not wait for the message that closes a frame: each record has its own time.
func (d *Decoder) readRecords(content []byte, size int, frameTicks int64, out *tracking.Batch) {
	if len(content)%size != 0 {
		out.Garbled++
		return
	}
	for ; len(content) > 0; content = content[size:] {
		sample := tracking.Sample{
			Kind:    input.PoseSample,
			Stamp:   d.nanoseconds(int64(binary.LittleEndian.Uint64(content[8:]))),
			Invalid: !(tracking.Float32(content[size-4:]) > 0),
			Pose:    units.PoseAt(tracking.Vector32(content[16:])),
		}
		if sample.Invalid {
			sample.Stamp = d.nanoseconds(frameTicks) // nothing in such a record can be trusted
		}
		if size == rigidSize {
			sample.Pose = tracking.Pose32(content[16:])
		}
		if d.scale > 0 {
			sample.Pose.Position = sample.Pose.Position.Mul(1 / d.scale)
		}
		if d.names.Label(&sample, body{size == rigidSize, binary.LittleEndian.Uint32(content)}, body.spell) {
			out.Add(sample)
		} else {
			out.Garbled++
		}
	}
}

func (d *Decoder) nanoseconds(ticks int64) int64 {
	if d.tickDenominator == 0 {
		return tracking.Nanoseconds(ticks, ticksPerSecond)
	}
	return tracking.Nanoseconds(ticks*d.tickNumerator, d.tickDenominator)
}

func sum(data []byte) (total byte) {
	for _, b := range data {
		total += b
	}
	return total
}

func appendMessage(data []byte, id uint16, kind byte, ticks int64, content []byte) []byte {
	start := len(data)
	data = append(binary.LittleEndian.AppendUint16(data, id), kind, 0)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(content)))
	data[start+3] = -sum(data[start:])
	return append(binary.LittleEndian.AppendUint64(data, uint64(ticks)), content...)
}
