package rig

import (
	"regexp"

	"handeye/internal/tomlfile"
	"handeye/units"
)

const longestLatency units.Milliseconds = 250

var startKeys = regexp.MustCompile(`^(|space|enter|left|right|up|down|automatic|[a-pr-z0-9]|button[0-9]+)$`)

func (r *Rig) check(f *tomlfile.File) {
	r.checkScreen(f)
	r.checkTouch(f)
	key := r.Keyboard.StartKey
	_, isBoxButton := r.Buttons.Bytes[key]
	f.Require(startKeys.MatchString(key) || isBoxButton, "keyboard.start_key",
		`is %q: use space, enter, left, right, up, down, a digit, a letter other than q (which stops), a button such as "button1", or "automatic"`, key)
	tomlfile.Between(f, "keyboard.latency_ms", r.Keyboard.Latency, 0, longestLatency)
	r.Keyboard.Check(f, "keyboard")
	r.Buttons.Check(f, "buttons")
	r.Photodiode.Check(f, "photodiode")
	f.Require(!f.Has("buttons") || r.Buttons.Spec != "", "buttons.device", "is missing: name the box, or take the table out")
	f.Require(!f.Has("photodiode") || r.Photodiode.Spec != "", "photodiode.device", "is missing: name it, or take the table out")
	r.Trigger.Check(f, "trigger")
	if r.Headset != nil {
		r.Headset.Check(f, "headset")
	}
	r.Trackers.Check(f)
}

func (r *Rig) checkScreen(f *tomlfile.File) {
	s := r.Screen
	if f.Has("screen.width_cm") || f.Has("screen.height_cm") || f.Has("screen.distance_cm") {
		for i, length := range []float64{s.WidthCM, s.HeightCM, s.DistanceCM} {
			if key := "screen." + []string{"width_cm", "height_cm", "distance_cm"}[i]; f.Has(key) {
				tomlfile.Between(f, key, length, 3, 1000)
			} else {
				f.Require(false, key, "is missing: give the width, the height and the distance together")
			}
		}
	}
	tomlfile.Between(f, "screen.latency_ms", s.Latency, 0, longestLatency)
	s.Patch.Check(f, "screen.patch")
	s.Gamma.Check(f, "screen.gamma")
}

func (r *Rig) checkTouch(f *tomlfile.File) {
	t := r.Touch
	f.Require(t.Spec != "", "touch.device", "is empty: use %q, or a string from `handeye devices`", Pointer)
	t.Check(f, "touch")
	tomlfile.Between(f, "touch.latency_ms", t.Latency, 0, longestLatency)
	tomlfile.Between(f, "touch.drift_tolerance_deg", t.DriftTolerance, 0, 20)
	if t.Range != nil {
		for _, edge := range []string{"left", "right", "top", "bottom"} {
			f.Require(f.Has("touch.range."+edge), "touch.range."+edge, "is missing: give all four edges")
		}
		f.Require(t.Range.Left != t.Range.Right && t.Range.Top != t.Range.Bottom, "touch.range",
			"has the same value at opposite edges: read the corners' values with `handeye listen`")
	}
	if c := t.Calibration; c != nil {
		f.Require(c.Across[0]*c.Down[1] != c.Across[1]*c.Down[0], "touch.calibration",
			"maps every touch onto a line: take the table out, and run `handeye calibrate` again")
		checkRowLengths(f)
	}
}

// checkRowLengths reads the rows again as lists, since an array takes the first three of however many there are.
func checkRowLengths(f *tomlfile.File) {
	var written struct {
		Touch struct {
			Calibration struct{ Across, Down []float64 }
		}
	}
	_ = f.Peek(&written) // the whole file has been decoded
	for i, row := range [][]float64{written.Touch.Calibration.Across, written.Touch.Calibration.Down} {
		f.Require(len(row) == 3, "touch.calibration."+[]string{"across", "down"}[i],
			"has %d numbers, not 3: write decimals with a point, or run `handeye calibrate` again", len(row))
	}
}
