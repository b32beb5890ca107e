package display

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"handeye/internal/tomlfile"
)

type rigFile struct {
	Gamma   Gamma   `toml:"gamma"`
	Patch   Patch   `toml:"patch"`
	Headset Headset `toml:"headset"`
}

func readRig(text string) (rig rigFile, err error) {
	f := &tomlfile.File{Name: "rig.toml", Text: []byte(text)}
	if err := f.Decode(&rig); err != nil {
		return rig, err
	}
	rig.Gamma.Check(f, "gamma")
	rig.Patch.Check(f, "patch")
	rig.Headset.Check(f, "headset")
	return rig, f.Err()
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const levels = "[gamma]\nlevels = [0, 64, 128, 192, 255]\n"
	for text, want := range map[string]string{
		"[gamma]\nexponent = 0.45":                                              ":2: gamma.exponent is 0.45",
		levels + "luminances = [1, 2, 3, 4, 5]\nexponent = 2":                   ":4: gamma.exponent cannot",
		levels + "luminances = [1, 2, 3]":                                       ":3: gamma.luminances has 3 readings for 5",
		levels + "luminances = [100, 50, 20, 5, 0]":                             "no brighter",
		levels + "luminances = [0, 5, 220, 54, 100]":                            "falls from 220 to 54 at level 192",
		"[gamma]\nlevels = [0, 255]\nluminances = [0, 100]":                     "at least 5",
		"[gamma]\nlevels = [0, 0.2, 0.5, 0.7, 1]\nluminances = [0, 1, 2, 3, 4]": "end at 255",
		"[gamma]\nlevels = [0, 64, 64, 192, 255]\nluminances = [0, 1, 2, 3, 4]": "rising order",
		"[patch]\nsize_cm = 2":                                                  ":2: patch.size_cm needs a corner",
		"[patch]\ncorner = 'top left'":                                          "top-left",
		"[patch]\ncorner = 'top-left'\nsize_cm = 20":                            ":3: patch.size_cm is 20",
		"[headset]\nhand = 'rihgt'":                                             ":2: headset.hand",
		"[headset]\npaddle_offset_m = [0, 0, -18]":                              "paddle_offset_m is -18",
		"[headset]\npaddle_turn_deg = [90]":                                     "a yaw, a pitch and a roll",
	} {
		if _, err := readRig(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestReadingsStraightenAScreenThatIsNoPowerLaw(t *testing.T) {
	// sRGB's own curve, read in 17 steps by a photometer with two decimals, over a black of 0.3.
	var readings Gamma
	sRGB := Gamma{}.Curve()
	for level := 0.0; level <= 256; level += 16 {
		readings.Levels = append(readings.Levels, min(level, 255))
		readings.Luminances = append(readings.Luminances, math.Round(100*(0.3+120*sRGB.Light(level/255)))/100)
	}
	curve := readings.Curve()
	for want := 0.0; want <= 1; want += 0.001 {
		if got := sRGB.Light(curve.Level(want)); math.Abs(got-want) > 0.002 {
			t.Fatalf("asking for %.3f of white gives %.4f", want, got)
		}
	}
}

func TestAnyAcceptedReadingsGiveARisingCurve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := Gamma{Levels: []float64{0, 8, 16, 64, 128, 200, 255}}
		luminance := rapid.Float64Range(-0.1, 5).Draw(t, "black")
		for i := range g.Levels {
			g.Luminances = append(g.Luminances, luminance)
			luminance += rapid.SampledFrom([]float64{-0.05, 0, 0.01, 3, 40}).Draw(t, "rise") + float64(i/5)
		}
		f := &tomlfile.File{}
		if g.Check(f, "gamma"); f.Err() != nil {
			return
		}
		curve, previous := g.Curve(), 0.0
		for step := range 101 {
			light := float64(step) / 100
			level := curve.Level(light)
			if !(level >= previous && level <= 1 && math.Abs(curve.Light(level)-light) < 1e-6) {
				t.Fatalf("light %v has level %v after %v, which gives %v", light, level, previous, curve.Light(level))
			}
			previous = level
		}
	})
}
