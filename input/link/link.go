// Package link keeps a device connected for the length of a session.
package link

import (
	"errors"
	"fmt"
	"io"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/priority"
)

const retryInterval = 250 * time.Millisecond

// Link reads a device on a thread of its own, and reconnects when it is lost.
type Link struct {
	Info input.Info

	driver input.Driver
	role   string
	push   func(input.Event)
	stop   chan struct{}
	done   chan struct{}
}

// Open connects to a device and passes its events to push. Those with no Source get the role as theirs.
func Open(driver input.Driver, role string, push func(input.Event)) (*Link, error) {
	info, err := driver.Open()
	if err != nil {
		return nil, fmt.Errorf("%s device: %w", role, err)
	}
	l := &Link{Info: info, driver: driver, role: role, push: push, stop: make(chan struct{}), done: make(chan struct{})}
	go l.keep()
	return l, nil
}

// Done is closed once no more events will come: after Close, or at the end of a recording.
func (l *Link) Done() <-chan struct{} { return l.done }

// Close releases the device, and waits until that is done.
func (l *Link) Close() {
	close(l.stop)
	<-l.done
}

func (l *Link) keep() {
	defer close(l.done)
	// Handing work to and from a thread of its own is most of what a fast tracker costs.
	if tracker, ok := l.driver.(input.Unhurried); !ok || !tracker.IsUnhurried() {
		priority.ClaimInputThread()
	}
	for {
		err := l.read()
		_ = l.driver.Close() // a lost device often fails to close as well, which adds nothing
		if err == nil || errors.Is(err, io.EOF) {
			return
		}
		l.report(input.DeviceLost, err.Error())
		if !l.reconnect() {
			return
		}
	}
}

func (l *Link) read() error {
	emit := func(e input.Event) {
		if e.Source == "" {
			e.Source = l.role
		}
		l.push(e)
	}
	for {
		select {
		case <-l.stop:
			return nil
		default:
		}
		if err := l.driver.Read(emit); err != nil {
			return err
		}
	}
}

func (l *Link) reconnect() bool {
	for {
		select {
		case <-l.stop:
			return false
		case <-time.After(retryInterval):
		}
		if info, err := l.driver.Open(); err == nil {
			l.report(input.DeviceFound, info.Name)
			return true
		}
	}
}

func (l *Link) report(kind input.Kind, words string) {
	now := clock.Now()
	l.push(input.Event{Kind: kind, Source: l.role, Time: now, Arrived: now, Name: words})
}
