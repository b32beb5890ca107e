package catalog

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"handeye/internal/tomlfile"
)

func TestMistakesAreRefusedWithLineAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"[timeline]\ndeadlin_ms = 1":                       `p.toml:3: unknown key "timeline.deadlin_ms": did you mean "deadline_ms"?`,
		"[timeline]\ndeadline = 650":                       `did you mean "deadline_ms"?`,
		"[timelin]\nfeedback_ms = 1":                       `p.toml:2: unknown key "timelin": did you mean "timeline"?`,
		"deadline_ms = 650":                                "p.toml:2: unknown key \"deadline_ms\": it belongs under [timeline]",
		"[layout]\nhand = 'left'":                          "it belongs at the top of the file",
		"[timeline]\n\ndeadline_ms = \"650\"":              "p.toml:4: timeline.deadline_ms must be a number",
		"[design]\nblocks = 2.5":                           "p.toml:3: design.blocks must be a whole number",
		"[layout]\ndot_deg = 0,5":                          "p.toml:3:",
		"[layout]\ndot_deg\u00a0= 1":                       "p.toml:3: the line has a no-break space",
		"[layout]\rdot_deg = 1":                            "p.toml:2: lines end in a carriage return alone",
		"[layout]\ndot_deg = nan":                          "p.toml:3: layout.dot_deg must be an ordinary number",
		"[layout]\ndot_deg = -1":                           "p.toml:3: layout.dot_deg is -1: use a value from",
		"[layout]\ntargets = 3":                            "p.toml:3: layout.targets gives 3 targets with 5 weights",
		"[timeline]\ntarget_on_ms = 450":                   "p.toml:3: timeline.target_on_ms is 450, which is not before timeline.target_off_ms",
		"hand = 'lefft'":                                   `p.toml:2: hand is "lefft": did you mean "left"?`,
		"[design]\nconditions = []":                        "p.toml:3: design.conditions must name",
		"[model]\nfixed = { phi = 1 }":                     "p.toml:3: model.fixed.lambda_sequential is missing",
		"[model]\nfixed = { phy = 1 }":                     `did you mean "phi"?`,
		"[text]\nhit = '{point}'":                          `did you mean "{points}"?`,
		"[layout]\ndot_deg = 1\ndot_deg = 2":               "p.toml:4:",
		"[design]\nblocks = 1000\ntrials_per_block = 1000": "p.toml:4: design.trials_per_block is 1000",
	} {
		_, err := Load(&tomlfile.File{Name: "p.toml", Text: []byte("task = 'pointing'\n" + text)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v\nwant %s", text, err, want)
		}
	}
}

// A session stores its protocol as TOML, so whatever loads must come back the same.
func FuzzLoad(f *testing.F) {
	for _, name := range Names() {
		entry, _ := Find(name)
		f.Add(entry.Template)
	}
	f.Add([]byte("task = 'pointing'\nmodel.fixed = { phi = 1, lambda_sequential = 0, lambda_independent = 2 }\ndesign.conditions = ['independent']"))
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := Load(&tomlfile.File{Name: "fuzz", Text: text})
		if err != nil {
			return
		}
		stored, err := toml.Marshal(p)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Load(&tomlfile.File{Name: "stored", Text: stored})
		if err != nil {
			t.Fatalf("%v in\n%s", err, stored)
		}
		if restored, _ := toml.Marshal(again); string(restored) != string(stored) {
			t.Fatalf("stored\n%s\nbut got back\n%s", stored, restored)
		}
	})
}
