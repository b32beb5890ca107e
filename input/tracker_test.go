package input

import (
	"slices"
	"strings"
	"testing"

	"handeye/internal/tomlfile"
	"handeye/units"
)

func readTrackers(text string) (Trackers, error) {
	var rig struct {
		Trackers Trackers `toml:"trackers"`
	}
	f := &tomlfile.File{Name: "rig.toml", Text: []byte(text)}
	if err := f.Decode(&rig); err != nil {
		return nil, err
	}
	rig.Trackers.Check(f)
	return rig.Trackers, f.Err()
}

const mocapTable = "[trackers.mocap]\ndevice = 'OWL2: 10.0.0.2'\nhead = { body = 1 }\n"

func TestTrackerTablesAsPeopleWriteThem(t *testing.T) {
	trackers, err := readTrackers(mocapTable + "paddle.body = 'rigid2'\npaddle.turn_deg = [90, 0, 0]\n[trackers.mocap.extra.wrist]\nbody = 3\n" +
		"[trackers.eyes]\ndevice = 'pupil:10.0.0.3'\n[trackers.eyes.gaze]\n[trackers.l]\ndevice = 'lsl:x'\nfinger.position = [1, 'y', '3']\n")
	if err != nil {
		t.Fatal(err)
	}
	mocap := trackers["mocap"]
	if driver, address := mocap.Driver(); driver != DriverOWL2 || address != "10.0.0.2" || mocap.Head.Body != "1" ||
		!slices.Equal(trackers.Roles(), []string{Finger, Gaze, Head, Paddle, "wrist"}) || !slices.Equal(trackers["l"].Finger.Position, []Label{"1", "y", "3"}) {
		t.Errorf("got %+v", trackers)
	}
	if ahead := mocap.Paddle.Mount().Apply(units.Vec3{0, 0, -1}); ahead.Sub(units.Vec3{-1, 0, 0}).Len() > 1e-9 {
		t.Errorf("a yaw of 90° faces %v", ahead)
	}
	if _, _, err := trackers.Alignable(""); err == nil || !strings.Contains(err.Error(), "one of finger, head, paddle, wrist") {
		t.Errorf("with two trackers of positions, got %v", err)
	}
	delete(trackers, "l")
	if name, role, err := trackers.Alignable(""); name != "mocap" || role != Paddle || err != nil {
		t.Errorf("with one, got %s, %s and %v", name, role, err)
	}
}

func TestTrackerMistakesNameTheirLineAndRemedy(t *testing.T) {
	table := func(device, rest string) string { return "[trackers.a]\ndevice = '" + device + "'\n" + rest }
	for text, want := range map[string]string{
		table("vprn:x", "head.body = 1"):                       `:2: trackers.a.device is "vprn:x", but must be driver:address`,
		table("vrpn:x", ""):                                    ":1: trackers.a feeds no role",
		table("vrpn:x", "head = {}"):                           ":3: trackers.a.head.body is missing",
		table("vrpn:x", "gaze.body = 1"):                       "gaze cannot come from vrpn",
		table("smi:x", "gaze = {}"):                            "area_px is missing",
		table("dk2:x", "head = {}"):                            "senses no position",
		table("lsl:x", "gaze.position = [1, 2, 3]"):            "names no gaze channels",
		table("lsl:x", "head.position = [1, 2]"):               "has 2 entries: give 3",
		mocapTable + "padle.body = 2":                          `:4: unknown key "trackers.mocap.padle.body": `,
		mocapTable + "axes = ['right', 'left', 'up']":          ":4: trackers.mocap.axes must say where",
		mocapTable + "baud = 9600":                             "is only for fastrak, liberty",
		mocapTable + "paddle={body=2, offset_m=[0, 0, 200]}":   "give it in metres",
		mocapTable + "alignment.rotation = [0, 0, 0, 0]":       "it is no rotation",
		mocapTable + "extra.touch.body = 2":                    "has a name that tasks act on",
		mocapTable + table("vrpn:x", "head.body = 1"):          "is also fed by trackers.a",
		mocapTable + table("OWL2: 10.0.0.2", "paddle.body =2"): "put all its roles in one table",
	} {
		if _, err := readTrackers(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
}
