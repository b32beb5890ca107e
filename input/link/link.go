// Package link keeps a device connected for the length of a session.
package link

import (
	"cmp"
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
		lost := err != nil && !errors.Is(err, io.EOF)
		if lost {
			l.report(input.DeviceLost, err.Error()) // before the close, which frees a timer that waits on the device
		}
		_ = l.driver.Close() // a lost device often fails to close as well, which adds nothing
		if !lost || !l.reconnect() {
			return
		}
	}
}

func (l *Link) read() error {
	step := l.guardedRead()
	if _, isTracker := l.driver.(input.HealthReporter); isTracker {
		step = l.plainRead() // it has limits of its own
	}
	for {
		select {
		case <-l.stop:
			return nil
		default:
		}
		if err := step(); err != nil {
			return err
		}
	}
}

func (l *Link) plainRead() func() error {
	emit := func(e input.Event) {
		e.Source = cmp.Or(e.Source, l.role)
		l.push(e)
	}
	return func() error { return l.driver.Read(emit) }
}

func (l *Link) guardedRead() func() error {
	guard := input.Guard{Source: l.role, Push: l.push, OwnClock: l.Info.OwnClock}
	events := make([]input.Event, 0, 256)
	keep := func(e input.Event) { events = append(events, e) }
	noisy, _ := l.driver.(input.Noisy)
	return func() error {
		events = events[:0]
		err, noise := l.driver.Read(keep), 0
		if noisy != nil && err == nil {
			noise = noisy.Noise()
		}
		if guard.Pass(events, noise, clock.Now()); guard.Shut() {
			time.Sleep(time.Millisecond) // at real-time priority, a flood could hold a processor
		}
		return err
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
