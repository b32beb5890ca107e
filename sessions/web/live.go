package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/web/archive"
	"handeye/sessions/web/feed"
)

const (
	// A page that has fallen further behind than these misses the older ones.
	keptFrames = 30
	keptMarks  = 200
	keptLines  = 200
	// stallLimit is how long a page may leave its stream unread. It connects again by itself.
	stallLimit = 10 * time.Second
)

// status is the present state of a sitting.
type status struct {
	Now    float64 `json:"now"`
	Line   string  `json:"line"`
	Missed int     `json:"missed"`
	// Lost says why, and Streams gives each tracker's latest counts, by device.
	Lost    map[string]string `json:"lost"`
	Streams map[string]string `json:"streams"`
	// Over is set once the session's process has let go. Ending is nil then if it crashed.
	Over   bool            `json:"over"`
	Ending *journal.Ending `json:"ending"`
}

// line is something that the experimenter was told, or did.
type line struct {
	Time float64 `json:"time"`
	Text string  `json:"text"`
	// Kind is that of a command, and is empty for a line of the session's.
	Kind input.Kind `json:"kind,omitempty"`
}

// live is what the feed has brought, in bounded memory.
type live struct {
	status
	frames recent[archive.Frame]
	marks  recent[archive.Mark]
	lines  recent[line]
}

// recent holds the last of a growing list.
type recent[T any] struct {
	kept  []T
	total int
}

func (r *recent[T]) add(limit int, more ...T) {
	r.kept, r.total = append(r.kept, more...), r.total+len(more)
	r.kept = r.kept[max(0, len(r.kept)-limit):]
}

// since returns what a reader has not seen, and counts it as seen.
func (r *recent[T]) since(seen *int) []T {
	fresh := slices.Clone(r.kept[max(0, len(r.kept)-(r.total-*seen)):])
	*seen = r.total
	return fresh
}

func (l *live) take(message *feed.Message, session *archive.Archive) {
	if l.Lost == nil {
		l.Lost, l.Streams = map[string]string{}, map[string]string{}
	}
	sitting := session.LastSitting()
	if l.Ending, l.Missed = sitting.Ending, l.Missed+message.Missed; message.Now != 0 {
		l.Now = sitting.Seconds(message.Now)
	}
	var clip archive.Clip
	for i := range message.Steps {
		session.Live(&message.Steps[i], &clip)
		switch e := message.Steps[i].Event; {
		case e.Kind == input.DeviceLost:
			l.Lost[e.Source] = e.Name
		case e.Kind == input.DeviceFound:
			delete(l.Lost, e.Source)
		case e.Kind == input.StreamStatus:
			l.Streams[e.Source] = e.Name
		case e.IsCommand() || e.Kind == input.Stop:
			l.lines.add(keptLines, line{sitting.Seconds(e.Time), e.Name, e.Kind})
		}
	}
	l.frames.add(keptFrames, clip.Frames...)
	l.marks.add(keptMarks, clip.Marks...)
	for _, told := range message.Lines {
		if told.Status {
			l.Line = told.Text
		} else {
			l.lines.add(keptLines, line{Time: l.Now, Text: told.Text})
		}
	}
}

// update is one event of a page's stream: the present state, and all that the page has not yet been sent.
type update struct {
	Status json.RawMessage `json:"status"`
	// Session and Recalibrates come once.
	Session      *archive.Overview `json:"session,omitempty"`
	Recalibrates string            `json:"recalibrates,omitempty"`
	archive.Results
	archive.Clip
	Lines []line `json:"lines"`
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
		u.Results = c.session.Since(seen.trials, seen.notes)
		seen.trials, seen.notes = seen.trials+len(u.Trials), seen.notes+len(u.Notes)
	}
	return u, c.live.Over, c.changed
}

// serveLive streams at the page's own pace. Nothing is queued for it, so a slow page costs no memory.
func (c *console) serveLive(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for seen := (cursor{}); ; {
		u, over, changed := c.next(&seen)
		text, err := json.Marshal(u)
		if err == nil {
			_ = control.SetWriteDeadline(time.Now().Add(stallLimit)) // every connection here supports it
			_, err = fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", text)
		}
		if err != nil || control.Flush() != nil || over {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
