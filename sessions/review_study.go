package sessions

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"handeye/protocol"
	"handeye/protocol/catalog"
)

// mostSessions bounds a report or an export.
const mostSessions = 10_000

// ReadReviews reads every session at or below a folder, and gives each at once to digest, on one of several
// goroutines, so that a study need not be held whole. It also returns why any session was left out.
func ReadReviews(ctx context.Context, folder string, digest func(context.Context, *Review) error, own ...catalog.Entry) (reviews []*Review, unreadable, copies []string, err error) {
	dirs, err := Find(folder)
	switch {
	case err != nil:
		return nil, nil, nil, fmt.Errorf("%w: name a study's folder, or one session's", err)
	case len(dirs) == 0:
		return nil, nil, nil, fmt.Errorf("%s holds no session: name a study's folder, or one such as data/P01/pointing-01", folder)
	case len(dirs) > mostSessions:
		return nil, nil, nil, fmt.Errorf("%s holds %d sessions, and %d is the most at once: divide it into several folders", folder, len(dirs), mostSessions)
	}
	all, failures := make([]*Review, len(dirs)), make([]error, len(dirs))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		workers.Go(func() error {
			if ctx.Err() == nil {
				all[i], failures[i] = ReadReview(dir)
			}
			if all[i] == nil {
				return context.Cause(ctx)
			}
			all[i].own = own
			return digest(ctx, all[i])
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, nil, nil, err
	}
	for _, failure := range failures {
		if failure != nil {
			unreadable = append(unreadable, failure.Error())
		}
	}
	if reviews, copies = withoutCopies(all); len(reviews) == 0 {
		err = errors.Join(failures...)
	}
	return reviews, unreadable, copies, err
}

// withoutCopies keeps a backup that was left in the study from counting twice. Of two copies it keeps the fuller.
func withoutCopies(all []*Review) (reviews []*Review, copies []string) {
	type identity struct {
		created int64
		plan    protocol.Plan
	}
	places := map[identity]int{}
	for _, r := range all {
		if r == nil {
			continue
		}
		key := identity{r.Header.Created.UnixNano(), r.Header.Plan}
		twin, seen := places[key]
		if !seen {
			places[key], reviews = len(reviews), append(reviews, r)
			continue
		}
		if r.wholeBytes() > reviews[twin].wholeBytes() {
			r, reviews[twin] = reviews[twin], r
		}
		copies = append(copies, fmt.Sprintf("%s is left out, being a copy of %s", r.Dir, reviews[twin].Dir))
	}
	return reviews, copies
}

// wholeBytes counts those in whole records, and one less for each that had to be mended.
func (r *Review) wholeBytes() int64 {
	count := r.whole - int64(len(r.Flips))
	for _, gap := range r.Gaps {
		count -= max(0, min(gap.To, r.whole)-gap.From)
	}
	return count
}
