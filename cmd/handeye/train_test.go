package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"handeye/internal/pytorch"
)

func (l *lab) simulateCatchers(people, trials int) {
	for i := range people {
		l.ok("simulate", "catching", "--participant", "c"+strconv.Itoa(i), "--data", "data", "--seed", strconv.Itoa(i+1), "--trials", strconv.Itoa(trials))
	}
}

func trainInto(out string, more ...string) []string {
	return slices.Concat([]string{"train", "data", "--out", out, "--rate", "0.003", "--format", "svg"}, more)
}

func TestTrainThenScoreLiveAndVerifyOnAnotherProcessor(t *testing.T) {
	l := newTestLab(t)
	l.simulateCatchers(4, 45)
	l.ok("simulate", "pointing", "--participant", "c0", "--data", "data", "--trials", "2", "--seed", "1")
	if out := l.ok(trainInto("m", "--window-ms", "27", "--epochs", "120")...); !strings.Contains(out, "493 ms ahead (simulated)") {
		t.Errorf("printed %s", out)
	}
	atEnd := map[string]row{}
	for _, r := range l.table("m/lstm-errors.csv") {
		atEnd[r["predictor"]] = r
	}
	for _, column := range []string{"mse_z", "gaze_rmse_deg", "paddle_rmse_cm"} {
		if ours, mean := atEnd["lstm"].number(t, column), atEnd["mean"].number(t, column); !(ours < 0.75*mean) || atEnd["lstm"]["simulated"] != "1" {
			t.Errorf("%s is %v, and the mean's %v", column, ours, mean)
		}
	}
	for _, figure := range []string{"fig4-windows", "fig5-rmse-27ms", "fig6-ablation-27ms"} {
		if !strings.Contains(l.read("m/lstm-"+figure+".svg"), "(simulated)") {
			t.Errorf("%s is not marked", figure)
		}
	}

	if err := os.Mkdir(l.path("studies"), 0o777); err != nil {
		t.Fatal(err)
	}
	l.write("studies/mine.toml", `task = "catching"`)
	for participant, design := range map[string]string{"a": "catching", "b": "studies/mine.toml"} {
		l.ok("simulate", design, "--participant", participant, "--data", "live", "--seed", "9", "--trials", "5", "--model", "m")
	}
	again := l.table("live/b/mine-01/trials.csv")
	for i, r := range l.table("live/a/catching-01/trials.csv") {
		if r["tracking_ok"] == "1" && !(r.number(t, "model_gaze_rms_deg") < 6 && r.number(t, "model_paddle_end_cm") > 0) ||
			r["model_simulated"] != "1" || r["model_paddle_rms_cm"] != again[i]["model_paddle_rms_cm"] {
			t.Errorf("got %v, and again %v", r, again[i])
		}
	}
	l.refuses("cannot be used", "simulate", "catching", "--participant", "d", "--data", "live", "--model", "m/checkpoint-27ms.safetensors")
	if err := os.RemoveAll(l.path("m")); err != nil {
		t.Fatal(err)
	}
	if runtime.GOARCH == "amd64" {
		l.env = append(l.env, "GODEBUG=cpu.avx2=off,cpu.fma=off")
		l.refuses("use portable", trainInto("m", "--kernels", "avx2")...)
	}
	l.ok("verify", "live/a/catching-01")
}

func TestTrainingResumesToTheSameWeightsAndGuardsItsFolder(t *testing.T) {
	l := newTestLab(t)
	l.simulateCatchers(3, 6)
	endless := trainInto("parts", "--window-ms", "53", "--epochs", "9999999", "--patience", "9999999")
	p := l.start(endless...)
	p.says("left\n", 1)
	l.refuses("another handeye is writing", endless...)
	if err := p.Process.Signal(os.Interrupt); err != nil {
		p.kill()
		t.Skipf("cannot interrupt: %v", err)
	}
	p.wait()
	stopped := regexp.MustCompile(`stopped after epoch (\d+)`).FindStringSubmatch(p.stderr.String())
	if stopped == nil {
		t.Fatal(p.stderr.String())
	}
	done, _ := strconv.Atoi(stopped[1])
	flags := []string{"--window-ms", "53", "--epochs", strconv.Itoa(done + 3), "--patience", "9999999"}
	resumed := l.start(trainInto("parts", flags...)...)
	resumed.succeeds()
	l.ok(trainInto("whole", append(flags, "--threads", "1")...)...)
	if !strings.Contains(resumed.stderr.String(), " 3 epochs in") || l.read("parts/model-53ms.safetensors") != l.read("whole/model-53ms.safetensors") {
		t.Errorf("the resumed run differs from a whole one:\n%s", resumed.stderr.String())
	}

	// A second window joins the first in the analyses.
	if out := l.ok(trainInto("parts", "--window-ms", "600", "--epochs", "1", "--patience", "9999999")...); !strings.Contains(out, "53 ms ") || !strings.Contains(out, "600 ms ") {
		t.Errorf("printed %s", out)
	}
	l.refuses("holds 2 models", "simulate", "catching", "--participant", "d", "--data", "live", "--model", "parts")
	l.refuses("more than --epochs 1", trainInto("parts", "--window-ms", "53", "--epochs", "1", "--patience", "9999999")...)
	l.refuses("--restart", trainInto("parts", append(flags, "--seed", "2")...)...)
	l.ok(trainInto("parts", "--window-ms", "27", "--epochs", "1", "--split", "participant", "--restart")...)
	if _, err := os.Stat(l.path("parts/lstm-fig5-rmse-53ms.svg")); err == nil {
		t.Error("a discarded model's figure is left")
	}
	l.refuses("use 13 to 1000", trainInto("x", "--window-ms", "2")...)
	l.refuses("at least 3 participants", "train", "data/c0", "--out", "x", "--split", "participant")
	l.refuses("holds no catching throw", "train", "whole", "--out", "x")
}

// The script is the manual's own, and asserts the agreement.
func TestPyTorchAgreesWithTheSavedModel(t *testing.T) {
	python, l := pytorch.Python(t), newTestLab(t)
	manual, err := os.ReadFile("../../docs/lstm.md")
	if err != nil {
		t.Fatal(err)
	}
	l.write("check.py", string(regexp.MustCompile("(?s)```python(.*?)```").FindSubmatch(manual)[1]))
	l.simulateCatchers(1, 45)
	l.ok(trainInto("model", "--window-ms", "600", "--epochs", "30")...)
	check := exec.Command(python, "check.py")
	check.Dir = l.dir
	output, err := check.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}

func TestTrainingKeepsWhatItCannotMakeAgain(t *testing.T) {
	l := newTestLab(t)
	l.simulateCatchers(1, 5)
	train := func(ms string, more ...string) {
		l.ok(append(trainInto("m", "--epochs", "1", "--window-ms", ms), more...)...)
	}
	train("27")
	// As PyTorch saves a model: with its metadata, and no checksum.
	tuned := strings.NewReplacer("handeye_checksum", "another_metadata", "handeye-sha256", "something-else").Replace(l.read("m/model-27ms.safetensors"))
	l.write("m/model-27ms.safetensors", tuned)
	train("53")
	if l.read("m/lstm-kept-1/model-27ms.safetensors") != tuned {
		t.Error("a tuned model was overwritten")
	}

	model, errors := l.read("m/model-53ms.safetensors"), l.read("m/lstm-errors.csv")
	l.remove("m/checkpoint-53ms.safetensors")
	train("27")
	if l.read("m/model-53ms.safetensors") != model || l.read("m/lstm-kept-2/lstm-errors.csv") != errors || !l.exists("m/lstm-kept-2/lstm-fig5-rmse-53ms.svg") {
		t.Error("a window with no checkpoint lost its results")
	}

	l.write("m/lstm-fig4-windows.svg", "edited")
	l.write("m/lstm-fig4-for-the-paper.svg", "mine")
	train("27", "--restart")
	l.holds("m/lstm-kept-3/lstm-fig4-windows.svg", "edited")
	l.holds("m/lstm-fig4-for-the-paper.svg", "mine")
}
