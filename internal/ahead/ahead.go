// Package ahead does jobs on every core while their results are used in order.
package ahead

import (
	"context"
	"iter"
)

type outcome[R any] struct {
	result R
	err    error
}

// Map works on up to so many jobs at once, and gives each result to use, in order. Only work runs on other goroutines,
// and none outlasts the call. The first error in that order ends it, as does the context.
func Map[J, R any](ctx context.Context, most int, jobs iter.Seq[J], work func(J) (R, error), use func(R) error) error {
	var begun []chan outcome[R]
	defer func() {
		for _, done := range begun {
			<-done
		}
	}()
	useUntil := func(left int) (err error) {
		for len(begun) > left && err == nil {
			first := <-begun[0]
			if begun, err = begun[1:], first.err; err == nil {
				err = use(first.result)
			}
			if err == nil {
				err = context.Cause(ctx)
			}
		}
		return err
	}
	for job := range jobs {
		if err := useUntil(most - 1); err != nil {
			return err
		}
		done := make(chan outcome[R], 1)
		begun = append(begun, done)
		go func() {
			result, err := work(job)
			done <- outcome[R]{result, err}
		}()
	}
	return useUntil(0)
}
