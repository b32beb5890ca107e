package catching

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

func TestStoredSettingsLoadAsTheyWere(t *testing.T) {
	want := load(t, "timing.pre_blank_ms = [700]\nparticipant.hand = 'left'")
	text, err := toml.Marshal(want)
	if got := load(t, string(text)); err != nil || !reflect.DeepEqual(got, want) || len(got.Timing.PreBlank) != 1 {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestAnArrivalStaysWhereItIsTyped(t *testing.T) {
	got := load(t, "arrival.centre_m = [-0.5, 1.3, -1.5]\nlayout.eye_height_m = 1.2").layOut().arrival.centre
	if got.Sub(units.Vec3{-0.5, 1.3, -1.5}).Len() > 1e-12 {
		t.Errorf("it is at %v", got)
	}
}

func TestTheTemplateSetsEveryKey(t *testing.T) {
	template := &tomlfile.File{Text: Template}
	for table := range reflect.TypeFor[settings]().Fields() {
		if table.Type.Kind() != reflect.Struct {
			continue
		}
		for field := range table.Type.Fields() {
			if key := table.Tag.Get("toml") + "." + field.Tag.Get("toml"); !template.Has(key) {
				t.Errorf("%s has no default", key)
			}
		}
	}
}

func TestMistakesAreNamedWithTheirLineAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"\nparticipant.hand = 'lfet'":            `test.toml:2: participant.hand is "lfet": did you mean "left"`,
		"[participant]\neye_height_m = 165":      "test.toml:2: participant.eye_height_m is 165: use a value from 0.5 to 2.5",
		"timing.pre_blank_ms = [0.6, 0.8]":       "timing.pre_blank_ms holds 0.6: use values from 50 to 5000",
		"timing.post_blank_ms = []":              "timing.post_blank_ms has 0 values",
		"calibration.x_m = [0, 0]":               "calibration.x_m has only one place",
		"timing.trial_ms = 1500":                 "longer than the longest flight, 2000",
		"timing.post_blank_ms = [50]":            "pursuit.window_ms ends after the ball arrives",
		"launch.centre_m = [-7.5, 1.5]":          "launch.centre_m has 2 values: give 3",
		"launch.centre_m = [-7.5, 1.5, -40]":     "launch reaches outside the room",
		"launch.centre_m = [-7.5, 1.5, 3]":       "launch is not ahead of the arrival",
		"arrival.size_m = [0, 3, 1]":             "arrival reaches outside the room or into the floor",
		"room.size_m = [30, 3, 30]":              "room.size_m is too low for the ball, which rises to 7.0 m",
		"plan.repetitions = 5000":                "gives 45000 throws",
		"calibration.x_m = [-5, 5]":              "calibration has no target within 10°",
		"calibration.distance_m = []":            "calibration.distance_m has 0 values",
		"ball.color = [255, 0, 0, 1]":            "ball.color holds 255",
		"[timing]\nblank = 500":                  "blank_ms",
		"[participant]\nstand_m = [0, 1.65, 0]":  "participant.stand_m has 3 values: give 2",
		"[fixed_view]\nbehind_m = 8\n[paddle]\n": "test.toml:2: fixed_view.behind_m puts the eye behind the back wall",
	} {
		if _, err := Load(&tomlfile.File{Name: "test.toml", Text: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestARigThatCannotShowTheProtocolIsRefused(t *testing.T) {
	for _, c := range []struct {
		text  string
		setup protocol.Setup
		want  string
	}{
		{"timing.blank_ms = 6", rig(60), "blanked for 0: lengthen"},
		{"", rig(90, input.Head), "tracks the head but not the paddle"},
	} {
		if _, err := load(t, c.text).Suit(&c.setup); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// FuzzLoad checks that whatever is accepted can be run.
func FuzzLoad(f *testing.F) {
	f.Add("timing = {pre_blank_ms = [50], blank_ms = 20, post_blank_ms = [100]}\nroom.gravity_m_s2 = 1\nroom.bounce = 1")
	f.Add("participant = {hand = 'left', reach_m = 2}\narrival.centre_m = [-0.94, 1, 0]\npursuit.window_ms = [-900, -800]")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Load(&tomlfile.File{Text: []byte(text)})
		if err != nil {
			return
		}
		setup := rig(60)
		setup.StartKey = protocol.AutomaticStart
		if _, err := p.Suit(&setup); err == nil {
			b := newBench(t, text, protocol.Plan{Trials: 1}, setup)
			b.runToEnd()
			rowsOf[frameRow](b, "frames")
		}
	})
}
