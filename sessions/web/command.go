package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"handeye/input"
	"handeye/sessions/web/archive"
)

const (
	// Each command wakes the loop, so no page may send many.
	commandsPerSecond = 5
	commandsAtOnce    = 10
	longestNote       = 2000
	mostNotes         = 1000
)

// recalibrates names the device that a session's console can recalibrate, or is empty.
func recalibrates(session *archive.Archive) string {
	setup, simulation := session.LastSitting().Setup, session.Header.Simulated
	switch spatial := session.Description.Spatial; {
	case spatial && slices.Contains(setup.Streams, input.Gaze):
		return input.Gaze
	case spatial && slices.Contains(setup.Streams, input.Paddle), simulation != nil && !simulation.StandIn:
		return "" // nothing is touched, or the simulated person knows no crosses
	}
	return input.Touch
}

func (c *console) serveCommand(w http.ResponseWriter, r *http.Request) {
	e, code, err := c.readCommand(w, r)
	if err == nil {
		c.sending.Lock()
		defer c.sending.Unlock()
		code, err = http.StatusGone, c.commands.Encode(e)
	}
	if err != nil {
		http.Error(w, err.Error(), code)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (c *console) readCommand(w http.ResponseWriter, r *http.Request) (e input.Event, code int, err error) {
	refuse := func(code int, format string, args ...any) (input.Event, int, error) {
		return input.Event{}, code, fmt.Errorf(format, args...)
	}
	var command struct {
		Kind input.Kind
		Text string
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 16*longestNote)).Decode(&command); err != nil {
		return refuse(http.StatusBadRequest, "the command cannot be read: %w", err)
	}
	c.mutex.Lock()
	session, running := c.session, c.session != nil && c.live.Ending == nil && !c.live.Over
	c.mutex.Unlock()
	if !running {
		return refuse(http.StatusConflict, "the session is not running")
	}
	switch e.Kind = command.Kind; e.Kind {
	case input.PauseAsked, input.GoOnAsked:
	case input.Stop:
		e.Name = "stopped at the console"
	case input.Recalibration:
		if e.Name = recalibrates(session); e.Name == "" {
			return refuse(http.StatusConflict, "this session has nothing to recalibrate")
		}
	case input.Remark:
		if e.Name = strings.TrimSpace(command.Text); e.Name == "" || utf8.RuneCountInString(e.Name) > longestNote {
			return refuse(http.StatusBadRequest, "a note has from 1 to %d characters", longestNote)
		}
	default:
		return refuse(http.StatusBadRequest, "there is no command %q: use pause, go_on, recalibrate, stop or remark", e.Kind)
	}
	if firstStop := e.Kind == input.Stop && !c.stopped.Swap(true); !firstStop && !c.pace.Allow() {
		return refuse(http.StatusTooManyRequests, "over %d commands a second: wait a moment, and try again", commandsPerSecond)
	}
	if e.Kind == input.Remark && c.notes.Add(1) > mostNotes {
		return refuse(http.StatusConflict, "a sitting takes %d notes, and this one has them: keep further ones elsewhere", mostNotes)
	}
	return e, 0, nil
}
