package quest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"handeye/internal/shareddata"
)

func TestWatsonsFirstExample(t *testing.T) {
	text, err := os.ReadFile(shareddata.Path(t, "data/quest-check/trials.csv"))
	if err != nil {
		t.Fatal(err)
	}
	const lowest = -40
	staircase := New(Design{Stimuli: 41, Hypotheses: 41, Variants: 1, Success: func(contrast, threshold, _ int) float64 {
		return 0.98 - 0.48*math.Exp(-math.Pow(10, 3.5*float64(contrast-threshold)/20))
	}})
	for _, line := range strings.Fields(string(text))[1:] {
		var trial, contrast, correct int
		if _, err := fmt.Sscanf(line, "%d,%d,%d", &trial, &contrast, &correct); err != nil {
			t.Fatal(err)
		}
		if got := staircase.Next() + lowest; got != contrast {
			t.Fatalf("trial %d: chose %d dB, want %d", trial, got, contrast)
		}
		staircase.Update(contrast-lowest, correct == 1)
	}
	if got := staircase.Mode() + lowest; got != -20 {
		t.Errorf("the mode is %d dB, want -20", got)
	}
}

func TestTiesGoToTheFirstStimulus(t *testing.T) {
	for _, noise := range []float64{-1e-15, 0, 1e-15} {
		staircase := New(Design{Stimuli: 2, Hypotheses: 2, Variants: 1, Success: func(stimulus, hypothesis, _ int) float64 {
			return 0.2 + float64(hypothesis)*(0.6+float64(stimulus)*noise)
		}})
		if got := staircase.Next(); got != 0 {
			t.Errorf("with a difference of %g, chose %d", noise, got)
		}
	}
}

func seek(t testing.TB, wanted float64, trials int, seed uint64, rateAt func(frame int) float64) int {
	var frames []int
	for frame := 12; frame <= 50; frame++ {
		frames = append(frames, frame)
	}
	seeker, err := NewSeeker(frames, wanted)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	for range trials {
		frame := seeker.Next()
		seeker.Update(frame, random.Float64() < rateAt(frame))
	}
	best, _ := seeker.Best()
	return best
}

func TestSeekerFindsTheRateOnACurveOfAnotherForm(t *testing.T) {
	for _, wanted := range []float64{0.5, 0.65, 0.85} {
		rateAt := func(frame int) float64 { return 0.3 + 0.68*math.Exp(-0.4*math.Exp(float64(frame-29)/6)) }
		var reached []float64
		for seed := range uint64(20) {
			reached = append(reached, rateAt(seek(t, wanted, 100, seed, rateAt)))
		}
		mean, spread := stat.MeanStdDev(reached, nil)
		t.Logf("wanted %v: reached %.3f, SD %.3f", wanted, mean, spread)
		if math.Abs(mean-wanted) > 0.04 || spread > 0.08 {
			t.Errorf("wanted %v: reached %.3f, SD %.3f", wanted, mean, spread)
		}
	}
}

func TestSeekerStopsAtTheEndOfItsRange(t *testing.T) {
	for rate, want := range map[float64]int{1: 50, 0: 12} {
		if got := seek(t, 0.65, 60, 1, func(int) float64 { return rate }); got != want {
			t.Errorf("at a rate of %v everywhere, chose frame %d, want %d", rate, got, want)
		}
	}
}

func TestSeekerRefusesWhatItCannotFind(t *testing.T) {
	for _, wanted := range []float64{0, 1, 65, math.NaN()} {
		if _, err := NewSeeker([]int{1, 2}, wanted); err == nil {
			t.Errorf("took a rate of %v", wanted)
		}
	}
	if _, err := NewSeeker([]int{1}, 0.65); err == nil {
		t.Error("took a single level")
	}
}

func BenchmarkSeekerTrial(b *testing.B) {
	b.ReportAllocs()
	seek(b, 0.65, b.N, 1, func(frame int) float64 { return 1 - float64(frame)/80 })
}
