//go:build cgo

package headset

import (
	"slices"
	"time"

	"handeye/display"
	"handeye/display/headset/openxr"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	triggerName = "button1"
	// buttonDelay is the longest that a controller is believed to take to report.
	buttonDelay = 30 * time.Millisecond
)

// tracker turns a frame's poses and buttons into events. The zero tracker reports nothing.
type tracker struct {
	roles []string
	// mount is the paddle's pose in the grip's frame.
	mount units.Pose
	push  func(input.Event)

	gazeAt  units.Time
	pressed bool
	// changedAt and polledAt are when the button last changed, and when it was last read.
	changedAt, polledAt units.Time
}

func newTracker(settings display.Headset, elsewhere []string, hasGaze bool, push func(input.Event)) tracker {
	roles := []string{input.Head, input.Paddle}
	if hasGaze {
		roles = append(roles, input.Gaze)
	}
	return tracker{
		roles: slices.DeleteFunc(roles, func(role string) bool { return slices.Contains(elsewhere, role) }),
		mount: input.Stream{Offset: settings.PaddleOffset, Turn: settings.PaddleTurn}.Mount(), push: push,
	}
}

func (t *tracker) report(session *openxr.Session) {
	if t.push == nil {
		return
	}
	for _, role := range t.roles {
		if e, fresh := t.sample(session, role); fresh && session.Err() == nil {
			t.push(e)
		}
	}
	t.setButton(session.Button())
}

func (t *tracker) sample(session *openxr.Session, role string) (e input.Event, fresh bool) {
	e = input.Event{Kind: input.PoseSample, Source: role}
	var sample openxr.Sample
	switch {
	case role == input.Head:
		sample = session.Head()
		e.Pose = sample.Pose
	case role == input.Paddle:
		sample = session.Grip()
		e.Pose = sample.Pose.Compose(t.mount)
	case session.HasGaze:
		sample = session.Gaze()
		e.Kind, e.Vector = input.GazeSample, sample.Pose.Orientation.Rotate(units.Vec3{0, 0, -1})
		// An eye tracker slower than the display gives the same sample again.
		if sample.Time <= t.gazeAt {
			return e, false
		}
		t.gazeAt = sample.Time
	default:
		return e, false // the runtime came back without its eye tracker
	}
	e.Time, e.DeviceTime, e.Arrived, e.Invalid = sample.Time, sample.RuntimeTime, clock.Now(), !sample.Tracked
	return e, true
}

// noteStall reports a missed picture where no gap in the headset's own poses would show it.
func (t *tracker) noteStall(seen, due units.Time, period time.Duration) {
	own := slices.Contains(t.roles, input.Head) || slices.Contains(t.roles, input.Paddle)
	if length := due.Sub(seen); t.push != nil && !own && seen != 0 && length > period*3/2 {
		t.push(input.Event{Kind: input.Stall, Source: input.Display, Time: seen, Arrived: clock.Now(), ID: int(length.Milliseconds())})
	}
}

// release lets go of the button when the runtime can no longer say how it stands.
func (t *tracker) release() { t.setButton(false, 0) }

func (t *tracker) setButton(down bool, since units.Time) {
	now := clock.Now()
	if down != t.pressed {
		e := input.Event{Kind: input.KeyUp, Source: input.Buttons, Name: triggerName, Time: since, Arrived: now}
		if down {
			e.Kind = input.KeyDown
		}
		// Monado, for one, gives the time of some earlier change.
		if since <= max(t.changedAt, t.polledAt.Add(-buttonDelay)) || since > now {
			e.Time, e.Uncertain = now, true
		}
		t.changedAt = e.Time
		t.push(e)
	}
	t.pressed, t.polledAt = down, now
}
