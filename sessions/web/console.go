package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/time/rate"

	"handeye/protocol/catalog"
	"handeye/sessions/web/archive"
	"handeye/sessions/web/feed"
)

// farewell is how long pages get to learn how the sitting ended.
const farewell = time.Second

// console follows a session: its results from the journal, and the present moment from the session's feed.
type console struct {
	pace    *rate.Limiter
	stopped atomic.Bool
	notes   atomic.Int32

	sending  sync.Mutex
	commands *cbor.Encoder

	mutex   sync.Mutex
	session *archive.Archive
	live    live
	// pages counts the streams, and pagesOn those to each computer.
	pages   int
	pagesOn map[string]int
	// changed is closed, and replaced, at every change.
	changed chan struct{}
}

// Console is the whole work of a console's process, which feed.Start runs. It returns when the feed ends.
func Console(address string, fromSession io.Reader, toSession io.Writer, own ...catalog.Entry) error {
	c := &console{commands: cbor.NewEncoder(toSession), pace: rate.NewLimiter(commandsPerSecond, commandsAtOnce), pagesOn: map[string]int{}, changed: make(chan struct{})}
	c.sending.Lock() // no command may come before the greeting
	s, err := listen(address, "console.html", c.archive, func(routes *http.ServeMux) {
		routes.HandleFunc("GET /api/live", c.serveLive)
		routes.HandleFunc("POST /api/command", c.serveCommand)
	})
	if err != nil {
		return c.commands.Encode(feed.Greeting{Failure: err.Error()})
	}
	err = c.commands.Encode(feed.Greeting{URL: s.URL})
	if c.sending.Unlock(); err == nil {
		err = c.follow(cbor.NewDecoder(fromSession), own)
	}
	c.change(func() { c.live.Over = true })
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	_ = s.Shutdown(ctx) // a stalled page is left behind
	if err != nil {
		return fmt.Errorf("the console has stopped, and the session goes on without it: %w", err)
	}
	return nil
}

func (c *console) archive() *archive.Archive {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.session
}

func (c *console) change(apply func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	apply()
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *console) follow(messages *cbor.Decoder, own []catalog.Entry) error {
	var session *archive.Archive
	for {
		var message feed.Message
		err := messages.Decode(&message)
		ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case err != nil && !ended:
			return err
		case message.Folder != "":
			session, err = archive.Open(message.Folder, own...)
		case session != nil:
			err = session.Follow()
		default:
			return nil // the rig was refused, and no sitting began
		}
		if err != nil {
			return err
		}
		c.change(func() {
			c.session = session
			c.live.take(&message, session)
		})
		if ended {
			return nil
		}
	}
}
