package training

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"time"

	"handeye/internal/results"
	"handeye/model/features"
	"handeye/model/forecast"
	"handeye/model/lstm"
	"handeye/model/resample"
	"handeye/units"
)

const (
	// checkpointEvery is the most work that a crash or a power cut can cost.
	checkpointEvery = 10 * time.Second
	// fewThrows is under one batch.
	fewThrows = lstm.BatchSize

	goOn = "the same command, without --restart, goes on from there"
)

// Options say what to train, and where to keep it.
type Options struct {
	Folder  string
	Windows []units.Milliseconds
	// Epochs is the most that any subnetwork gets.
	Epochs int
	lstm.Schedule
	Engine        lstm.Engine
	ByParticipant bool
	// Restart discards the folder's models, which are otherwise taken up where they stopped.
	Restart bool
	Formats []string
	// Messages gets the progress, as one line that is rewritten if it is a Terminal.
	Messages io.Writer
	Terminal bool
}

// Check refuses options that cannot work, before any data is read.
func (o *Options) Check() error {
	for _, ms := range o.Windows {
		if frames := framesIn(ms); !(frames >= 1 && frames <= features.MaxFrames) {
			return fmt.Errorf("--window-ms %v is not possible: use %d to %d", ms, milliseconds(1), milliseconds(features.MaxFrames))
		}
	}
	switch {
	case len(o.Windows) == 0:
		return errors.New("--window-ms is empty: give one or more, such as 27,600")
	case o.Epochs < 1 || o.Patience < 1:
		return errors.New("--epochs and --patience must be at least 1")
	case !(o.Rate > 0 && o.Rate <= 1):
		return errors.New("--rate must be above 0 and at most 1")
	case o.Engine.Threads < 0:
		return errors.New("--threads must be at least 1: leave it out to use every core")
	}
	return nil
}

func framesIn(ms units.Milliseconds) float64 { return math.Round(float64(ms) * resample.Rate / 1000) }

// job is one run of the command.
type job struct {
	Options
	study *Study
	parts []string
	run   string
	out   *results.Folder
}

// window is one model in the making.
type window struct {
	*forecast.Scale
	forecast.Parts
	tooShort int
	trainer  *lstm.Trainer
}

// Train trains a model for each window, or goes on with one that the folder has. Then it writes the analyses of every
// model in the folder, and returns their summary. The study's frames are used up.
func Train(ctx context.Context, study *Study, options Options) (summary string, err error) {
	j := &job{Options: options, study: study}
	if j.parts, err = study.split(j.Seed, j.ByParticipant); err != nil {
		return "", err
	}
	j.run = j.fingerprint()
	var asked []int
	for _, ms := range j.Windows {
		asked = append(asked, int(framesIn(ms)))
	}
	asked = slices.Compact(slices.Sorted(slices.Values(asked)))
	if err := j.checkLongest(slices.Max(asked)); err != nil {
		return "", err
	}
	if j.out, err = results.Open(j.Folder, analysisPrefix, j.Messages); err != nil {
		return "", err
	}
	defer j.out.Close()
	if err := j.checkFolder(); err != nil {
		return "", err
	}

	var judged []*result
	meter := newMeter(j, asked)
	finished := slices.DeleteFunc(windowsWith(j.Folder, modelFile), func(frames int) bool { return !has(j.Folder, checkpointFile, frames) })
	windows := slices.Compact(slices.Sorted(slices.Values(slices.Concat(asked, finished))))
	for _, frames := range windows {
		if ctx.Err() != nil {
			return "", errors.New("stopped: " + goOn)
		}
		w, err := j.prepare(frames)
		if frames == slices.Max(windows) {
			study.forgetFrames()
		}
		if err == nil && slices.Contains(asked, frames) {
			err = j.train(ctx, w, meter)
		}
		if err != nil {
			return "", err
		}
		r, err := j.finish(w)
		if err != nil {
			return "", err
		}
		judged = append(judged, r)
	}
	return j.saveAnalyses(ctx, judged)
}

func (j *job) checkLongest(frames int) error {
	for _, name := range []string{partTraining, partValidation, partTest} {
		if examples, _ := j.part(name, frames); len(examples) == 0 {
			return fmt.Errorf("no throw of the %s part shows the ball for %d ms before the blank: use a shorter --window-ms", name, milliseconds(frames))
		}
	}
	return nil
}

// prepare scales the examples, and takes up the window's checkpoint if it has one.
func (j *job) prepare(frames int) (*window, error) {
	runtime.GC() // the table that was read, or the last window, may have left a gigabyte
	training, tooShort := j.part(partTraining, frames)
	validation, shortValidation := j.part(partValidation, frames)
	test, shortTest := j.part(partTest, frames)
	w := &window{Scale: forecast.FitScale(j.study.Streams, frames, training), tooShort: tooShort + shortValidation + shortTest}
	w.Parts = forecast.Parts{Training: w.Examples(training), Validation: w.Examples(validation), Test: w.Examples(test)}
	w.trainer = lstm.NewTrainer(w.Sizes(), j.Schedule, j.Engine, w.Training, w.Validation)

	checkpoint, err := j.readOwn(checkpointFile, frames)
	switch {
	case errors.Is(err, fs.ErrNotExist) && has(j.Folder, modelFile, frames):
		return nil, fmt.Errorf("%s has lost its checkpoint, so training cannot go on from it: %s", windowPath(j.Folder, modelFile, frames), startAfresh)
	case errors.Is(err, fs.ErrNotExist):
		return w, nil
	case err != nil:
		return nil, err
	}
	if err := w.trainer.Restore(checkpoint); err != nil {
		return nil, j.unusable(frames, err)
	}
	return w, nil
}

func (j *job) train(ctx context.Context, w *window, meter *meter) error {
	if done := w.trainer.Epochs(); done > j.Epochs {
		return fmt.Errorf("%s has had %d epochs, more than --epochs %d: ask for at least as many, or %s",
			windowPath(j.Folder, checkpointFile, w.Frames), done, j.Epochs, startAfresh)
	}
	meter.begin(w)
	saved, unsaved := time.Now(), false
	for w.trainer.Epochs() < j.Epochs && w.trainer.Learning() > 0 && ctx.Err() == nil {
		meter.time(w, w.trainer.Epoch)
		if unsaved = time.Since(saved) < checkpointEvery; !unsaved {
			if err := j.saveCheckpoint(w); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	meter.end(w)
	if unsaved {
		if err := j.saveCheckpoint(w); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped after epoch %d of the %d ms window: %s", w.trainer.Epochs(), milliseconds(w.Frames), goOn)
	}
	return nil
}
