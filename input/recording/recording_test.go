package recording_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"handeye/input/evdev"
	"handeye/input/inputtest"
	"handeye/input/recording"
	"handeye/internal/clock"
)

const space = "N: keys\nE: 1357228463.000001 0001 0039 0001\t# down\nE: 1357228463.000001 0 0 0\nE: 1357228463.15 1 39 0\nE: 1357228463.15 0 0 0\n"

func player(t *testing.T, text string, fullSpeed bool) *recording.Player {
	path := filepath.Join(t.TempDir(), "clé.ev")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return &recording.Player{Path: path, FullSpeed: fullSpeed, NewFormat: func() recording.Format { return &evdev.Recording{} }}
}

func TestFilesAsTheyAreReallySavedPlayAlike(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(space)
	for _, text := range []string{space, wide, "\uFEFF" + space, strings.ReplaceAll(space, "\n", "\r\n\r\n"), strings.ReplaceAll(space, "\n", "\r"), "a remark\n" + space, space + "E: 1357228464.0 00", strings.TrimSpace(space)} {
		p := player(t, text, true)
		if info := inputtest.Open(t, p); info.Name != "keys" || !info.Simulated {
			t.Errorf("info is %+v", info)
		}
		events := inputtest.Read(t, p, 2)
		inputtest.Expect(t, events, "key_down space; key_up space")
		if err := p.Read(inputtest.Discard); !errors.Is(err, io.EOF) || events[0].Time != 1357228463000001000 {
			t.Errorf("got %+v and %v", events, err)
		}
	}
}

func TestASessionGetsItInRealTime(t *testing.T) {
	p := player(t, space, false)
	inputtest.Open(t, p)
	start := clock.Now()
	events := inputtest.Read(t, p, 2)
	if events[0].Time < start || events[1].Time > clock.Now() || events[1].Time.Sub(events[0].Time) != 149999*time.Microsecond {
		t.Errorf("from %d, got %+v", start, events)
	}
}

func TestMistakesAreNamedBeforeAnythingPlays(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "holds no E: lines",
		space + "E: 1,5 0 0 0\n":   "clé.ev:6: expected a time in seconds",
		space + "E: 2 0 0\n":       "clé.ev:6: expected a type and a code",
		space + "E: 2 0 0\r\n":     "clé.ev:6: expected a type and a code",
		strings.Repeat("x", 1<<17): "has a line of over 64 KiB",
		"R: 2 05 0d\n":             "hid-recording: reads files from hid-recorder",
	} {
		if _, err := player(t, text, true).Open(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
