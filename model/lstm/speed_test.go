package lstm

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"testing"

	"handeye/internal/pytorch"
	"handeye/internal/shareddata"
	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

// flopsPerEpoch counts the multiplications and additions that the matrix products need. Padding, activations and
// products with the zero state before the first frame are not counted.
func flopsPerEpoch(s Sizes, training, validation int) float64 {
	recurrent, head := (s.Frames-1)*shape.Gates*Cells, s.Outputs*Cells
	forward := s.Frames*shape.Gates*(s.Inputs+1) + recurrent + head + s.Outputs
	return 2 * float64(s.Subnetworks) * (float64(training)*float64(2*forward+recurrent+head) + float64(validation)*float64(forward))
}

// timeEpochs runs the paper's job: 1,350 trials, of which 918 train and 162 validate. It returns seconds an epoch.
func timeEpochs(b *testing.B, kernels *kernel.Set, frames int) float64 {
	s := Sizes{37, frames, Inputs, Outputs}
	trainer := NewTrainer(s, Schedule{1, 1e-4, math.MaxInt}, Engine{Kernels: kernels}, examples(s, 918, 1), examples(s, 162, 2))
	for b.Loop() {
		trainer.Epoch()
	}
	seconds := b.Elapsed().Seconds() / float64(b.N)
	b.ReportMetric(flopsPerEpoch(s, 918, 162)/seconds/1e9, "GFLOP/s")
	return seconds
}

func BenchmarkBesidePyTorch(b *testing.B) { besidePyTorch(b, nil) }

// BenchmarkBothOnAVX2 keeps PyTorch too from AVX-512, as a processor that gets our AVX2 kernels would.
func BenchmarkBothOnAVX2(b *testing.B) {
	kernels, err := kernel.Choose("avx2")
	if err != nil {
		b.Skip(err)
	}
	b.Setenv("ATEN_CPU_CAPABILITY", "avx2")
	b.Setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2")
	b.Setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
	besidePyTorch(b, kernels)
}

func besidePyTorch(b *testing.B, kernels *kernel.Set) {
	python, script := pytorch.Python(b), shareddata.Path(b, "peers/lstm_torch.py")
	for _, frames := range []int{2, 4, 15, 45} {
		b.Run(fmt.Sprintf("frames=%d", frames), func(b *testing.B) {
			output, err := exec.Command(python, script, "--frames", strconv.Itoa(frames)).Output()
			var theirs struct{ Separate, Stacked float64 }
			if err != nil || json.Unmarshal(output, &theirs) != nil {
				b.Fatalf("%s: %v", output, err)
			}
			faster := min(theirs.Separate, theirs.Stacked)
			b.ReportMetric(faster/timeEpochs(b, kernels, frames), "times-faster")
			b.ReportMetric(1000*faster, "pytorch-ms")
		})
	}
}

func BenchmarkEpoch(b *testing.B) {
	for _, kernels := range kernel.Available() {
		for _, frames := range []int{2, 4, 15, 45} {
			b.Run(fmt.Sprintf("%s/frames=%d", kernels.Name, frames), func(b *testing.B) {
				timeEpochs(b, kernels, frames)
			})
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	s := Sizes{37, 45, Inputs, Outputs}
	bank, window, outputs := train(s, Schedule{1, 1e-4, 1}, Engine{}, 1).Best(), examples(s, 1, 1)[0].Window, make([]Output, s.Subnetworks)
	for _, kernels := range kernel.Available() {
		b.Run(kernels.Name, func(b *testing.B) {
			predictor := bank.NewPredictor(kernels)
			for b.Loop() {
				predictor.Predict(window, outputs)
			}
		})
	}
}
