package lsl

import (
	"context"

	"handeye/input/tracking/standin"
)

// StandIn sends a script's bodies as a stream of liblsl's own, until the context ends. Each body has eight channels:
// x, y and z, the quaternion's x, y, z and w, and a confidence.
func StandIn(ctx context.Context, name string, script standin.Script) error {
	lib, err := load()
	if err != nil {
		return err
	}
	o, err := openOutlet(lib, name, "MoCap", 8*script.Bodies, script.Rate, formatDouble)
	if err != nil {
		return err
	}
	defer o.close()
	var values []float64
	script.Play(ctx, func(tick standin.Tick) error {
		values = values[:0]
		for body := range script.Bodies {
			pose, tracked := script.PoseAt(body, tick)
			at, turn, confidence := pose.Position, pose.Orientation, 0.0
			if tracked {
				confidence = 1
			}
			values = append(values, at[0], at[1], at[2], turn.V[0], turn.V[1], turn.V[2], turn.W, confidence)
		}
		o.pushNumbers(values, tick.Time.Add(script.StampAt(0)-script.Epoch))
		return nil
	})
	return nil
}
