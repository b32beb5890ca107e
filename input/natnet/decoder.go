// Package natnet reads rigid bodies and labelled markers from OptiTrack's Motive, in NatNet 3 and 4.
package natnet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

// Message ids.
const (
	messageConnect   = 0
	messageServer    = 1
	messageAskModels = 4
	messageModels    = 5
	messageFrame     = 7
	messageKeepAlive = 10
)

const (
	nameSize   = 256
	serverSize = nameSize + 23
	bodySize   = 38
	markerSize = 26
	// modelsChanged is one of a frame's flags.
	modelsChanged = 2
	// longestProcessing bounds the time from exposure to sending that is believed.
	longestProcessing = time.Second
)

// Version is NatNet's major and minor version.
type Version [2]byte

func (v Version) atLeast(other Version) bool { return bytes.Compare(v[:], other[:]) >= 0 }

// Server is what a server says of itself.
type Server struct {
	Name           string
	Version        Version
	TicksPerSecond int64
	// Multicast says whether frames go to Group, and not to each client.
	Multicast bool
	Group     netip.AddrPort
}

// Decoder reads one server's datagrams. Frames do not state their version, so it reads none before the server's info.
type Decoder struct {
	// Markers asks for labelled markers as well as rigid bodies.
	Markers bool
	Server  *Server
	// Models holds the names of rigid bodies by id, once they have come.
	Models map[int]string
	// ModelsChanged is set once a frame has said that those may no longer hold.
	ModelsChanged bool

	names  tracking.Names[body]
	frames tracking.Counter[uint32]
}

type body struct {
	marker bool
	id     int
	name   string
}

func (b body) spell() (name, alias string) {
	if b.marker {
		return fmt.Sprintf("marker%d.%d", uint32(b.id)>>16, b.id&0xFFFF), ""
	}
	return strconv.Itoa(b.id), b.name
}

// Decode acts on one datagram. An error means that this server cannot be read.
func (d *Decoder) Decode(datagram []byte, out *tracking.Batch) error {
	if len(datagram) < 4 || len(datagram) < 4+int(binary.LittleEndian.Uint16(datagram[2:])) {
		out.Garbled++
		return nil
	}
	payload := cursor{rest: datagram[4:][:binary.LittleEndian.Uint16(datagram[2:])]}
	switch id := binary.LittleEndian.Uint16(datagram); {
	case id == messageServer && d.Server == nil:
		return d.readServer(payload.rest)
	case d.Server == nil:
	case id == messageModels:
		d.readModels(&payload)
	case id == messageFrame:
		before := len(out.Samples)
		if d.readFrame(&payload, out); payload.short {
			out.Samples = out.Samples[:before]
			out.Garbled++
		}
	}
	return nil
}

func (d *Decoder) readServer(payload []byte) error {
	var fields [serverSize]byte
	copy(fields[:], payload)
	name, _, _ := bytes.Cut(fields[:nameSize], []byte{0})
	rest := fields[nameSize:]
	server := Server{
		Name:           fmt.Sprintf("%s %d.%d", bytes.ToValidUTF8(name, nil), rest[0], rest[1]),
		Version:        Version(rest[4:]),
		TicksPerSecond: int64(binary.LittleEndian.Uint64(rest[8:])),
		Multicast:      rest[18] != 0,
		Group:          netip.AddrPortFrom(netip.AddrFrom4([4]byte(rest[19:])), binary.LittleEndian.Uint16(rest[16:])),
	}
	if major := server.Version[0]; major < 3 || major > 4 || server.TicksPerSecond <= 0 {
		return fmt.Errorf("the server speaks NatNet %d.%d, and only 3 and 4 are read: turn on Motive's VRPN stream and use the vrpn driver",
			major, server.Version[1])
	}
	d.Server = &server
	return nil
}

// section reads the head of a section, and returns its count. From 4.1 a section states its size, and one that is
// not wanted is then skipped whole.
func (d *Decoder) section(c *cursor, wanted bool) int {
	count := c.count()
	if d.Server.Version.atLeast(Version{4, 1}) {
		if size := c.int32(); !wanted {
			c.take(size)
			return 0
		}
	}
	return count
}

func (d *Decoder) readFrame(c *cursor, out *tracking.Batch) {
	first := len(out.Samples)
	number := uint32(c.int32())
	c.each(d.section(c, false), func() { c.text(); c.take(12 * c.count()) }) // marker sets
	c.take(12 * d.section(c, false))                                         // unlabelled markers
	c.each(d.section(c, true), func() { d.readBody(c.take(bodySize), c, out) })
	c.each(d.section(c, false), func() { c.take(4); c.take(bodySize * c.count()) }) // skeletons
	if d.Server.Version.atLeast(Version{4, 1}) {
		d.section(c, false) // assets
	}
	c.each(d.section(c, d.Markers), func() { d.readMarker(c.take(markerSize), c, out) })
	for range 2 { // force plates, then devices
		c.each(d.section(c, false), func() { c.take(4); c.each(c.count(), func() { c.take(4 * c.count()) }) })
	}
	c.take(16) // timecode and seconds
	exposed, _, sent := c.int64(), c.int64(), c.int64()
	if c.short {
		return
	}
	// The flags stand before the end tag, whatever a version has put ahead of them.
	if flags := len(c.rest) - 6; flags >= 0 && c.rest[flags]&modelsChanged != 0 {
		d.ModelsChanged = true
	}
	stamp := tracking.Nanoseconds(exposed, d.Server.TicksPerSecond)
	age := time.Duration(tracking.Nanoseconds(sent-exposed, d.Server.TicksPerSecond))
	if exposed == 0 || age < 0 || age > longestProcessing {
		// Some cameras stamp no exposures, and a take that is played back has none of today's.
		stamp, age = tracking.Nanoseconds(sent, d.Server.TicksPerSecond), 0
	}
	frame := d.frames.Unwrap(number)
	for i := first; i < len(out.Samples); i++ {
		s := &out.Samples[i]
		s.Stamp, s.Age, s.Number, s.Numbered = stamp, age, frame, true
	}
}

func (d *Decoder) readBody(record []byte, c *cursor, out *tracking.Batch) {
	id := int(int32(binary.LittleEndian.Uint32(record)))
	turn := units.Rotation{V: tracking.Vector32(record[16:]), W: tracking.Float32(record[28:])}
	if !c.short {
		d.add(body{id: id, name: d.Models[id]}, units.Pose{Position: tracking.Vector32(record[4:]), Orientation: turn}, record[36]&1 != 0, out)
	}
}

func (d *Decoder) readMarker(record []byte, c *cursor, out *tracking.Batch) {
	// Markers of model 0 get a new id each time that they are found, so no rig can name one.
	if id := binary.LittleEndian.Uint32(record); d.Markers && !c.short && id>>16 != 0 {
		d.add(body{marker: true, id: int(id)}, units.PoseAt(tracking.Vector32(record[4:])), record[20]&1 == 0, out)
	}
}

func (d *Decoder) add(b body, pose units.Pose, tracked bool, out *tracking.Batch) {
	sample := tracking.Sample{Kind: input.PoseSample, Pose: pose, Invalid: !tracked}
	if d.names.Label(&sample, b, body.spell) {
		out.Add(sample)
	} else {
		out.Garbled++
	}
}

// readModels keeps the names that it has reached if it meets a model that it cannot skip.
func (d *Decoder) readModels(c *cursor) {
	const markerSet, rigidBody, skeleton = 0, 1, 2
	d.Models, d.ModelsChanged = map[int]string{}, false
	c.each(c.count(), func() {
		kind := c.int32()
		switch {
		case d.Server.Version.atLeast(Version{4, 1}):
			model := cursor{rest: c.take(c.int32())}
			if name, id := model.text(), model.int32(); kind == rigidBody && !c.short && !model.short {
				d.Models[id] = modelName(name)
			}
		case kind == markerSet:
			c.text()
			c.each(c.count(), func() { c.text() })
		case kind == rigidBody:
			if name, id := d.readBodyModel(c); !c.short {
				d.Models[id] = modelName(name)
			}
		case kind == skeleton:
			c.text()
			c.take(4)
			c.each(c.count(), func() { d.readBodyModel(c) })
		default:
			c.take(-1)
		}
	})
}

func modelName(name []byte) string {
	return string(bytes.ToValidUTF8(name[:min(len(name), nameSize)], nil))
}

func (d *Decoder) readBodyModel(c *cursor) (name []byte, id int) {
	name, id = c.text(), c.int32()
	c.take(16) // parent and offset
	markers := c.count()
	if c.take(16 * markers); d.Server.Version.atLeast(Version{4, 0}) {
		c.each(markers, func() { c.text() })
	}
	return name, id
}

func message(id uint16, payload []byte) []byte {
	return append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(nil, id), uint16(len(payload))), payload...)
}
