//go:build cgo

package window

import (
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/units"
)

func TestAPressCloseBehindAMoveSharesItsStamp(t *testing.T) {
	const moved = units.Time(time.Hour)
	for _, c := range []struct {
		kind        input.Kind
		afterMove   bool
		later, want time.Duration
	}{
		{input.TouchDown, true, 100 * time.Microsecond, 0},
		{input.TouchDown, true, time.Millisecond, time.Millisecond},
		{input.TouchDown, false, 100 * time.Microsecond, 100 * time.Microsecond},
		{input.KeyDown, true, 100 * time.Microsecond, 100 * time.Microsecond},
	} {
		var got inputtest.Log
		r := &reader{guard: input.Guard{Push: got.Add}}
		r.flush(waking{at: moved, forMove: c.afterMove})
		r.add(input.Event{Kind: c.kind})
		r.flush(waking{at: moved.Add(c.later)})
		if stamp := got[0].Time.Sub(moved); stamp != c.want {
			t.Errorf("%+v: stamped %v after the first waking", c, stamp)
		}
	}
}
