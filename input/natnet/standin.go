package natnet

import (
	"context"
	"encoding/binary"
	"net"
	"strconv"
	"time"

	"handeye/input/tracking/standin"
)

const (
	standInTick = 100 * time.Nanosecond
	// StandInProcessing is how long before it is sent each of the stand-in's frames was exposed.
	StandInProcessing = 5 * time.Millisecond
)

// StandIn serves a script as Motive would in unicast. Body n has id n+1 and the name Body<n>, and its labelled
// marker 1 lies at its origin. Frames have something in every section that a client must skip.
func StandIn(address string, script standin.Script, version Version) (*standin.Server, error) {
	return standin.ServeUDP(address, func(request standin.Request) {
		send := func(id uint16, payload []byte) error {
			_, err := request.Socket.WriteToUDP(script.Mishaps.Garble(message(id, payload)), request.From)
			return err
		}
		switch binary.LittleEndian.Uint16(request.Data) {
		case messageConnect:
			_ = send(messageServer, encodeServer(version, net.UDPAddr{}))
			request.Stream(func(ctx context.Context) {
				script.Play(ctx, func(tick standin.Tick) error { return send(messageFrame, encodeFrame(script, tick, version)) })
			})
		case messageAskModels:
			_ = send(messageModels, encodeModels(script.Bodies, version))
		}
	})
}

func ints(data []byte, values ...int) []byte {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(value))
	}
	return data
}

// sized appends a count or a kind, then the content, with its size between them from 4.1.
func sized(data []byte, version Version, head int, content []byte) []byte {
	if data = ints(data, head); version.atLeast(Version{4, 1}) {
		data = ints(data, len(content))
	}
	return append(data, content...)
}

func encodeServer(version Version, group net.UDPAddr) []byte {
	data := make([]byte, serverSize)
	copy(data, "Stand-in")
	rest := data[nameSize:]
	copy(rest[4:], version[:])
	binary.LittleEndian.PutUint64(rest[8:], uint64(time.Second/standInTick))
	binary.LittleEndian.PutUint16(rest[16:], uint16(group.Port))
	rest[18] = byte(copy(rest[19:], group.IP.To4()) / 4)
	return data
}

func encodeModels(bodies int, version Version) []byte {
	data := sized(ints(nil, 1+bodies), version, 0, append(ints([]byte("all\x00"), 1), "tip\x00"...))
	for body := range bodies {
		model := ints([]byte("Body"+strconv.Itoa(body)+"\x00"), body+1, -1, 0, 0, 0)
		if version.atLeast(Version{4, 2}) {
			model = standin.AppendFloats(model, 0, 0, 0, 1)
		}
		if model = ints(model, 1, 0, 0, 0, 0); version.atLeast(Version{4, 0}) {
			model = append(model, "tip\x00"...)
		}
		data = sized(data, version, 1, model)
	}
	return data
}

func encodeFrame(script standin.Script, tick standin.Tick, version Version) []byte {
	var bodies, markers []byte
	for body := range script.Bodies {
		pose, tracked := script.PoseAt(body, tick)
		at, turn, flag := pose.Position, pose.Orientation, byte(0)
		if tracked {
			flag = 1
		}
		bodies = append(standin.AppendFloats(ints(bodies, body+1), at[0], at[1], at[2], turn.V[0], turn.V[1], turn.V[2], turn.W, 0), flag, 0)
		markers = append(standin.AppendFloats(ints(markers, (body+1)<<16|1), at[0], at[1], at[2], 0.01), 1-flag, 0, 0, 0, 0, 0)
	}
	data := sized(ints(nil, tick.Number), version, 1, ints([]byte("all\x00"), 1, 7, 7, 7))
	data = sized(data, version, 1, ints(nil, 7, 7, 7))
	data = sized(data, version, script.Bodies, bodies)
	data = sized(data, version, 1, append(ints(nil, 9, 1), make([]byte, bodySize)...))
	if version.atLeast(Version{4, 1}) {
		data = sized(data, version, 1, append(ints(nil, 8, 0, 1), make([]byte, markerSize)...))
	}
	data = sized(data, version, script.Bodies, markers)
	data = sized(data, version, 1, ints(nil, 1, 2, 1, 7, 2, 7, 7))
	data = sized(data, version, 1, ints(nil, 2, 1, 0))
	data = ints(data, 0, 0, 0, 0)
	sent := tick.Stamp
	for _, stamp := range []time.Duration{sent - StandInProcessing, sent, sent} {
		data = binary.LittleEndian.AppendUint64(data, uint64(stamp/standInTick))
	}
	if version.atLeast(Version{4, 1}) {
		data = ints(data, 0, 0)
	}
	return append(data, 0, 0, 0, 0, 0, 0)
}
