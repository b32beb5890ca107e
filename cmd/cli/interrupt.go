package cli

import (
	"context"
	"errors"
)

// unlessStopped does work that writes nothing, and so can be abandoned at Ctrl-C, even while it waits on a pipe.
func unlessStopped(ctx context.Context, message string, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return errors.New(message)
}
