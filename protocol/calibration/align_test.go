package calibration

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/units"
)

// holder moves a body as an AlignTask asks, in front of a tracker that stands somewhere in the room.
type holder struct {
	*toucher
	task    *AlignTask
	tracker units.Pose
	// spoil changes what the tracker reports.
	spoil  func(step int, place units.Vec3) units.Vec3
	random *rand.Rand
}

// Animate completes the stage for a task that may ask for frames.
func (*toucher) Animate(bool) {}

func newHolder(to string) *holder {
	task := NewAlignTask(AlignPlan{To: to, Thing: "paddle", Landmarks: FloorSquare(), ToleranceMM: 10})
	return &holder{
		toucher: newToucher(task), task: task, random: rand.New(rand.NewPCG(1, 1)),
		tracker: units.Pose{Position: units.Vec3{2, 3, -1}, Orientation: mgl64.AnglesToQuat(2.5, -0.4, 1, mgl64.YXZ)},
		spoil:   func(_ int, place units.Vec3) units.Vec3 { return place },
	}
}

func (h *holder) hold(tremor float64, seen bool) {
	number := len(h.task.held)
	step := h.task.steps[number]
	place := step.place.Add(step.away.Mul(0.2))
	n := float64(number)
	head := units.Pose{Position: units.Vec3{math.Sin(2 * n), 1.4 + 0.3*math.Cos(3*n), math.Cos(n)}, Orientation: mgl64.AnglesToQuat(math.Sin(n), 0.6*math.Cos(2*n), 0, mgl64.YXZ)}
	if h.task.plan.To == ToHeadset {
		place = head.Apply(units.Vec3{0.02, 0.1, -0.08})
	}
	h.press(input.KeySpace)
	for pressed := h.now; h.now < h.timer; {
		noise := units.Vec3{h.random.NormFloat64(), h.random.NormFloat64(), h.random.NormFloat64()}.Mul(tremor)
		if h.now.Sub(pressed) < alignWait/2 {
			noise[0] += 0.1 // the key jolts the hand
		}
		h.send(input.Event{Kind: input.PoseSample, Source: AlignProbe, Pose: units.PoseAt(h.spoil(number, h.tracker.Inverse().Apply(place.Add(noise)))), Invalid: !seen})
		head.Orientation = head.Orientation.Scale(-1)
		h.send(input.Event{Kind: input.PoseSample, Source: input.Head, Pose: head})
	}
	h.send(input.Event{Kind: input.Timer})
}

func (h *holder) finish() (input.Alignment, error) {
	for range len(h.task.steps) - len(h.task.held) {
		h.hold(0.0005, true)
	}
	h.press(input.KeySpace)
	return h.task.Result()
}

func TestEachWayOfAligningFindsTheTracker(t *testing.T) {
	for _, to := range []string{ToScreen, ToRoom, ToHeadset} {
		h := newHolder(to)
		found, err := h.finish()
		nearby := units.Vec3{0.1, 0.2, 0.3}
		if wrong := found.Pose().Apply(h.tracker.Inverse().Apply(nearby)).Sub(nearby).Len(); err != nil || wrong > 0.001 || !h.ended[0] {
			t.Errorf("%s: %v m out, and %v", to, wrong, err)
		}
		if found.ResidualMM < 0.03 || found.ResidualMM > 0.5 || !strings.HasPrefix(h.task.Summary(), "Residual 0.") {
			t.Errorf("%s: %s", to, h.task.Summary())
		}
	}
}

func TestEachFaultOfATrackerIsNamedAndNothingIsSaved(t *testing.T) {
	for want, spoil := range map[string]func(int, units.Vec3) units.Vec3{
		"mirrored":           func(_ int, p units.Vec3) units.Vec3 { return units.Vec3{p[0], p[1], -p[2]} },
		"2.54 times the":     func(_ int, p units.Vec3) units.Vec3 { return p.Mul(2.54) },
		"near one line":      func(int, units.Vec3) units.Vec3 { return units.Vec3{} },
		"mm, at step 3.\nNo": func(step int, p units.Vec3) units.Vec3 { return p.Add(map[int]units.Vec3{2: {0.05, 0.05, 0.05}}[step]) },
	} {
		h := newHolder(ToRoom)
		h.spoil = spoil
		if _, err := h.finish(); err == nil || h.ended[0] || !strings.Contains(h.task.Summary(), want) {
			t.Errorf("wanted %q, got %q", want, h.task.Summary())
		}
	}
}

func TestAHoldThatSwaysOrIsUnseenIsAskedForAgain(t *testing.T) {
	h := newHolder(ToScreen)
	for want, hold := range map[string]func(){"It moved by": func() { h.hold(0.01, true) }, "did not see the paddle": func() { h.hold(0, false) }} {
		if hold(); !strings.Contains(h.scene.Items[0].Text, want) || !strings.Contains(h.scene.Items[0].Text, "Step 1 of 7") {
			t.Errorf("it shows %q", h.scene.Items[0].Text)
		}
	}
	if _, err := h.task.Result(); err == nil {
		t.Error("an unfinished alignment gave a result")
	}
}

func TestLandmarksThatSettleNothingAreRefused(t *testing.T) {
	for _, landmarks := range [][]units.Vec3{FloorSquare()[:3], {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0.01}}} {
		if (AlignPlan{To: ToRoom, Landmarks: landmarks}).Check() == nil {
			t.Errorf("%v passed", landmarks)
		}
	}
}
