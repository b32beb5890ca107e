package smi

import (
	"context"
	"fmt"
	"strings"

	"handeye/input/tracking/standin"
)

// The stand-in's calibration area, in pixels.
const (
	StandInWidth  = 1920
	StandInHeight = 1080
)

// StandIn serves a script as a binocular iView X would, to whoever asks. Its eyes are two pixels apart.
func StandIn(address string, script standin.Script) (*standin.Server, error) {
	asked := ""
	return standin.ServeUDP(address, func(request standin.Request) {
		command, argument, _ := strings.Cut(strings.TrimSpace(string(request.Data)), " ")
		switch command {
		case "ET_FRM":
			asked = strings.Trim(argument, `"`)
		case "ET_EST":
			request.Stream(nil)
		case "ET_STR":
			format := strings.NewReplacer("%ET", "b", "%TU", "%[1]d", "%SX", "%.2[2]f  %.2[3]f", "%SY", "%.2[4]f %.2[4]f").Replace(asked)
			request.Stream(func(ctx context.Context) {
				script.Play(ctx, func(tick standin.Tick) error {
					var left, right, down float64
					if x, y, open := script.GazeAt(tick); open {
						left, right, down = x*StandInWidth-1, x*StandInWidth+1, y*StandInHeight
					}
					line := fmt.Appendf(nil, "ET_SPL "+format+"\n", tick.Stamp.Microseconds(), left, right, down)
					_, err := request.Socket.WriteToUDP(script.Mishaps.Garble(line), request.From)
					return err
				})
			})
		}
	})
}
