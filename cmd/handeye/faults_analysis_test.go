package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// gouge zeroes a stretch of a file, at a share of its length.
func (l *lab) gouge(name, whole string, share float64, bytes int) {
	at := int(share * float64(len(whole)))
	l.write(name, whole[:at]+strings.Repeat("\x00", bytes)+whole[at+bytes:])
}

// The fit must equal that of the sound session's table, with the same trials marked as out of the likelihood.
func TestFaultFitPastAGapInTheJournal(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "pointing", "--participant", "A", "--data", "data", "--seed", "1", "--trials", "300")
	const session = "data/A/pointing-01/"
	whole, trials := f.read(session+"journal"), f.table(session+"trials.csv")
	f.try("fit of a session that has lost trials", 3, 60, func(int) {
		f.gouge(session+"journal", whole, 0.2+0.6*f.Float64(), 5000)
		p := f.start("fit", "data", "--out", "out", "--format", "svg")
		if text := p.succeeds(); !strings.Contains(text, "has a damaged journal") || !strings.Contains(p.stderr.String(), "restore it from a copy") ||
			f.table("out/fit-participants.csv")[0]["damaged"] != "1" {
			t.Errorf("nothing was said:\n%s%s", &p.stderr, text)
		}
		counted := map[string]int{}
		for _, r := range f.table("out/fit-predictions.csv") {
			if r["in_likelihood"] == "1" {
				counted[r["block"]] = int(r.number(t, "trial_in_block"))
			}
		}
		table := "condition,block,target,hit,in_likelihood\n"
		for _, r := range trials {
			table += fmt.Sprintln(strings.Join([]string{r["condition"], r["block"], r["target"], r["hit"],
				fmt.Sprint(r["in_likelihood"] == "1" && int(r.number(t, "trial_in_block")) <= counted[r["block"]])}, ","))
		}
		f.write("sound.csv", table)
		got, want := f.fit("data")[0], f.fit("sound.csv")[0]
		if !got.Damaged || got.Trials != want.Trials || got.Trials < 100 || got.Trials >= 300 || counted["3"]+counted["2"] == 0 || math.Abs(got.LogLikelihood-want.LogLikelihood) > 1e-6 {
			t.Errorf("%d trials give %v, and the sound table's %d give %v; left out: %v", got.Trials, got.LogLikelihood, want.Trials, want.LogLikelihood, got.LeftOut)
		}
	})
}

func TestFaultTrainPastAGapInTheJournal(t *testing.T) {
	f := newFaults(t)
	f.simulateCatchers(1, 12)
	const journal = "data/c0/catching-01/journal"
	whole, trials := f.read(journal), f.table("data/c0/catching-01/trials.csv")
	f.try("training on a session with a gap", 1, 15, func(int) {
		f.gouge(journal, whole, 0.6+0.1*f.Float64(), 100)
		f.ok(trainInto("m", "--window-ms", "27", "--epochs", "1", "--restart")...)
		throws := f.table("m/lstm-throws.csv")
		first := slices.IndexFunc(throws, func(r row) bool { return r["left_out"] == "after damage to the journal" })
		if first < 3 || slices.ContainsFunc(throws[first:], func(r row) bool { return r["part"] != "" }) || throws[len(throws)-1]["trial"] != trials[len(trials)-1]["trial"] ||
			!strings.Contains(f.read("m/lstm-results.txt"), "the journal is damaged") {
			t.Errorf("%v\n%s", throws, f.read("m/lstm-results.txt"))
		}
	})
}

func TestFaultModelCutOrWithAFlippedBit(t *testing.T) {
	f := newFaults(t)
	f.simulateCatchers(1, 5)
	train := trainInto("m", "--window-ms", "27", "--epochs", "1")
	f.ok(train...)
	spoil := func(name string, round int, use func()) {
		whole := f.read(name)
		damaged, at := []byte(whole), f.IntN([]int{len(whole), 400}[round/2%2])
		if damaged[at] ^= 1 << f.IntN(8); round%2 == 1 {
			damaged = damaged[:at]
		}
		f.write(name, string(damaged))
		use()
		f.write(name, whole)
	}
	f.try("a model or a checkpoint cut short, or with a flipped bit", 4, 100, func(round int) {
		spoil("m/model-27ms.safetensors", round, func() {
			f.refuses("cannot be used", "simulate", "catching", "--participant", "a", "--data", "live", "--model", "m")
		})
		spoil("m/checkpoint-27ms.safetensors", round, func() { f.refuses("to train that window again", train...) })
	})
	// The remedy for a damaged model works.
	whole := f.read("m/model-27ms.safetensors")
	f.gouge("m/model-27ms.safetensors", whole, 0.5, 8)
	f.refuses("delete it, and the same command writes it again", train...)
	if err := os.Remove(f.path("m/model-27ms.safetensors")); err != nil {
		t.Fatal(err)
	}
	if f.ok(train...); f.read("m/model-27ms.safetensors") != whole {
		t.Error("the model came back changed")
	}
}
