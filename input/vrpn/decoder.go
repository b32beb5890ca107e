// Package vrpn reads poses from a VRPN server over TCP.
package vrpn

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

const (
	cookie       = "vrpn: ver. 07.38  0\x00\x00\x00\x00\x00"
	majorVersion = "vrpn: ver. 07."
	headerSize   = 24
	poseSize     = 64
	poseType     = "vrpn_Tracker Pos_Quat"
	longestName  = 256
)

// The types of message that need no description.
const (
	describeSender = -1
	describeType   = -2
	disconnect     = -5
)

// Decoder follows one connection from its first byte.
type Decoder struct {
	// Version is the server's, once its cookie has come.
	Version string

	senders map[int32]string
	// poseID is the server's number for poses, once it has described them.
	poseID    int32
	poseKnown bool
	names     tracking.Names[sensor]
}

type sensor struct {
	sender string
	number int32
}

// spell names sensor 0 after its sender, since most senders have no other.
func (s sensor) spell() (body, alias string) {
	full := s.sender + "/" + strconv.Itoa(int(s.number))
	if s.number == 0 {
		return s.sender, full
	}
	return full, ""
}

// Decode implements tracking.Decoder.
func (d *Decoder) Decode(data []byte, out *tracking.Batch) (int, error) {
	if len(data) < headerSize {
		return 0, nil
	}
	if d.Version == "" {
		if !bytes.HasPrefix(data, []byte(majorVersion)) {
			return 0, fmt.Errorf("its greeting %q is not that of VRPN 7: check the driver's name and the port", data[:16])
		}
		d.Version, d.senders = string(data[11:16]), map[int32]string{}
		return len(cookie), nil
	}
	length := binary.BigEndian.Uint32(data)
	if length < headerSize || length > tracking.MaxMessage {
		return 0, fmt.Errorf("it sent a message of %d bytes, which is not VRPN: restart the server", length)
	}
	padded := (int(length) + 7) &^ 7
	if len(data) < padded {
		return 0, nil
	}
	sender, kind, payload := integer(data[12:]), integer(data[16:]), data[headerSize:length]
	switch {
	case kind == disconnect:
		return 0, io.EOF
	case kind == describeSender || kind == describeType:
		d.describe(kind, sender, payload, out)
	case kind == d.poseID && d.poseKnown:
		stamp := int64(binary.BigEndian.Uint32(data[4:]))*1e9 + int64(binary.BigEndian.Uint32(data[8:]))*1e3
		d.pose(d.senders[sender], stamp, payload, out)
	}
	return padded, nil
}

func (d *Decoder) describe(kind, id int32, payload []byte, out *tracking.Batch) {
	name, _, _ := bytes.Cut(payload[min(4, len(payload)):], []byte{0})
	switch {
	case len(name) > longestName || kind == describeSender && len(d.senders) >= tracking.MaxBodies:
		out.Garbled++
	case kind == describeSender:
		d.senders[id] = string(bytes.ToValidUTF8(name, nil))
	case string(name) == poseType:
		d.poseID, d.poseKnown = id, true
	}
}

func (d *Decoder) pose(sender string, stamp int64, payload []byte, out *tracking.Batch) {
	sample := tracking.Sample{Kind: input.PoseSample, Stamp: stamp}
	if len(payload) != poseSize || sender == "" || !d.names.Label(&sample, sensor{sender, integer(payload)}, sensor.spell) {
		out.Garbled++
		return
	}
	var v [7]float64
	for i := range v {
		v[i] = math.Float64frombits(binary.BigEndian.Uint64(payload[8+8*i:]))
	}
	sample.Pose = units.Pose{Position: units.Vec3(v[:3]), Orientation: units.Rotation{V: units.Vec3(v[3:6]), W: v[6]}}
	out.Add(sample)
}

func integer(data []byte) int32 { return int32(binary.BigEndian.Uint32(data)) }
