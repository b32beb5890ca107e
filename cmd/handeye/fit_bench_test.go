package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/internal/shareddata"
	"handeye/model/belief"
	"handeye/model/observers"
	"handeye/model/sequence"
)

// BenchmarkFitAgainstSciPy times both whole commands on the same file. HANDEYE_PYTHON names an interpreter that has NumPy,
// SciPy and pandas.
func BenchmarkFitAgainstSciPy(b *testing.B) {
	script, python := shareddata.Path(b, "peers/belief_scipy.py"), cmp.Or(os.Getenv("HANDEYE_PYTHON"), "python3")
	if exec.Command(python, "-c", "import pandas, scipy.optimize, scipy.signal").Run() != nil {
		b.Skip("needs Python with SciPy and pandas: install python3-scipy and python3-pandas, or set HANDEYE_PYTHON")
	}
	program, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	b.Setenv(asProgram, "1")
	for _, size := range []struct{ blocks, length, conditions int }{{20, 100, 2}, {2000, 100, 2}, {2000, 100, 1}, {1, 200_000, 1}} {
		b.Run(fmt.Sprintf("%dx%d,conditions=%d", size.blocks, size.length, size.conditions), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "trials.csv")
			if err := os.WriteFile(path, simulatedTable(size.blocks, size.length, size.conditions), 0o600); err != nil {
				b.Fatal(err)
			}
			var theirs fitAnswer
			var ours []fitAnswer
			var times, peerTimes []float64
			for b.Loop() {
				peerTimes = append(peerTimes, timeCommand(b, &theirs, python, script, path))
				for range 5 {
					times = append(times, timeCommand(b, &ours, program, "fit", path, "--json"))
				}
			}
			median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "handeye-s")
			b.ReportMetric(median(peerTimes), "scipy-s")
			b.ReportMetric(theirs.FitSeconds, "scipy-fit-alone-s")
			b.ReportMetric(median(peerTimes)/median(times), "times-faster")
			b.ReportMetric(1e9*(ours[0].LogLikelihood-theirs.LogLikelihood), "log-likelihood-gain-e-9")
		})
	}
}

type fitAnswer struct {
	LogLikelihood float64 `json:"log_likelihood"`
	FitSeconds    float64 `json:"fit_seconds"`
}

func timeCommand(b *testing.B, answer any, program string, args ...string) (seconds float64) {
	start := time.Now()
	text, err := exec.Command(program, args...).Output()
	seconds = time.Since(start).Seconds()
	if err := cmp.Or(err, json.Unmarshal(text, answer)); err != nil {
		b.Fatal(program, err)
	}
	return seconds
}

// simulatedTable is observer MO, in blocks that alternate between one or two conditions.
func simulatedTable(blocks, length, conditions int) []byte {
	random, person := rand.New(rand.NewPCG(1, 1)), observers.All()[0]
	data := belief.Data{Layout: belief.Arc(5, 30), Alpha: belief.Alpha, Conditions: 2}
	for i := range blocks {
		block := belief.Block{Condition: i % conditions}
		for _, target := range sequence.Markov(random, length, []float64{0.363, 0}[block.Condition], []float64{1, 2, 2, 2, 1}) {
			block.Trials = append(block.Trials, belief.Trial{Target: target})
		}
		data.Blocks = append(data.Blocks, block)
	}
	data.Simulate(belief.Parameters{Phi: person.Phi, Lambda: []float64{person.LambdaSequential, person.LambdaIndependent}}, random)
	var text strings.Builder
	text.WriteString("condition,block,trial,target,hit\n")
	for i, block := range data.Blocks {
		for t, trial := range block.Trials {
			fmt.Fprintf(&text, "%s,%d,%d,%d,%d\n", []string{"sequential", "independent"}[block.Condition], i+1, t+1, trial.Target+1, map[bool]int{true: 1}[trial.Hit])
		}
	}
	return []byte(text.String())
}
