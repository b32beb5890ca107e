package web

import (
	"slices"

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
