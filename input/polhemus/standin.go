package polhemus

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"strings"

	"handeye/input/tracking/standin"
)

// StandIn plays a script on the far end of a serial cable, until the cable fails. Body n is station n+1. It streams
// only once it has been told to send binary records with the decoder's output list.
func StandIn(cable io.ReadWriter, model Model, script standin.Script) {
	list, binaryMode, stop := [...]string{",2,11,0\r", ",2,7,8,0\r"}[model], [...]string{"f", "F1\r"}[model], [...]byte{'c', 'P'}[model]
	var heard []byte
	endStream := func() {}
	for commands := bufio.NewReader(cable); ; {
		command, err := commands.ReadByte()
		if heard = append(heard, command); err != nil || command == stop {
			endStream()
		}
		if err != nil {
			return
		}
		if command == 'C' && strings.Contains(string(heard), list) && strings.Contains(string(heard), binaryMode) {
			ctx, end := context.WithCancel(context.Background())
			endStream = end
			go script.Play(ctx, func(tick standin.Tick) error {
				_, err := cable.Write(script.Mishaps.Garble(encode(model, script, tick)))
				return err
			})
		}
	}
}

func encode(model Model, script standin.Script, tick standin.Tick) (data []byte) {
	for body := range script.Bodies {
		pose, tracked := script.PoseAt(body, tick)
		if model == Fastrak {
			data = append(standin.AppendPose(append(data, '0', byte('1'+body), ' '), pose, metresPerInch), ' ')
			continue
		}
		status := byte(' ')
		if !tracked {
			status = 'a'
		}
		data = standin.AppendPose(append(data, 'L', 'Y', byte(1+body), 'C', status, 0, poseSize+5, 0), pose, metresPerInch)
		data = append(binary.LittleEndian.AppendUint32(data, uint32(tick.Stamp.Milliseconds())), ' ')
	}
	return data
}
