package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"sync"

	"handeye/sessions/web/archive"
)

// longestClip, in seconds, bounds the work and the memory of one request.
const longestClip = 10

// View serves the replay viewer until ctx is cancelled. Its address, opening at a time in seconds, goes to out.
func View(ctx context.Context, session *archive.Archive, address string, at float64, out io.Writer) error {
	// All pages share one copy, which for a long session is many megabytes. It is made while the browser starts.
	overview := sync.OnceValues(func() ([]byte, error) { return json.Marshal(session.Overview()) })
	go func() { _, _ = overview() }()
	s, err := listen(address, "replay.html", func() *archive.Archive { return session }, func(routes *http.ServeMux) {
		routes.HandleFunc("GET /api/session", func(w http.ResponseWriter, _ *http.Request) { answer(w, overview) })
		routes.HandleFunc("GET /api/clip", func(w http.ResponseWriter, r *http.Request) { serveClip(session, w, r) })
	})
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

func serveClip(session *archive.Archive, w http.ResponseWriter, r *http.Request) {
	from, fromErr := strconv.ParseFloat(r.FormValue("from"), 64)
	to, toErr := strconv.ParseFloat(r.FormValue("to"), 64)
	if length := to - from; fromErr != nil || toErr != nil || math.IsNaN(length) || length < 0 || length > longestClip {
		http.Error(w, fmt.Sprintf("A clip needs from and to, in seconds, at most %d apart.", longestClip), http.StatusBadRequest)
		return
	}
	answer(w, func() ([]byte, error) {
		clip, err := session.Clip(from, to)
		if err != nil {
			return nil, err
		}
		return json.Marshal(clip)
	})
}

func answer(w http.ResponseWriter, asJSON func() ([]byte, error)) {
	text, err := asJSON()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // the browser has gone
}
