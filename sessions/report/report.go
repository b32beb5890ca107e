// Package report puts a session or a study on one HTML page, which needs no network and runs no script.
package report

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"handeye/internal/disk"
	"handeye/protocol/catalog"
	"handeye/sessions"
)

// mostTrials bounds the memory of a study's report. One session is always taken.
const mostTrials = 1_000_000

// Request says what to report on.
type Request struct {
	// Folder is a session's, a participant's or a study's.
	Folder string
	// Out is the page, or empty for report.html in Folder.
	Out string
	// Model, unless empty, is a folder that training wrote.
	Model string
}

// Write reports on every session at or below a folder.
func Write(ctx context.Context, request Request, results, messages io.Writer, own ...catalog.Entry) error {
	folder, path := request.Folder, cmp.Or(request.Out, filepath.Join(request.Folder, sessions.ReportFile))
	model, err := modelSection(request.Model)
	if err != nil {
		return err
	}
	replaces, err := replaceable(path)
	if err != nil {
		return fmt.Errorf("%w: name another file with --out", err)
	}
	studied, leftOut, err := read(ctx, folder, own)
	if err != nil {
		return err
	}
	for _, why := range leftOut {
		fmt.Fprintln(messages, why)
	}
	for _, s := range studied {
		for _, problem := range s.Problems {
			fmt.Fprintf(messages, "%s: %s.\n", s.Dir, problem)
		}
	}
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	p, err := newPage(ctx, filepath.Base(absolute), studied, leftOut)
	if err != nil {
		return err
	}
	if model != nil {
		p.Sections = append(p.Sections, model)
	}
	if err := p.save(ctx, path); err != nil {
		return err
	}
	if replaces {
		fmt.Fprintf(results, "Wrote %s, in place of an earlier report.\n", path)
	} else {
		fmt.Fprintf(results, "Wrote %s.\n", path)
	}
	return nil
}

// read keeps no more tasks in memory than there are cores.
func read(ctx context.Context, folder string, own []catalog.Entry) (studied []*session, leftOut []string, err error) {
	var mutex sync.Mutex
	kept, trials := map[*sessions.Review]*session{}, 0
	reviews, unreadable, copies, err := sessions.ReadReviews(ctx, folder, func(ctx context.Context, review *sessions.Review) error {
		// All that is reported of pointing is in its trials, so its samples need no decoding.
		if review.Header.Task != "pointing" {
			if err := review.Replay(ctx); err != nil {
				return err
			}
		}
		s, err := newSession(ctx, review)
		mutex.Lock()
		defer mutex.Unlock()
		if kept[review], trials = s, trials+len(review.Trials); trials > mostTrials && len(kept) > 1 {
			return fmt.Errorf("%s holds over %d trials, which is the most for one report: report on a part of it, or use export", folder, mostTrials)
		}
		return err
	}, own...)
	for _, review := range reviews {
		studied = append(studied, kept[review])
	}
	return studied, slices.Concat(unreadable, copies), err
}

// Session is a sessions.Reporter.
func Session(path string, review *sessions.Review) error {
	if _, err := replaceable(path); err != nil {
		return err
	}
	ctx := context.Background()
	s, err := newSession(ctx, review)
	if err != nil {
		return err
	}
	p, err := newPage(ctx, "", []*session{s}, nil)
	if err != nil {
		return err
	}
	return p.save(ctx, path)
}

func (p *page) save(ctx context.Context, path string) error {
	content, err := p.render(ctx)
	if err != nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = disk.WriteFile(path, append(content, seal(content)...))
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written (%w): make room on its disk, or name another file with --out", path, err)
	}
	return nil
}

// seal ends a report, and tells it from a file that somebody has written or changed.
func seal(content []byte) []byte {
	return fmt.Appendf(nil, "<!-- handeye report %x -->\n", sha256.Sum256(content))
}

// replaceable fails unless the path is free or holds a report as it was written, and says which.
func replaceable(path string) (exists bool, err error) {
	const largest = 1 << 28
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if body := info.Size() - int64(len(seal(nil))); info.Mode().IsRegular() && body >= 0 && body < largest {
		content, err := os.ReadFile(path)
		if err != nil || int64(len(content)) == info.Size() && bytes.Equal(content[body:], seal(content[:body])) {
			return true, err
		}
	}
	return true, fmt.Errorf("%s exists, and is not a report as handeye wrote it, so it is left alone", path)
}
