package ahead

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestResultsComeInOrderThoughLaterJobsEndFirst(t *testing.T) {
	ended := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{})}
	var got []int
	err := Map(t.Context(), 3, slices.Values([]int{0, 1, 2}), func(i int) (int, error) {
		defer close(ended[i])
		if i < 2 {
			<-ended[i+1]
		}
		return 10 * i, nil
	}, func(result int) error {
		got = append(got, result)
		return nil
	})
	if err != nil || !slices.Equal(got, []int{0, 10, 20}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFailureEndsItOnceTheJobsThatHadBegunAreDone(t *testing.T) {
	failure := errors.New("failed")
	for _, where := range []string{"work", "use", "context"} {
		ctx, cancel := context.WithCancelCause(t.Context())
		var done atomic.Int32
		err := Map(ctx, 4, slices.Values(make([]int, 100)), func(int) (int, error) {
			if done.Add(1); where == "work" {
				return 0, failure
			}
			return 0, nil
		}, func(int) error {
			if where == "use" {
				return failure
			}
			cancel(failure)
			return nil
		})
		if cancel(nil); !errors.Is(err, failure) || done.Load() != 4 {
			t.Errorf("a failure in %s gave %v, after %d jobs", where, err, done.Load())
		}
	}
}
