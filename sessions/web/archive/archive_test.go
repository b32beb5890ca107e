package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/sessiontest"
	"handeye/units"
)

// script is a made-up session. Each scene is named by its millisecond of session time.
type script struct {
	sittings, seconds int
	streams           []string
	// Scenes and trials come every so many milliseconds, except in the second quarter of a sitting.
	sceneEvery, trialEvery int
}

func (s script) paused(ms int) bool { return ms%(s.seconds*1000)/(s.seconds*250) == 1 }

// write lays records out as the recorder does. Each sitting's clock starts before the last one's did.
func (s script) write(t testing.TB, dir string) string {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(dir, sessions.JournalFile)
	file, err := os.Create(path)
	must(err)
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	must(journal.Create(out, &journal.Session{Task: "unknown", Simulated: &journal.Simulation{}, Columns: make([]protocol.Column, 60)}))
	writer := journal.NewWriter(out, 1)
	var steps []journal.Step
	flush := func(kind journal.Kind) {
		if len(steps) > 0 {
			must(writer.Write(kind, steps[0].Event.Arrived, steps))
		}
		steps = steps[:0]
	}
	vector := func() units.Vec3 { return units.Vec3{random.Float64(), random.Float64(), random.Float64()} }
	pose := func() units.Pose {
		return units.Pose{Position: vector(), Orientation: units.Rotation{W: random.Float64(), V: vector()}}
	}
	for sitting := range s.sittings {
		clock := units.Time(time.Duration(9-sitting) * time.Hour)
		must(writer.Write(journal.KindSitting, clock, &journal.Sitting{Number: sitting + 1, Clock: clock}))
		for ms := range s.seconds * 1000 {
			at := clock.Add(time.Duration(ms) * time.Millisecond)
			for _, source := range s.streams {
				steps = append(steps, journal.Step{Event: &input.Event{Kind: input.PoseSample, Source: source, Time: at - units.Time(random.IntN(1e6)), Arrived: at, DeviceTime: int64(at), Pose: pose()}})
			}
			if !s.paused(ms) && ms%s.sceneEvery == 0 {
				world := display.World{Eye: pose(), Solids: []display.Solid{{Pose: pose()}, {Pose: pose()}, {Pose: pose()}}}
				steps = append(steps, journal.Step{Event: &input.Event{Kind: input.Shown, Time: at, Arrived: at}, Scene: &display.Scene{Name: strconv.Itoa(sitting*s.seconds*1000 + ms), World: world}})
			}
			if !s.paused(ms) && ms%s.trialEvery == s.trialEvery-1 {
				flush(journal.KindSteps)
				cells := append(slices.Repeat([]any{random.Float64()}, 59), math.Inf(1))
				steps = append(steps, journal.Step{Event: &input.Event{Kind: input.Timer, Time: at, Arrived: at}, Trials: [][]any{cells}})
				flush(journal.KindResults)
			} else if len(steps) >= 508 {
				flush(journal.KindSteps)
			}
		}
		flush(journal.KindSteps)
		must(writer.Write(journal.KindEnding, clock.Add(time.Duration(s.seconds)*time.Second), &journal.Ending{Complete: sitting == s.sittings-1}))
	}
	must(out.Flush())
	must(file.Close())
	return path
}

func open(t testing.TB, dir string) *Archive {
	a, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return a
}

func small() script {
	return script{sittings: 2, seconds: 8, streams: []string{input.Finger}, sceneEvery: 130, trialEvery: 1000}
}

func TestAClipHoldsExactlyTheScenesOfItsStretch(t *testing.T) {
	dir, s := t.TempDir(), small()
	s.write(t, dir)
	a := open(t, dir)
	if o := a.Overview(); o.Duration != 16 || len(o.Trials) != 12 || len(o.Faults) > 0 {
		t.Fatalf("%v s, %d trials, %v", o.Duration, len(o.Trials), o.Caveats())
	} else if _, err := json.Marshal(o); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, 15_000).Draw(t, "from")
		to := from + rapid.IntRange(0, 999).Draw(t, "length")
		var want, got []string
		for ms := 0; ms <= to; ms++ {
			if s.paused(ms) || ms%8000%s.sceneEvery != 0 {
				continue
			}
			if ms <= from {
				want = nil
			}
			want = append(want, strconv.Itoa(ms))
		}
		clip, err := a.Clip((float64(from)+0.5)/1000, (float64(to)+0.5)/1000)
		if err != nil {
			t.Fatal(err)
		}
		for _, frame := range clip.Frames {
			got = append(got, frame.Scene.Name)
		}
		if samples := len(clip.Marks); !slices.Equal(got, want) || samples < (to-from)/5-1 || samples > (to-from)/3+2 {
			t.Fatalf("got %v and %d samples, want %v", got, samples, want)
		}
	})
}

func TestDamageAnywhereCostsOnlyItsOwnRecords(t *testing.T) {
	dir := t.TempDir()
	path := small().write(t, dir)
	whole, _ := os.ReadFile(path)
	entries := open(t, dir).entries
	second := entries[slices.IndexFunc(entries, func(e entry) bool { return e.sitting == 1 })].offset
	// Among these are the records that open and close the sittings.
	for _, at := range []int64{entries[0].offset - 40, entries[3].offset, entries[5].offset + 40, second - 40, second - 420, second + 40} {
		damaged := slices.Clone(whole)
		for i := range int64(30) {
			damaged[at+i] ^= 0xff
		}
		if err := os.WriteFile(path, damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		a := open(t, dir)
		o := a.Overview()
		clip, err := a.Clip(o.Duration-0.01, o.Duration)
		if err != nil || len(o.Faults) != 1 || len(o.Trials) < 11 || len(o.Sittings) != 2 || math.Abs(o.Duration-16) > 0.6 || clip.Frames[0].Scene.Name != "15930" {
			t.Errorf("at byte %d: %v; %v s, %d trials, %d sittings, %v", at, err, o.Duration, len(o.Trials), len(o.Sittings), o.Faults)
		}
	}
}

func TestNoSceneIsShownAcrossAGap(t *testing.T) {
	dir := t.TempDir()
	path := small().write(t, dir)
	content, _ := os.ReadFile(path)
	entries := open(t, dir).entries
	clear(content[entries[1].offset:][:100])
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	a := open(t, dir)
	if gaps := a.Overview().Gaps; len(gaps) != 1 || math.Abs(gaps[0].From-entries[1].time) > 0.002 || gaps[0].To != entries[2].time {
		t.Fatalf("the gaps are %v, and the record lay from %v to %v", gaps, entries[1].time, entries[2].time)
	}
	// The last scene before the gap came at 390 ms, and the first after it at 1,040.
	for at, want := range map[float64]string{0.4: "390", 0.6: "DAMAGED", 1.03: "DAMAGED", 1.05: "1040"} {
		if clip, err := a.Clip(at, at); err != nil || clip.Frames[0].Scene.Name != want {
			t.Errorf("at %v s: %+v, %v", at, clip.Frames[0].Scene, err)
		}
	}
}

func TestAGrowingJournalIsFollowedWithoutCallingItDamaged(t *testing.T) {
	dir := t.TempDir()
	path := small().write(t, dir)
	whole, _ := os.ReadFile(path)
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var a *Archive
	for piece := range slices.Chunk(whole, 7001) {
		if _, err := file.Write(piece); err != nil {
			t.Fatal(err)
		}
		if a == nil {
			a = open(t, dir)
		}
		if err := a.Follow(); err != nil {
			t.Fatal(err)
		}
	}
	if o := a.Overview(); len(o.Trials) != 12 || len(o.Faults) > 0 || !o.Complete {
		t.Errorf("%d trials, %v", len(o.Trials), o.Caveats())
	}
}

// drawn is a task in Go that makes its own picture.
type drawn struct {
	Task string `toml:"task"`
}

func (drawn) Suit(*protocol.Setup) (string, error) { return "", nil }
func (drawn) NewTask(protocol.Plan) protocol.Task  { return nil }

func (drawn) Describe() protocol.Description {
	return protocol.Description{Font: "own.ttf", Media: display.Media{Images: map[string]image.Image{"noise": image.NewGray(image.Rect(0, 0, 3, 2))}}}
}

func TestAProgramsOwnTaskGivesItsImagesAndFont(t *testing.T) {
	const settings = "task = 'drawn'"
	header := sessiontest.Header("P")
	header.Protocol, header.Files = settings, map[string][]byte{"own.ttf": []byte("a font")}
	j := sessiontest.New(t, t.TempDir(), header)
	j.Close()
	if a := open(t, j.Dir); a.File("noise") != nil || a.Overview().Unknown == "" {
		t.Error("without the task, its image is there, or nothing says why not")
	}
	a, err := Open(j.Dir, catalog.Own("drawn", []byte(settings), func() protocol.Protocol { return &drawn{} }))
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	picture, err := png.DecodeConfig(bytes.NewReader(a.File("noise")))
	if o := a.Overview(); err != nil || picture.Width != 3 || string(a.File(o.Font)) != "a font" || o.Unknown != "" {
		t.Errorf("%v, %+v, %+v", err, picture, o)
	}
}

func FuzzOpen(f *testing.F) {
	seed, _ := os.ReadFile(script{sittings: 2, seconds: 1, sceneEvery: 400, trialEvery: 900}.write(f, f.TempDir()))
	f.Add(seed)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(filepath.Join(dir, sessions.JournalFile), content, 0o666); err != nil {
			t.Fatal(err)
		}
		if a, err := Open(dir); err == nil {
			defer a.Close()
			if _, err := a.Clip(0, a.Overview().Duration); err != nil {
				t.Error(err)
			}
		}
	})
}
