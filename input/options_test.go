package input

import (
	"strings"
	"testing"

	"handeye/internal/tomlfile"
)

func TestImpossibleOptionsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"baud = 14400":                     "buttons.baud is 14400",
		"bytes = { a = [] }":               "needs the byte for down",
		"bytes = { a = [256] }":            "from 0 to 255",
		"bytes = { a = [1], b = [2, 1] }":  "buttons.bytes.b uses the byte 1, which a already has",
		"light = 'Button3'":                "lower case",
		"bytes = { Space = [1] }":          "lower case",
		"baud = 9600\nbytes.left = [1, 2]": "",
	} {
		var rig struct {
			Buttons Options `toml:"buttons"`
		}
		file := tomlfile.File{Name: "rig", Text: []byte("[buttons]\n" + text)}
		if err := file.Decode(&rig); err != nil {
			t.Fatal(err)
		}
		rig.Buttons.Check(&file, "buttons")
		if err := file.Err(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
