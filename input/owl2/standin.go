package owl2

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"sync"

	"handeye/input/tracking/standin"
)

// The stand-in's name ids, which no client may rely on.
const (
	standInNames = "table=names 0=internal 3=error 4=fatal 50=initialize 51=done 52=streaming 53=frequency " +
		"54=createtracker 55=assignmarker 60=raw 61=markers,0 62=rigids,0,1"
	standInInitialize = 50
	standInDone       = 51
	standInStreaming  = 52
	standInFrame      = 60
	standInMarkers    = 61
	standInRigids     = 62
)

// StandIn serves a script as a PhaseSpace server would. Body n is rigid n+1, with marker n at its origin.
// Unless nil, heard gets the content of each request.
func StandIn(address string, script standin.Script, heard func(string)) (*standin.Server, error) {
	return standin.ServeTCP(address, func(ctx context.Context, conn net.Conn) {
		var playing sync.WaitGroup
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		say := func(id uint16, text string) { _, _ = conn.Write(appendMessage(nil, id, typeText, 0, []byte(text))) }
		say(0, standInNames)
		say(0, "opened=1")
		for header := make([]byte, headerSize); ; {
			if _, err := io.ReadFull(conn, header); err != nil || sum(header[:8]) != 0 {
				return
			}
			content, _ := io.ReadAll(io.LimitReader(conn, int64(binary.LittleEndian.Uint32(header[4:])))) // the next read fails too
			if heard != nil {
				heard(string(content))
			}
			switch header[0] {
			case standInInitialize:
				say(standInInitialize, "initialized=1 timebase=1,1000000")
			case standInStreaming:
				playing.Go(func() { play(ctx, conn, script) })
			case standInDone:
				stop()
				playing.Wait()
				say(standInDone, "initialized=0")
				return
			}
		}
	})
}

func play(ctx context.Context, conn net.Conn, script standin.Script) {
	var markers, rigids, data []byte
	script.Play(ctx, func(tick standin.Tick) error {
		ticks := tick.Stamp.Microseconds()
		head := func(records []byte, id int) []byte {
			return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(records, uint64(id)), uint64(ticks))
		}
		markers, rigids = markers[:0], rigids[:0]
		for body := range script.Bodies {
			pose, tracked := script.PoseAt(body, tick)
			condition, at := -1.0, pose.Position.Mul(1000)
			if tracked {
				condition = 4
			}
			markers = standin.AppendFloats(head(markers, body), at[0], at[1], at[2], condition)
			rigids = standin.AppendFloats(standin.AppendPose(head(rigids, body+1), pose, 0.001), condition)
		}
		data = appendMessage(data[:0], standInFrame<<8|standInMarkers, typeMarkers, ticks, markers)
		data = appendMessage(data, standInFrame<<8|standInRigids, typeRigids, ticks, rigids)
		data = appendMessage(data, standInFrame, typeFrame, ticks, nil)
		_, err := conn.Write(script.Mishaps.Garble(data))
		return err
	})
}
