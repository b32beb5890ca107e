package tomlfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplaceTable(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"empty":     {"", "[a.b]\nv = 2\n"},
		"appended":  {"# mine\n[a]\nx = 1 # too", "# mine\n[a]\nx = 1 # too\n\n[a.b]\nv = 2\n"},
		"in place":  {"[a]\n# above\n[a.b]\nv = [\n 1,\n]\nold = 3\n\n# next\n[c]\nv = 1\n", "[a]\n# above\n[a.b]\nv = 2\n\n# next\n[c]\nv = 1\n"},
		"comments":  {"[ A.b ] # one\n# two\nv = 1 # three\n", "[a.b]\nv = 2\n# one\n# two\n# three\n"},
		"inline":    {"[a]\nb = { v = 1 }\nx = 1\n", "[a]\nx = 1\n\n[a.b]\nv = 2\n"},
		"subtables": {"[a.b]\n[[a.b.c]]\nv = 1\n[a.bc]\n", "[a.b]\nv = 2\n[a.bc]\n"},
		"notepad":   {"\uFEFF[a]\r\nx = 1\r\n", "[a]\r\nx = 1\r\n\r\n[a.b]\r\nv = 2\r\n"},
		"in a text": {"t = '''\n[a.b]\n'''\n", "t = '''\n[a.b]\n'''\n\n[a.b]\nv = 2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				if got, err := replaceIn(t, c.before, map[string]int{"v": 2}); err != nil || got != c.after {
					t.Errorf("got %q, %v", got, err)
				}
				c.before = c.after
			}
		})
	}
}

func TestReplaceTableNestsSubtables(t *testing.T) {
	got, err := replaceIn(t, "", map[string]any{"c": map[string]int{"v": 1}})
	if err != nil || got != "[a.b]\n[a.b.c]\nv = 1\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReplaceTableLeavesWhatItCannotEdit(t *testing.T) {
	for before, want := range map[string]string{"a = { x = 1 }\n": "write it as [a]", "x = \n": "rig.toml:1"} {
		if got, err := replaceIn(t, before, map[string]int{"v": 2}); got != before || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func replaceIn(t *testing.T, text string, value any) (string, error) {
	path := filepath.Join(t.TempDir(), "rig.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	err := ReplaceTable(path, "a.b", value)
	after, _ := os.ReadFile(path)
	return string(after), err
}
