package rig

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"handeye/sessions/journal"
)

func TestEveryExampleInTheTemplateIsValid(t *testing.T) {
	text := regexp.MustCompile(`(?m)^# (\[.*\]$|[a-z_]+ = )`).ReplaceAllString(string(Template), "$1")
	r, err := Parse(journal.Rig{Path: "rig.toml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	if _, stated := r.Geometry(); !stated || r.Headset == nil || len(r.Trackers) == 0 || r.Trigger.Device == "" {
		t.Errorf("the examples were not read: %+v", r)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"[screen]\nwidth_cm = 30":                                          "rig.toml:1: screen.height_cm is missing",
		"[screen]\nwidth_mm = 300":                                         `rig.toml:2: unknown key "screen.width_mm": did you mean "width_cm"?`,
		"[screen]\nwidth_cm = 30\nheight_cm = 20\ndistance_cm = 0.4":       "rig.toml:4: screen.distance_cm is 0.4",
		"[touch]\nrange = { left = 0, right = 4095 }":                      "rig.toml:2: touch.range.top is missing",
		"[touch]\nrange = { left = 1, right = 1, top = 0, bottom = 4095 }": "the same value at opposite edges",
		"[keyboard]\nstart_key = 'escape'":                                 "rig.toml:2: keyboard.start_key",
		"[touch.calibration]\ndevice = 'elo:x'":                            "maps every touch onto a line",
		"[touch.calibration]\nacross = [1, 0, 0,5]\ndown = [0, 1, 0]":      "rig.toml:2: touch.calibration.across has 4 numbers",
	} {
		if _, err := Parse(journal.Rig{Path: "rig.toml", Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v\nwant %s", text, err, want)
		}
	}
}

func TestACalibrationBeatsARangeButOnlyForItsOwnDriver(t *testing.T) {
	const text = "[touch]\nrange = { left = 100, right = 0, top = 0, bottom = 100 }\n" +
		"[touch.calibration]\ndevice = 'elo:/dev/a'\nacross = [0.001, 0, 0]\ndown = [0, 0.001, 0]"
	for device, want := range map[string]float64{"elo:/dev/b": 0.025, " Elo : /dev/b": 0.025, "evdev:/dev/a": 0.75, "pointer": 25, "Pointer ": 25} {
		r, err := Parse(journal.Rig{Text: text, Touch: device})
		if err != nil {
			t.Fatal(err)
		}
		touchMap, _ := r.TouchMap()
		if across, _ := touchMap.Apply(25, 0); math.Abs(across-want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", device, across, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(string(Template))
	f.Add("[touch]\nrange = { left = 0, right = 4095, top = 0, bottom = 4095 }\n[trackers.a]\ndevice = 'vrpn:x'\nhead = {}")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(journal.Rig{Path: "rig.toml", Text: text}); err != nil && !strings.HasPrefix(err.Error(), "rig.toml") {
			t.Errorf("the message does not name the file: %v", err)
		}
	})
}
