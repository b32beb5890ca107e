package training

import (
	"fmt"
	"math"
	"time"

	"handeye/model/features"
)

// How often progress is shown.
const (
	onTerminal = 200 * time.Millisecond
	inLog      = 10 * time.Second
)

// meter shows progress, and the time left if no further subnetwork were to stop early.
type meter struct {
	*job
	windows []int
	// spent and work are the time and the frames times subnetworks of every epoch so far.
	spent time.Duration
	work  int

	shown time.Time
	// These are the present window's.
	epochs int
	took   time.Duration
}

func newMeter(j *job, windows []int) *meter { return &meter{job: j, windows: windows} }

func (m *meter) begin(w *window) {
	m.epochs, m.took = 0, 0
	fmt.Fprintf(m.Messages, "Window %d ms (%d frames): %d throws to train on, %d to validate, %d to test", milliseconds(w.Frames), w.Frames, len(w.Training), len(w.Validation), len(w.Test))
	if w.tooShort > 0 {
		fmt.Fprintf(m.Messages, "; %d left out, seen for less than the window", w.tooShort)
	}
	if done := w.trainer.Epochs(); done > 0 {
		fmt.Fprintf(m.Messages, "; going on after epoch %d", done)
	}
	fmt.Fprintln(m.Messages, ".")
}

// time runs an epoch.
func (m *meter) time(w *window, epoch func()) {
	start := time.Now()
	m.work += w.Frames * w.trainer.Learning()
	epoch()
	took := time.Since(start)
	m.spent, m.took, m.epochs = m.spent+took, m.took+took, m.epochs+1
	if since := time.Since(m.shown); since < onTerminal || since < inLog && !m.Terminal {
		return
	}
	m.shown = time.Now()
	work := float64(m.Epochs-w.trainer.Epochs()) * float64(w.Frames*w.trainer.Learning())
	for _, frames := range m.windows {
		if frames > w.Frames {
			work += float64(m.Epochs) * float64(frames*features.Distances)
		}
	}
	left := int64(min(m.spent.Seconds()*work/float64(m.work), math.MaxInt32))
	m.show(fmt.Sprintf("epoch %d/%d, %d learning, loss %.4f, up to %d:%02d left", w.trainer.Epochs(), m.Epochs, w.trainer.Learning(), w.validationLoss(), left/60, left%60), false)
}

func (m *meter) end(w *window) {
	if m.epochs > 0 {
		m.show(fmt.Sprintf("%d epochs in %.1f s, %.4f s each; validation loss %.4f", m.epochs, m.took.Seconds(), m.took.Seconds()/float64(m.epochs), w.validationLoss()), true)
	}
}

func (m *meter) show(line string, stays bool) {
	if m.Terminal {
		line = fmt.Sprintf("\r  %-70s", line)
	} else {
		line = "  " + line
	}
	if stays || !m.Terminal {
		line += "\n"
	}
	fmt.Fprint(m.Messages, line)
}

// validationLoss is the mean of each subnetwork's least.
func (w *window) validationLoss() (mean float64) {
	for _, p := range w.trainer.Progress() {
		mean += p.ValidationLoss / features.Distances
	}
	return mean
}
