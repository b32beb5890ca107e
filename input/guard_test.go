package input_test

import (
	"slices"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/units"
)

// read is one read of a device, some milliseconds after the last.
type read struct {
	after          time.Duration
	presses, noise int
}

func guarded(ownClock bool, reads ...read) (passed inputtest.Log) {
	guard, now := input.Guard{Push: passed.Add, OwnClock: ownClock}, units.Time(time.Hour)
	for _, r := range reads {
		now = now.Add(r.after * time.Millisecond)
		guard.Pass(slices.Repeat([]input.Event{{Kind: input.KeyDown, Name: "a", Time: now}}, r.presses), r.noise, now)
	}
	return passed
}

func TestAPressAmidNoiseOrAfterAStallIsUncertain(t *testing.T) {
	inputtest.Expect(t, guarded(false, read{0, 1, 1}), "key_down a")
	inputtest.Expect(t, guarded(false, read{0, 1, 2}, read{150, 1, 0}, read{150, 1, 0}), "notice?; key_down a?; key_down a?; key_down a")
	inputtest.Expect(t, guarded(false, read{0, 0, 1}, read{1, 1, 1}), "notice?; key_down a?")
	inputtest.Expect(t, guarded(false, read{}, read{500, 1, 0}, read{50, 1, 0}), "key_down a?; key_down a")
	inputtest.Expect(t, guarded(false, read{}, read{1500, 0, 0}, read{1500, 1, 0}), "device_lost; device_found; key_down a?")
	inputtest.Expect(t, guarded(false, read{}, read{1500, 0, 0}, read{1, 1, 0}), "device_lost; device_found; key_down a?")
	inputtest.Expect(t, guarded(false, read{}, read{1500, 0, 0}, read{50, 1, 0}), "key_down a")
	inputtest.Expect(t, guarded(true, read{}, read{500, 1, 0}), "key_down a")
}

func TestAnUnrulyDeviceIsLostOnceUntilItIsCalm(t *testing.T) {
	calm := append(slices.Repeat([]read{{100, 0, 0}}, 11), read{100, 1, 0})
	for _, unruly := range []read{{1, 200, 0}, {1, 1, 40}} {
		inputtest.Expect(t, guarded(false, append(slices.Repeat([]read{unruly}, 5000), calm...)...), "device_lost; device_found; key_down a")
	}
}

func TestTenFingersAtAKilohertzPassWithNoAllocation(t *testing.T) {
	var passed int
	guard, now := input.Guard{Push: func(e input.Event) { passed += e.ID }}, units.Time(time.Hour)
	fingers := slices.Repeat([]input.Event{{Kind: input.TouchMove, ID: 1}}, 10)
	inputtest.NoAllocation(t, func() {
		passed = 0
		for range 1000 {
			now = now.Add(time.Millisecond)
			guard.Pass(fingers, 0, now)
		}
	})
	if passed != 10000 {
		t.Errorf("%d moves of the last second's passed", passed)
	}
}
