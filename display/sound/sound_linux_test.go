package sound

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"handeye/display"
)

// playWith runs this test binary again with an ALSA configuration, which the library reads only as a process starts.
func playWith(t *testing.T, configuration string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "asound.conf")
	if err := os.WriteFile(path, []byte(configuration), 0o600); err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), "ALSA_CONFIG_PATH="+path, "HANDEYE_TEST_PLAY=1")
	output, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if strings.Contains(string(output), "libasound2") {
		t.Skip("needs ALSA's library, libasound2")
	}
	return string(output)
}

func TestMain(m *testing.M) {
	if os.Getenv("HANDEYE_TEST_PLAY") == "" {
		os.Exit(m.Run())
	}
	speaker, err := Open(nil)
	if err == nil {
		speaker.Play(display.SoundCatch)
		speaker.Play(display.SoundBounce)
		speaker.Close()
	}
	if err != nil {
		_, _ = os.Stderr.WriteString(err.Error())
	}
}

func TestSoundsReachALSAInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "heard.raw")
	said := playWith(t, `pcm.default { type file; slave.pcm { type null }; format raw; file "`+path+`" }`)
	heard, err := os.ReadFile(path)
	if want := slices.Concat(knock(620, 0.018), knock(170, 0.022)); err != nil || !bytes.Equal(heard, want) {
		t.Errorf("heard %d bytes, want the %d of a catch and a bounce (%v %s)", len(heard), len(want), err, said)
	}
}

func TestNoDeviceGivesOneLineWithARemedy(t *testing.T) {
	if said := playWith(t, ""); !strings.HasPrefix(said, "no sound: the default audio output does not open") || strings.Contains(said, "\n") {
		t.Errorf("got %q", said)
	}
}

func TestPlayNeitherWaitsNorAllocates(t *testing.T) {
	stalled := &Speaker{requests: make(chan display.Sound, 2)}
	if n := testing.AllocsPerRun(100, func() { stalled.Play(display.SoundCatch) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
