package training

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
	"handeye/internal/results"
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

func windowName(kind string, frames int) string {
	return fmt.Sprintf("%s-%dms.safetensors", kind, milliseconds(frames))
}

func windowPath(folder, kind string, frames int) string {
	return filepath.Join(folder, windowName(kind, frames))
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

// maxArchiveBytes is several times a checkpoint, which is larger than a model.
const maxArchiveBytes = 16 << 20

const startAfresh = "name another folder with --out, or add --restart to discard every model in this one"

// readOwn reads a model or a checkpoint, and refuses one of another run.
func (j *job) readOwn(kind string, frames int) (*lstm.Archive, error) {
	path := windowPath(j.Folder, kind, frames)
	content, err := disk.ReadFile(path, maxArchiveBytes)
	if err != nil {
		return nil, fmt.Errorf("%w: move it away, or %s", err, startAfresh)
	}
	archive, err := lstm.ReadArchive(content)
	switch {
	case err != nil && kind == modelFile:
		return nil, fmt.Errorf("%s cannot be used: %w; delete it, and the same command writes it again", path, err)
	case err != nil:
		return nil, j.unusable(frames, err)
	case archive.Metadata[runKey] != j.run:
		return nil, fmt.Errorf("%s comes from other throws, or another seed, split, rate or patience: %s", path, startAfresh)
	}
	return archive, nil
}

func (j *job) unusable(frames int, why error) error {
	return fmt.Errorf("%s cannot be used: %w; restore it from a copy, or delete it and any %s to train that window again",
		windowPath(j.Folder, checkpointFile, frames), why, windowName(modelFile, frames))
}

// checkFolder makes sure that all its models belong together, before any time is spent.
func (j *job) checkFolder() error {
	if j.Restart {
		return j.discard()
	}
	for _, kind := range []string{checkpointFile, modelFile} {
		for _, frames := range windowsWith(j.Folder, kind) {
			if _, err := j.readOwn(kind, frames); err != nil {
				return err
			}
		}
	}
	// The tables are written anew from the checkpoints, and those of a window that has none took hours.
	written := j.out.Written()
	for frames := 1; frames <= features.MaxFrames; frames++ {
		isOwn := func(name string) bool { return strings.HasPrefix(name, rmseFigure(frames)+".") }
		if slices.ContainsFunc(written, isOwn) && !has(j.Folder, checkpointFile, frames) {
			return j.out.Disown()
		}
	}
	return nil
}

// discard takes the checkpoints last, so that a folder which was half emptied can still be trained on.
func (j *job) discard() error {
	if err := j.out.Discard(); err != nil {
		return err
	}
	for _, kind := range []string{testFile, modelFile, checkpointFile} {
		for _, frames := range windowsWith(j.Folder, kind) {
			if err := j.spare(kind, frames); err != nil {
				return err
			}
			if err := os.Remove(windowPath(j.Folder, kind, frames)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// spare sets aside a file that is not as handeye wrote it, such as a model that was tuned in PyTorch.
func (j *job) spare(kind string, frames int) error {
	path := windowPath(j.Folder, kind, frames)
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && isSealed(path) {
		return nil
	}
	return j.out.SetAside(windowName(kind, frames))
}

func isSealed(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return lstm.Sealed(file)
}

func (j *job) put(kind string, w *window, write func(io.Writer) error) error {
	if err := j.spare(kind, w.Frames); err != nil {
		return err
	}
	return j.out.Put(results.File{Name: windowName(kind, w.Frames), Write: write})
}

func (j *job) saveCheckpoint(w *window) error {
	archive := lstm.NewArchive()
	archive.Metadata[runKey] = j.run
	if err := w.trainer.Save(archive); err != nil {
		return err
	}
	return j.put(checkpointFile, w, archive.Write)
}
