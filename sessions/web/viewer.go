package web

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"handeye/sessions/web/archive"
)

// View serves the replay viewer until ctx is cancelled. Its address, opening at a time in seconds, goes to out.
func View(ctx context.Context, session *archive.Archive, address string, at float64, out io.Writer) error {
	s, err := listen(address, "replay.html", func() *archive.Archive { return session }, func(*http.ServeMux) {})
	if err != nil {
		return err
	}
	if at > 0 {
		s.URL += fmt.Sprintf("#t=%.6f", at)
	}
	fmt.Fprintln(out, s.URL)
	<-ctx.Done()
	return s.Close()
}
