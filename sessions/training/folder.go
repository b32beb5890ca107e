package training

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"handeye/internal/disk"
	"handeye/model/features"
	"handeye/model/lstm"
	"handeye/model/resample"
	"handeye/units"
)

// The kinds of file that each window has.
const (
	modelFile      = "model"
	checkpointFile = "checkpoint"
	testFile       = "test"
)

// milliseconds names a number of frames as the paper does: 27, 53, 200, 600.
func milliseconds(frames int) int {
	return int(math.Round(float64(units.InMilliseconds(resample.FrameTime(frames)))))
}

func windowPath(folder, kind string, frames int) string {
	return filepath.Join(folder, fmt.Sprintf("%s-%dms.safetensors", kind, milliseconds(frames)))
}

func has(folder, kind string, frames int) bool {
	_, err := os.Stat(windowPath(folder, kind, frames))
	return err == nil
}

// windowsWith lists the windows, in frames, of which a folder has that kind of file.
func windowsWith(folder, kind string) (windows []int) {
	for frames := 1; frames <= features.MaxFrames; frames++ {
		if has(folder, kind, frames) {
			windows = append(windows, frames)
		}
	}
	return windows
}

// ModelSetting returns the change to a protocol that has it score throws with a model: a file, or a folder with one.
func ModelSetting(path, protocolPath string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("%w: give --model a file or folder that `handeye train` wrote", err)
	}
	if info.IsDir() {
		var models []string
		for _, frames := range windowsWith(path, modelFile) {
			models = append(models, windowPath(path, modelFile, frames))
		}
		if len(models) == 0 {
			return "", fmt.Errorf("%s holds no model: give --model a folder in which `handeye train` has finished", path)
		}
		if len(models) > 1 {
			return "", fmt.Errorf("%s holds %d models: give --model one of %s", path, len(models), strings.Join(models, ", "))
		}
		path = models[0]
	}
	// A protocol's paths count from its own folder.
	if filepath.Dir(protocolPath) != "." {
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	quoted, err := json.Marshal(filepath.ToSlash(path))
	return "model.file=" + string(quoted), err
}

const runKey = "run"

// readOwn reads a model or a checkpoint, and refuses one of another run.
func (j *job) readOwn(path string) (*lstm.Archive, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	archive, err := lstm.ReadArchive(content)
	if err != nil {
		return nil, unusable(path, err)
	}
	if archive.Metadata[runKey] != j.run {
		return nil, fmt.Errorf("%s comes from other throws, or another seed, split, rate or patience: %s", path, startAfresh)
	}
	return archive, nil
}

const startAfresh = "name another folder with --out, or add --restart to discard every model in this one"

func unusable(path string, why error) error {
	return fmt.Errorf("%s cannot be used: %w; %s", path, why, startAfresh)
}

// checkFolder makes sure that all its models belong together, before any time is spent.
func (j *job) checkFolder() error {
	for _, kind := range []string{modelFile, checkpointFile, testFile} {
		for _, frames := range windowsWith(j.Folder, kind) {
			var err error
			if path := windowPath(j.Folder, kind, frames); j.Restart {
				err = os.Remove(path)
			} else {
				_, err = j.readOwn(path)
			}
			if err != nil {
				return err
			}
		}
	}
	if j.Restart {
		return removeFigures(j.Folder)
	}
	return nil
}

func (j *job) saveCheckpoint(w *window) error {
	archive := lstm.NewArchive()
	archive.Metadata[runKey] = j.run
	if err := w.trainer.Save(archive); err != nil {
		return err
	}
	return disk.Replace(windowPath(j.Folder, checkpointFile, w.Frames), archive.Write)
}
