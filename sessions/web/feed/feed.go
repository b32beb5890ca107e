// Package feed is a session's end of its console. The console is a process of its own, at low priority: all that
// the session does for it is to copy a few events and write them to a pipe, and nothing that it does can block the loop.
package feed

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/fxamacker/cbor/v2"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

const (
	sendEvery = time.Second / 30
	// Heartbeat is the longest that a session which is alive stays silent.
	Heartbeat = time.Second / 2
	// patience is how long the console's process is waited for at its end.
	patience = 5 * time.Second
)

// Message goes from the session to its console, as CBOR.
type Message struct {
	// Folder is set in the first message, by when the journal has the sitting's opening record.
	Folder string         `json:"folder,omitempty"`
	Now    units.Time     `json:"now"`
	Steps  []journal.Step `json:"steps,omitempty"`
	Lines  []loop.Line    `json:"lines,omitempty"`
	Missed int            `json:"missed,omitempty"`
}

// Greeting is the first thing that a console sends. After it come the experimenter's commands, as input.Events.
type Greeting struct {
	URL     string
	Failure string
}

// Feed is a started console.
type Feed struct {
	// URL is the console's address, with its token.
	URL string

	process  *exec.Cmd
	to       io.WriteCloser
	commands *cbor.Decoder
	tap      *tap
	// stop asks the sender to finish, and sent is closed when it has.
	stop, sent chan struct{}
}

// Start runs the command that serves a console. Call it before raising this process's priority, which a child inherits.
func Start(process *exec.Cmd) (*Feed, error) {
	f := &Feed{process: process, tap: newTap(), stop: make(chan struct{})}
	process.Stderr = os.Stderr
	to, toErr := process.StdinPipe()
	from, fromErr := process.StdoutPipe()
	if err := errors.Join(toErr, fromErr); err != nil {
		return nil, err
	}
	if err := startHumbly(process); err != nil {
		return nil, err
	}
	f.to, f.commands = to, cbor.NewDecoder(from)
	var greeting Greeting
	overdue := f.killAfter(6 * patience) // at its low priority it starts slowly on a busy machine
	err := f.commands.Decode(&greeting)
	if overdue.Stop(); err != nil {
		err = fmt.Errorf("its process did not answer: %w", err)
	} else if greeting.Failure != "" {
		err = errors.New(greeting.Failure)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	f.URL = greeting.URL
	return f, nil
}

func (f *Feed) killAfter(wait time.Duration) *time.Timer {
	return time.AfterFunc(wait, func() { _ = f.process.Process.Kill() }) // it may have ended meanwhile
}

// Attach shows a sitting that has just been opened, and passes the experimenter's commands to its queue.
// It returns the recorder that the loop should use.
func (f *Feed) Attach(folder string, queue *input.Queue, recorder loop.Recorder) loop.Recorder {
	f.sent = make(chan struct{})
	go f.send(folder)
	go f.receive(queue)
	return tapped{recorder, f.tap}
}

type tapped struct {
	loop.Recorder
	tap *tap
}

func (t tapped) Add(step *journal.Step) {
	t.Recorder.Add(step)
	t.tap.add(step)
}

// Tell implements station.Listener.
func (t tapped) Tell(line loop.Line) { t.tap.tell(line) }

// send polls, so that the loop need never wake it. If the console stalls, only this goroutine waits.
func (f *Feed) send(folder string) {
	defer close(f.sent)
	ticker := time.NewTicker(sendEvery)
	defer ticker.Stop()
	encoder, message := cbor.NewEncoder(f.to), &Message{Folder: folder}
	var err error
	write := func() {
		if now := clock.Now(); len(message.Steps)+len(message.Lines) > 0 || message.Now == 0 || now.Sub(message.Now) >= Heartbeat {
			message.Now = now
			err = encoder.Encode(message)
			message.Folder = ""
		}
	}
	for last := false; err == nil && !last; {
		select {
		case <-ticker.C:
		case <-f.stop:
			last = true
		}
		f.tap.drain(message, write)
	}
}

func (f *Feed) receive(queue *input.Queue) {
	for {
		var e input.Event
		if f.commands.Decode(&e) != nil {
			return
		}
		now := clock.Now()
		queue.Push(input.Event{Kind: e.Kind, Name: e.Name, Source: input.Console, Time: now, Arrived: now})
	}
}

// Close lets the console tell its pages how the sitting ended, and waits for its process.
func (f *Feed) Close() {
	defer f.killAfter(patience).Stop()
	if close(f.stop); f.sent != nil {
		<-f.sent
	}
	_ = f.to.Close()
	_ = f.process.Wait() // however it ended, the session is safe
}
