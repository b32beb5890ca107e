package web

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"

	"handeye/sessions/web/archive"
)

const (
	// A browser opens six connections to a server at most. With a page's stream on each, no stop could be sent.
	mostPagesOnAComputer = 5
	// mostPages leaves most connections free for commands.
	mostPages = 20
	// resultsAtOnce bounds an update, for a page that is opened late in a session.
	resultsAtOnce = 1000
)

// update is one event of a page's stream: the present state, and all that the page has not yet been sent.
type update struct {
	Status json.RawMessage `json:"status"`
	// Session and Recalibrates come once.
	Session      *archive.Overview `json:"session,omitempty"`
	Recalibrates string            `json:"recalibrates,omitempty"`
	archive.Results
	archive.Clip
	Lines []line `json:"lines"`
	// More means that further results follow at once.
	More bool `json:"more,omitempty"`
}

// cursor counts what a page has been sent.
type cursor struct {
	greeted                             bool
	trials, notes, frames, marks, lines int
}

func (c *console) next(seen *cursor) (u update, over bool, changed <-chan struct{}) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	u.Status, _ = json.Marshal(c.live.status) // its numbers are finite
	u.Frames, u.Marks, u.Lines = c.live.frames.since(&seen.frames), c.live.marks.since(&seen.marks), c.live.lines.since(&seen.lines)
	if c.session != nil {
		if !seen.greeted {
			seen.greeted, u.Session, u.Recalibrates = true, c.session.Overview(), recalibrates(c.session)
			u.Session.Results = archive.Results{}
		}
		u.Results, u.More = c.session.Since(seen.trials, seen.notes, resultsAtOnce)
		seen.trials, seen.notes = seen.trials+len(u.Trials), seen.notes+len(u.Notes)
	}
	return u, c.live.Over, c.changed
}

// countPage counts a page in or out, and reports whether the limits hold.
func (c *console) countPage(r *http.Request, change int) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	computer, _, _ := net.SplitHostPort(r.RemoteAddr) // a TCP connection has both
	if c.pagesOn[computer] += change; c.pagesOn[computer] == 0 {
		delete(c.pagesOn, computer)
	}
	c.pages += change
	return c.pages <= mostPages && c.pagesOn[computer] <= mostPagesOnAComputer
}

// serveLive streams at the page's own pace. Nothing is queued for it, so a slow page costs no memory.
// One that is cut off connects again by itself.
func (c *console) serveLive(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	defer c.countPage(r, -1)
	if !c.countPage(r, 1) {
		fmt.Fprintf(w, "retry: 1000\nevent: refusal\ndata: The console is open in too many pages: close one. It takes %d on a computer, and %d in all\n\n", mostPagesOnAComputer, mostPages)
		return
	}
	control := http.NewResponseController(w)
	for seen := (cursor{}); ; {
		u, over, changed := c.next(&seen)
		text, err := json.Marshal(u)
		if err == nil {
			_, err = fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", text)
		}
		if err != nil || control.Flush() != nil || over && !u.More {
			return
		}
		if u.More {
			continue
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
