// Package pupil reads gaze from Pupil Capture through its ZeroMQ network interface.
package pupil

import (
	"bytes"
	"errors"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

// longestRecord is many times the size of a gaze record, and bounds how deeply one can nest.
const longestRecord = 64 << 10

// Decoder reads the frames that follow a subscriber's handshake.
type Decoder struct {
	// MinConfidence is the least confidence of a valid sample.
	MinConfidence float64

	// part counts the frames of a message: the topic, then the record.
	part    int
	reader  bytes.Reader
	msgpack *msgpack.Decoder
	key     [32]byte
}

// Decode implements tracking.Decoder.
func (d *Decoder) Decode(data []byte, out *tracking.Batch) (int, error) {
	flags, body, length, err := cutFrame(data)
	if length == 0 || flags&frameCommand != 0 {
		return length, err
	}
	if d.part == 1 {
		d.decodeRecord(body, out)
	}
	if d.part++; flags&frameMore == 0 {
		d.part = 0
	}
	return length, nil
}

// decodeRecord acts on one msgpack gaze record.
func (d *Decoder) decodeRecord(data []byte, out *tracking.Batch) {
	r := record{seconds: [1]float64{math.NaN()}}
	if len(data) > longestRecord || d.read(data, &r) != nil || d.reader.Len() > 0 || !isTime(r.seconds[0]) {
		out.Garbled++
		return
	}
	// The scene camera has y down and z forward. When the eyes' lines diverge, their nearest point lies behind it.
	direction := units.Vec3{r.point[0], -r.point[1], -r.point[2]}
	if direction[2] > 0 {
		direction = direction.Mul(-1)
	}
	out.Add(tracking.Sample{
		Kind: input.GazeSample, Body: input.Gaze, Stamp: nanoseconds(r.seconds[0]), Invalid: !(r.confidence[0] >= d.MinConfidence),
		X: r.place[0], Y: 1 - r.place[1], Vector: direction, InPicture: direction == units.Vec3{},
	})
}

func isTime(seconds float64) bool { return math.Abs(seconds) < math.MaxInt64/2e9 }

func nanoseconds(seconds float64) int64 { return int64(math.Round(seconds * 1e9)) }

type record struct {
	seconds, confidence [1]float64
	place               [2]float64
	point               [3]float64
}

func (d *Decoder) read(data []byte, r *record) error {
	if d.reader.Reset(data); d.msgpack == nil {
		d.msgpack = msgpack.NewDecoder(&d.reader)
	}
	entries, err := d.msgpack.DecodeMapLen()
	for ; entries > 0 && err == nil; entries-- {
		var key []byte
		if key, err = d.readKey(); err != nil {
			break
		}
		switch string(key) {
		case "timestamp":
			err = d.readNumbers(r.seconds[:])
		case "confidence":
			err = d.readNumbers(r.confidence[:])
		case "norm_pos":
			err = d.readNumbers(r.place[:])
		case "gaze_point_3d":
			err = d.readNumbers(r.point[:])
		default:
			err = d.msgpack.Skip()
		}
	}
	return err
}

// readKey returns nil for a key that cannot be one of those wanted.
func (d *Decoder) readKey() ([]byte, error) {
	if code, err := d.msgpack.PeekCode(); err != nil || !msgpcode.IsFixedString(code) {
		return nil, d.msgpack.Skip()
	}
	length, err := d.msgpack.DecodeBytesLen()
	if err != nil {
		return nil, err
	}
	return d.key[:length], d.msgpack.ReadFull(d.key[:length])
}

// readNumbers reads one number, or a list of several.
func (d *Decoder) readNumbers(into []float64) (err error) {
	if len(into) > 1 {
		if length, err := d.msgpack.DecodeArrayLen(); err != nil || length != len(into) {
			return errors.New("not a list of the right length")
		}
	}
	for i := 0; i < len(into) && err == nil; i++ {
		into[i], err = d.msgpack.DecodeFloat64()
	}
	return err
}
