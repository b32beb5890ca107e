package vrpn

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"net"
	"strconv"
	"time"

	"handeye/input/tracking/standin"
)

// StandIn serves a script as a VRPN server would, with senders Body0, Body1 and so on. An untracked body is silent.
func StandIn(address string, script standin.Script) (*standin.Server, error) {
	const firstSender, poseID = 3, 11
	return standin.ServeTCP(address, func(ctx context.Context, conn net.Conn) {
		if _, err := io.ReadFull(conn, make([]byte, len(cookie))); err != nil {
			return
		}
		data := appendDescription([]byte(cookie), describeType, poseID, poseType)
		for body := range script.Bodies {
			data = appendDescription(data, describeSender, firstSender+body, "Body"+strconv.Itoa(body))
		}
		script.Play(ctx, func(tick standin.Tick) error {
			for body := range script.Bodies {
				if pose, tracked := script.PoseAt(body, tick); tracked {
					data = append(appendHeader(data, poseSize, tick.Stamp, firstSender+body, poseID), make([]byte, 8)...)
					at, turn := pose.Position, pose.Orientation
					for _, value := range []float64{at[0], at[1], at[2], turn.V[0], turn.V[1], turn.V[2], turn.W} {
						data = binary.BigEndian.AppendUint64(data, math.Float64bits(value))
					}
				}
			}
			_, err := conn.Write(script.Mishaps.Garble(data))
			data = data[:0]
			return err
		})
	})
}

func appendHeader(data []byte, size int, stamp time.Duration, sender, kind int) []byte {
	for _, field := range []int{headerSize + size, int(stamp / time.Second), int(stamp % time.Second / time.Microsecond), sender, kind, 0} {
		data = binary.BigEndian.AppendUint32(data, uint32(field))
	}
	return data
}

func appendDescription(data []byte, kind, id int, name string) []byte {
	size := 4 + len(name) + 1
	data = binary.BigEndian.AppendUint32(appendHeader(data, size, 0, id, kind), uint32(len(name)+1))
	return append(append(data, name...), make([]byte, 1+(-size&7))...)
}
