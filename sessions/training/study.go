// Package training trains the catching model on a study, and writes the model with the paper's analyses.
package training

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"handeye/model/features"
	"handeye/protocol"
	"handeye/sessions"
)

// maxThrows is about 75 times the paper's study.
const maxThrows = 100_000

// Throw is an example, and where it came from.
type Throw struct {
	features.Example
	Source    string
	Simulated bool
}

// Study is every throw that was found, those left out included.
type Study struct {
	Throws []Throw
	// Streams and Simulated hold for all that are not left out.
	features.Streams
	Simulated bool
	// Notes are for the experimenter to read.
	Notes []string
}

// Load reads sessions and per-frame tables. Real and simulated throws are never pooled: where there are both, it takes
// the real ones unless the simulated are asked for.
func Load(ctx context.Context, paths []string, sheet string, simulated bool) (*Study, error) {
	dirs, files, err := findSources(paths)
	if err != nil {
		return nil, err
	}
	read, notes := make([][]Throw, len(dirs)+len(files)), make([][]string, len(dirs))
	var count atomic.Int64
	workers, stopped := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each holds a whole session
	var oneTable sync.Mutex                         // which may take a gigabyte
	for i := 0; i < len(read) && stopped.Err() == nil; i++ {
		workers.Go(func() (err error) {
			if i >= len(dirs) {
				oneTable.Lock()
				defer oneTable.Unlock()
				read[i], err = readFrames(files[i-len(dirs)], sheet, maxThrows-int(count.Load()))
			} else if read[i], notes[i], err = readSession(dirs[i]); err != nil {
				err = fmt.Errorf("%w\nTo train on the rest, move that session out of the study's folder", err)
			}
			if count.Add(int64(len(read[i]))) > maxThrows {
				return fmt.Errorf("there are more than %d throws: name fewer sessions or tables", maxThrows)
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	s := &Study{Throws: slices.Concat(read...), Notes: slices.Concat(notes...)}
	if len(s.Throws) == 0 {
		return nil, fmt.Errorf("%s holds no catching throw: name a study's folder, or a per-frame table such as frames.csv%s", strings.Join(paths, ", "), strings.Join(slices.Insert(s.Notes, 0, ""), "\n"))
	}
	s.choose(simulated)
	return s, nil
}

var framesFile = regexp.MustCompile(`(?i)^([^.~].*)?frames.*\.(csv|tsv|xlsx)$`)

// findSources lists the sessions in each folder, and the per-frame tables that are not a session's own.
func findSources(paths []string) (dirs, files []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, fmt.Errorf("%w: name a study's folder, or a per-frame table", err)
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := sessions.Find(path)
		if err != nil {
			return nil, nil, err
		}
		dirs = append(dirs, found...)
		for _, pattern := range []string{"*", "*/*"} {
			names, _ := fs.Glob(os.DirFS(path), pattern) // the patterns are well formed
			for _, name := range names {
				file := filepath.Join(path, name)
				isItsFolder := func(dir string) bool { return filepath.Clean(dir) == filepath.Dir(file) }
				if framesFile.MatchString(filepath.Base(file)) && !slices.ContainsFunc(found, isItsFolder) {
					files = append(files, file)
				}
			}
		}
	}
	return dirs, files, nil
}

// readSession replays the journal, so that training sees each throw exactly as live scoring does.
func readSession(dir string) (throws []Throw, notes []string, err error) {
	scan, err := sessions.OpenScan(dir)
	if err != nil {
		return nil, nil, err
	}
	if scan.Close(); scan.Header.Task != "catching" {
		return nil, nil, nil
	}
	session, err := sessions.Replay(dir)
	if err != nil {
		return nil, nil, err
	}
	var examples []features.Example
	if source, ok := session.Task().(features.Source); ok {
		examples = source.Examples()
	}
	// The replay ends at a gap, which may have held a calibration of the eye tracker.
	trial := slices.IndexFunc(session.Columns, func(c protocol.Column) bool { return c.Name == "trial" })
	for _, cells := range session.Trials[min(len(examples), len(session.Trials)):] {
		examples = append(examples, features.Example{Participant: session.Header.Plan.Participant, Trial: fmt.Sprint(cells[max(trial, 0)]), LeftOut: "after damage to the journal"})
	}
	for _, example := range examples {
		throws = append(throws, Throw{example, filepath.Base(dir), session.Header.Simulated != nil})
	}
	for _, fault := range session.Damage() {
		notes = append(notes, fmt.Sprintf("WARNING: in %s, %s.", dir, fault))
	}
	return throws, notes, nil
}

func (s *Study) any(is func(t *Throw) bool) bool {
	return slices.ContainsFunc(s.Throws, func(t Throw) bool { return t.LeftOut == "" && is(&t) })
}

func (s *Study) leaveOut(reason string, is func(t *Throw) bool) {
	for i := range s.Throws {
		if t := &s.Throws[i]; t.LeftOut == "" && is(t) {
			t.LeftOut = reason
		}
	}
}

// choose leaves out the throws that do not go with the rest.
func (s *Study) choose(simulated bool) {
	isSimulated, isReal := func(t *Throw) bool { return t.Simulated }, func(t *Throw) bool { return !t.Simulated }
	// Whether people are here does not depend on how well they were tracked.
	if s.Simulated = simulated || !slices.ContainsFunc(s.Throws, func(t Throw) bool { return isReal(&t) }); s.Simulated {
		s.leaveOut("real, with --simulated", isReal)
	} else {
		s.leaveOut("simulated, beside real ones (--simulated takes them instead)", isSimulated)
	}

	s.Gaze = s.any(func(t *Throw) bool { return t.Gaze })
	s.leaveOut("no gaze", func(t *Throw) bool { return !t.Gaze && (s.Gaze || !t.Paddle) })
	s.Paddle = !s.any(func(t *Throw) bool { return !t.Paddle })
	if !s.Paddle && s.any(func(t *Throw) bool { return t.Paddle }) {
		s.Notes = append(s.Notes, "Some recordings have no paddle, so all train on gaze alone. For the paddle, name only those that have it.")
	}

	// A copy of a session would put one throw on both sides of the split.
	type ends struct {
		seen   [features.Count]float32
		target [features.MotorCount]float32
	}
	seen := map[ends]bool{}
	s.leaveOut("a copy of another throw", func(t *Throw) bool {
		key := ends{t.Seen[len(t.Seen)-1], t.Targets[features.Distances-1]}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func (s *Study) forgetFrames() {
	for i := range s.Throws {
		s.Throws[i].Seen, s.Throws[i].Targets = nil, nil
	}
}

// Describe counts the throws that are used, and those left out for each reason.
func (s *Study) Describe() string {
	reasons, people := map[string]int{}, map[string]bool{}
	for _, t := range s.Throws {
		if reasons[t.LeftOut]++; t.LeftOut == "" {
			people[t.Participant] = true
		}
	}
	var text strings.Builder
	if s.Simulated {
		text.WriteString("SIMULATED: no person made this data.\n")
	}
	fmt.Fprintf(&text, "Usable throws: %d of %d; participants: %d", reasons[""], len(s.Throws), len(people))
	if reasons[""] > 0 {
		fmt.Fprintf(&text, "; predicting %s", s.Streams)
	}
	text.WriteString(".\n")
	delete(reasons, "")
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		fmt.Fprintf(&text, "  Left out: %d, %s\n", reasons[reason], reason)
	}
	for _, note := range s.Notes {
		text.WriteString(note + "\n")
	}
	return text.String()
}
