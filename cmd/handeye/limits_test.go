//go:build linux

package main

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image/color"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// refusesUnderCap is refuses with 1 GB of memory and 20 s of processor time. The command's words are parted by spaces.
func (l *lab) refusesUnderCap(words, command string, more ...string) {
	l.t.Helper()
	limits := "ulimit -d 1000000 && ulimit -t 20 && "
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		limits = "" // the race detector maps far more than it uses
	}
	p := l.startCommand(exec.Command("sh", slices.Concat([]string{"-c", limits + `exec "$0" "$@"`, self(l.t)}, strings.Fields(command), more)...))
	status, said := p.wait(), p.stderr.String()
	if status == 0 || !strings.Contains(said, words) || strings.Contains(said, "goroutine ") || len(said) > 20_000 {
		l.t.Errorf("%s exited with %d and %d bytes of message, and should have refused with %q:\n%.600s", command, status, len(said), words, said)
	}
}

// endless makes three files that no reader may take whole: huge, zeros and pipe, each with the suffix.
func (l *lab) endless(suffix string) {
	l.t.Helper()
	for _, name := range []string{"huge", "zeros", "pipe"} {
		if folder, _, nested := strings.Cut(name+suffix, "/"); nested {
			_ = os.Mkdir(l.path(folder), 0o777) // the files below fail if this did
		}
	}
	l.write("huge"+suffix, "")
	err := errors.Join(os.Truncate(l.path("huge"+suffix), 100<<30), os.Symlink("/dev/zero", l.path("zeros"+suffix)), syscall.Mkfifo(l.path("pipe"+suffix), 0o666))
	if err != nil {
		l.t.Fatal(err)
	}
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

const intoSession = " --participant P --data data"

func TestLimitsOfSettingsFiles(t *testing.T) {
	l := newTestLab(t)
	l.endless(".toml")
	l.write("dotted.toml", "["+strings.Repeat("a.", 200_000)+"a]\n"+numbered("k%d=1\n", 50_000))
	l.write("tables.toml", "a = "+strings.Repeat("{a = ", 9000)+"1"+strings.Repeat("}", 9000))
	l.write("lists.toml", "a = "+strings.Repeat("[", 500_000)+strings.Repeat("]", 500_000))
	l.write("keys.toml", numbered("k%d=1\n", 100_000))
	for file, words := range map[string]string{
		"huge": "too large for a settings file", "zeros": "too large for a settings file", "pipe": "is a pipe that gave nothing",
		"dotted": "nested over 16 deep", "tables": "nested over 16 deep", "lists": "nested more than", "keys": "over 20000 keys",
	} {
		l.refusesUnderCap(words, "check "+file+".toml")
		l.refusesUnderCap(words, "check --rig "+file+".toml")
	}
	for _, command := range []string{
		"run huge.toml" + intoSession, "simulate huge.toml" + intoSession, "plan huge.toml", "run pointing --rig huge.toml" + intoSession,
		"simulate pointing --rig huge.toml" + intoSession, "calibrate touch --rig huge.toml", "calibrate tracker --rig huge.toml", "calibrate gamma --rig huge.toml",
	} {
		l.refusesUnderCap("too large for a settings file", command)
	}
	l.write("unknown.toml", "task = 'pointing'\n"+numbered("k%d=1\n", 19_000))
	l.refusesUnderCap(`unknown.toml:2: unknown key "k0"`, "check unknown.toml")
	l.write("wrong.toml", "task = 'pointing'\ndesign.conditions = ["+strings.Repeat("'x',", 200_000)+"]")
	l.refusesUnderCap("further keys have mistakes too", "check wrong.toml")
	l.refusesUnderCap("nested over 16 deep", "check pointing --set", strings.Repeat("a.", 60_000)+"a=1")
	l.refusesUnderCap("design.weights must be a list", "check pointing --set", "design.weights="+strings.Repeat("{a=", 9000)+"1"+strings.Repeat("}", 9000))
}

func TestLimitsOfCounts(t *testing.T) {
	l := newTestLab(t)
	const huge = "1000000000000"
	l.ok("new", "choice")
	for command, words := range map[string]string{
		"simulate pointing --trials " + huge + intoSession:     "has 2000 main trials",
		"demo --trials " + huge:                                "has 2000 main trials",
		"check pointing --hz " + huge:                          "from 20 to 1000",
		"simulate pointing --hz " + huge + intoSession:         "from 20 to 1000",
		"check pointing --set design.blocks=" + huge:           "use a value from 1 to 1000",
		"check pointing --set design.trials_per_block=" + huge: "use a value from 1 to 10000",
		"check pointing --set layout.targets=" + huge:          "use a value from 2 to 32",
		"check catching --set plan.repetitions=" + huge:        "plan.repetitions is " + huge,
		"check choice.toml --set design.repeats=" + huge:       "use a whole number from 1 to 200000",
		"check choice.toml --set variables.wait.step=1e-9":     "use a number from 0.07 to 700",
		"plan --trials " + huge:                                "--trials",
		"plan --participants " + huge:                          "--participants",
	} {
		l.refusesUnderCap(words, command)
	}
	for variables, words := range map[string]string{
		numbered("f%d = ["+numbered("%d,", 1000)+"]\n", 4):                             "over 200000 trials",
		"f = [" + numbered("%d,", 10_001) + "]\n":                                      "must list 1 to 10000",
		numbered("f%d = 1\n", 201):                                                     "use at most 200",
		numbered("f%d = ["+numbered("%d,", 200)+"]\n", 2) + numbered("g%d = 1\n", 190): "over 10 million values",
	} {
		l.write("big.toml", strings.NewReplacer("[variables]\n", "[variables]\n"+variables, "repeats = 10", "repeats = 1", "blocks = 2", "blocks = 1").Replace(l.read("choice.toml")))
		l.refusesUnderCap(words, "simulate big.toml"+intoSession)
	}
}

const listedStudy = `task = "timed"
design.table = "list.csv"
stimuli.thing = { shape = "disc", size_cm = 1 }
phases.answer = { show = "thing", until = "response" }
response.to = "thing"
`

// workbookBomb is a small xlsx file whose sheet says that it unpacks to 3 GiB.
func workbookBomb(t *testing.T) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 3 << 30})
	if err = errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestLimitsOfTables(t *testing.T) {
	l := newTestLab(t)
	l.endless(".csv")
	l.write("study.toml", listedStudy)
	l.write("list.csv", "n\n1\n")
	l.write("bomb.xlsx", workbookBomb(t))
	l.write("cells.csv", numbered("c%d,", 199)+"target\n"+strings.Repeat(strings.Repeat("1,", 199)+"1\n", 140_000))
	l.write("rows.csv", "target\n"+strings.Repeat("1\n", 25_000_000))
	for file, words := range map[string]string{
		"huge.csv": "over 60 MiB together", "zeros.csv": "not a plain file", "pipe.csv": "not a plain file", "bomb.xlsx": "unpacks", "rows.csv": "more than",
	} {
		l.refusesUnderCap(words, "check study.toml --set design.table="+file)
		l.refusesUnderCap(words, "check pointing --set design.sequence_file="+file)
	}
	l.refusesUnderCap("more than", "check study.toml --set design.table=cells.csv")
	for file, words := range map[string]string{"huge.csv": "larger than", "zeros.csv": "not a table", "bomb.xlsx": "unpacks"} {
		l.refusesUnderCap(words, "fit "+file)
		l.refusesUnderCap(words, "train --out models "+file)
	}
}

// pictureHeader is the start of a PNG file, which is all that a refusal may need.
func pictureHeader(side uint32) string {
	chunk := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side), 16, 6, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\r" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)))
}

// soundHeader is that of a WAV file of 4,000 bytes a second.
func soundHeader(seconds uint32) string {
	return "RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\xa0\x0f\x00\x00\xa0\x0f\x00\x00\x01\x00\x08\x00data" +
		string(binary.LittleEndian.AppendUint32(nil, 4000*seconds))
}

func TestLimitsOfImagesSoundsFontsAndModels(t *testing.T) {
	l := newTestLab(t)
	l.endless(".bin")
	l.write("list.csv", "file\n"+numbered("f%d\n", 1000))
	l.write("sounds.toml", listedStudy+`outcomes.hit = { sound = "{file}" }`)
	l.write("images.toml", strings.Replace(listedStudy, `shape = "disc", size_cm`, `shape = "image", file = "{file}", width_cm`, 1))
	fillFiles := func(content string) {
		for i := range 1000 {
			l.write(fmt.Sprint("f", i), content)
		}
	}
	fillFiles(pictureHeader(4000))
	l.refusesUnderCap("over 128 million pixels together", "check images.toml")
	fillFiles(soundHeader(29))
	l.refusesUnderCap("over 30 minutes together", "check sounds.toml")

	l.writePicture("f.png", color.White)
	l.write("f.wav", soundHeader(1)+strings.Repeat("\x80", 4000))
	l.write("images.toml", strings.Replace(l.read("images.toml"), "{file}", "f.png", 1))
	l.write("sounds.toml", strings.Replace(l.read("sounds.toml"), "{file}", "f.wav", 1))
	const image, sound, font, model = "check images.toml --set stimuli.thing.file=", "check sounds.toml --set outcomes.hit.sound=", "check pointing --set text.font=", "simulate catching" + intoSession + " --model "
	for _, command := range []string{image, sound, font} {
		l.refusesUnderCap("over 60 MiB together", command+"huge.bin")
		l.refusesUnderCap("not a plain file", command+"zeros.bin")
		l.refusesUnderCap("not a plain file", command+"pipe.bin")
	}
	for _, file := range []string{"huge.bin", "zeros.bin", "pipe.bin"} {
		l.refusesUnderCap(file, model+file)
	}
	for _, test := range [][3]string{
		{image, pictureHeader(100_000), "shrink it to at most 8192 a side"},
		{sound, soundHeader(3600), "cut it to at most 30"},
		{sound, "RIFF\x00\x00\x00\x00WAVELIST\xf0\xff\xff\x7f", "it is damaged"},
		{font, "\x00\x01\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00cmap\x00\x00\x00\x00\x00\x00\x00\x00\xf0\x00\x00\x00", "its tables claim 3840 MiB"},
		{font, "wOFF\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01" + strings.Repeat("\x00", 30) + "cmap\x00\x00\x00\x40\x00\x00\x00\x02\xf0\x00\x00\x00\x00\x00\x00\x00x\x9c", "its tables claim 3840 MiB"},
		{model, "\x00\x00\x00\x00\x00\x01\x00\x00{}", "one.bin"},
	} {
		l.write("one.bin", test[1])
		l.refusesUnderCap(test[2], test[0]+"one.bin")
	}
}

func TestLimitsOfSessionsAndRecordings(t *testing.T) {
	l := newTestLab(t)
	l.endless("/journal")
	for _, session := range []string{"huge", "zeros", "pipe"} {
		for _, command := range []string{"verify", "resume", "report", "replay", "fit", "export --out tidy", "train --out models"} {
			l.refusesUnderCap("journal", command+" "+session)
		}
	}
	for _, driver := range []string{"evemu:", "hid-recording:"} {
		for session, words := range map[string]string{"huge": "over 1 GiB", "zeros": "not a recording", "pipe": "cannot be played"} {
			l.refusesUnderCap(words, "listen "+driver+session+"/journal")
		}
	}
}
