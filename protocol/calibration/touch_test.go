package calibration

import (
	"bytes"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

var glass = units.Screen{WidthCM: 30.5, HeightCM: 22.9, DistanceCM: 40}

// toucher is a stage and the person in front of it.
type toucher struct {
	protocol.Stage
	task     protocol.Task
	setup    protocol.Setup
	now      units.Time
	scene    display.Scene
	unshown  bool
	timer    units.Time
	outcomes []string
	ended    []bool
}

func newToucher(task protocol.Task) *toucher {
	s := &toucher{task: task, now: 1, setup: protocol.Setup{Screen: glass, Touch: input.FractionMap(), DriftTolerance: 1}}
	task.Begin(s.now, &s.setup, s)
	s.send(input.Event{})
	return s
}

func (s *toucher) Show(scene *display.Scene, _ units.Time) { s.scene.CopyFrom(scene); s.unshown = true }
func (s *toucher) SetTimer(_ int, at units.Time)           { s.timer = at }
func (s *toucher) CancelTimer(int)                         { s.timer = 0 }
func (s *toucher) Tell(string, bool)                       {}
func (s *toucher) End(complete bool, _ string)             { s.ended = append(s.ended, complete) }
func (s *toucher) Note(_ string, note any)                 { s.outcomes = append(s.outcomes, note.(driftNote).Outcome) }

func (s *toucher) send(e input.Event) {
	s.now = s.now.Add(10 * time.Millisecond)
	if e.Time == 0 {
		e.Time = s.now
	}
	s.task.Handle(e, s)
	if s.unshown {
		s.unshown = false
		s.task.Handle(input.Event{Kind: input.Shown, Time: s.now}, s)
	}
}

func (s *toucher) press(key string) { s.send(input.Event{Kind: input.KeyDown, Name: key}) }

func (s *toucher) asking() bool { return s.scene.Name == "cross" && len(s.ended) == 0 }

// answer touches the cross, off by so many centimetres, with a bounce.
func (s *toucher) answer(panel func(units.Point) (x, y float64), offCM float64) {
	x, y := panel(s.scene.Items[0].At.Sub(units.Point{X: offCM}))
	for _, kind := range []input.Kind{input.TouchDown, input.TouchUp, input.TouchDown, input.TouchUp} {
		s.send(input.Event{Kind: kind, X: x, Y: y})
		x += 300
	}
	s.now = s.timer
	s.send(input.Event{Kind: input.Timer})
}

func turnedPanel(turn, mirror float64) func(units.Point) (x, y float64) {
	return func(p units.Point) (x, y float64) {
		sin, cos := math.Sincos(turn)
		return math.Round(2048 + mirror*100*(p.X*cos-p.Y*sin)), math.Round(1900 + 90*(p.X*sin+p.Y*cos))
	}
}

func TestAnyTurnAndMirrorIsFoundDespiteSlips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		panel := turnedPanel(rapid.Float64Range(0, 7).Draw(t, "turn"), rapid.SampledFrom([]float64{1, -1}).Draw(t, "mirror"))
		slips := rapid.MapOfN(rapid.IntRange(0, 17), rapid.Float64Range(1, 20), 0, 3).Draw(t, "slips")
		task := NewTouchTask(1)
		s := newToucher(task)
		for n := 0; s.asking(); n++ {
			if task.probe.repeating {
				s.answer(panel, 0)
			} else {
				s.answer(panel, slips[n])
			}
		}
		s.press(input.KeySpace)
		result, err := task.Result()
		if err != nil || !slices.Equal(s.ended, []bool{true}) {
			t.Fatal(err, s.ended)
		}
		corner := glass.FromFraction(1, 0)
		if miss := glass.Angle(corner, glass.FromFraction(result.Apply(panel(corner)))); miss > 0.05 || result.WorstErrorMM > 0.3 {
			t.Fatalf("a corner is off by %v°, with %+v", miss, result)
		}
	})
}

func TestAnUnsteadyHandPassesAndAveragesOut(t *testing.T) {
	random, exact := rand.New(rand.NewPCG(1, 2)), turnedPanel(1, -1)
	const scatterCM, runs = 0.2, 50
	total := 0.0
	for range runs {
		task := NewTouchTask(1)
		for s := newToucher(task); s.asking(); {
			s.answer(func(p units.Point) (x, y float64) {
				return exact(units.Point{X: p.X + scatterCM*random.NormFloat64(), Y: p.Y + scatterCM*random.NormFloat64()})
			}, 0)
		}
		result, err := task.Result()
		if err != nil {
			t.Fatal(err)
		}
		total += glass.FromFraction(result.Apply(exact(units.Point{}))).Length()
	}
	if mean := total / runs; mean > scatterCM/2 {
		t.Errorf("the centre is off by %.3f cm on average", mean)
	}
}

func TestTouchesThatFormNoGridGiveNoCalibration(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, panel := range map[string]func(units.Point) (x, y float64){
		"one place": func(units.Point) (x, y float64) { return 5, 5 },
		"dead axis": func(p units.Point) (x, y float64) { return 100 * p.X, float64(random.IntN(3)) },
		"at random": func(units.Point) (x, y float64) { return 4095 * random.Float64(), 4095 * random.Float64() },
	} {
		task := NewTouchTask(1)
		s := newToucher(task)
		for s.asking() {
			s.answer(panel, 0)
		}
		s.press(input.KeySpace)
		if _, err := task.Result(); err == nil || !strings.Contains(err.Error(), "do not form a grid") || !slices.Equal(s.ended, []bool{false}) {
			t.Errorf("%s: %v, %v", name, err, s.ended)
		}
	}
}

func TestAFailedValidationIsPicturedAndCanBeRepeated(t *testing.T) {
	task, panel := NewTouchTask(1), turnedPanel(0, 1)
	s := newToucher(task)
	for n := 0; s.asking(); n++ {
		s.answer(panel, float64(min(n/12, 1)))
	}
	if _, err := task.Result(); err == nil || !strings.Contains(err.Error(), "Mean error 10.0 mm (1.3") {
		t.Error(err)
	}
	file, _ := task.PNG("heading")
	if picture, err := png.Decode(bytes.NewReader(file)); err != nil {
		t.Error(err)
	} else if red, green, _, _ := picture.At(600-39, 225).RGBA(); red < 2*green || red == 0 {
		t.Error("there is no red dot 1 cm left of the upper middle cross")
	}
	for s.press(keyRepeat); s.asking(); {
		s.answer(panel, 0)
	}
	if _, err := task.Result(); err != nil {
		t.Error(err)
	}
}

func TestOnlyANewCertainTouchAnswersAndAPauseKeepsThePlace(t *testing.T) {
	task := NewTouchTask(1)
	s := newToucher(task)
	s.answer(turnedPanel(0, 1), 0)
	second := s.scene.Items[0].At
	s.send(input.Event{Kind: input.TouchDown, Time: s.now - 1})
	s.send(input.Event{Kind: input.TouchDown, Uncertain: true})
	s.send(input.Event{Kind: input.TouchMove})
	if !s.asking() {
		t.Fatal("a stale touch was taken")
	}
	task.Begin(s.now, &s.setup, s)
	if _, err := task.Result(); err == nil || s.scene.Items[0].At != second {
		t.Errorf("after a pause the cross is at %v, and the error %v", s.scene.Items[0].At, err)
	}
}

func TestDriftCheck(t *testing.T) {
	drifted := []float64{1, 1, 1, 1, 1, 1}
	for name, c := range map[string]struct {
		offCM    []float64
		keys     []string
		outcomes string
		ended    []bool
	}{
		"sound":      {[]float64{0.3, 0, 0}, nil, "passed", []bool{true}},
		"a slip":     {[]float64{0, 5, 0, 0}, nil, "passed", []bool{true}},
		"skipped":    {[]float64{0}, []string{keyQuit, input.KeySpace}, "skipped", []bool{true}},
		"stopped":    {drifted, []string{keyQuit}, "failed", []bool{false}},
		"overridden": {drifted, []string{input.KeySpace}, "failed skipped", []bool{true}},
		"repeated":   {drifted, []string{keyRepeat, keyQuit}, "failed", nil},
	} {
		s := newToucher(NewDriftCheck())
		for _, off := range c.offCM {
			s.answer(glass.Fraction, off)
		}
		for _, key := range c.keys {
			s.press(key)
		}
		if strings.Join(s.outcomes, " ") != c.outcomes || !slices.Equal(s.ended, c.ended) {
			t.Errorf("%s: noted %v, ended %v", name, s.outcomes, s.ended)
		}
	}
}
