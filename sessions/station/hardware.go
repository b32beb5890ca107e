package station

import (
	"handeye/display"
	"handeye/input"
	"handeye/units"
)

// Hardware opens real things. The command supplies it, so that this package needs no driver and no cgo.
type Hardware interface {
	// Monitor finds a screen by name. No name means the primary one.
	Monitor(name string) (display.Monitor, error)
	// OpenWindow and OpenHeadset measure the display, and pass its keys, pointer and poses to push.
	OpenWindow(request WindowRequest, push func(input.Event)) (Screen, error)
	OpenHeadset(request HeadsetRequest, push func(input.Event)) (Headset, error)

	Driver(spec, role string, options input.Options) (input.Driver, error)
	Tracker(settings input.Tracker, screen units.Screen) (input.Driver, error)
	// Connect opens a driver, and keeps it connected until release is called.
	Connect(driver input.Driver, role string, push func(input.Event)) (info input.Info, release func(), err error)

	OpenTrigger(options display.TriggerOptions, push func(input.Event)) (sink display.MarkerSink, info input.Info, release func(), err error)
	OpenLSL(stream string) (sink display.MarkerSink, release func(), err error)
	OpenSpeaker(clips map[display.Sound]display.Clip) (speaker display.Speaker, release func(), err error)
}

// Screen is an opened surface.
type Screen interface {
	display.Surface
	Info() display.Info
	Close()
}

// Minder is a Screen that may be drawn on only from a thread of its own.
type Minder interface {
	// Mind runs work there. If a call to the screen never returns, it gives the cause, and work goes no further.
	Mind(work func()) error
}

// Headset is a screen that also tracks.
type Headset interface {
	Screen
	Device() input.Info
	// Streams lists the roles that it supplies.
	Streams() []string
}

// WindowRequest asks for a full-screen window.
type WindowRequest struct {
	Monitor display.Monitor
	Look    display.Look
	// Cursor leaves the cursor visible, and Pointer reports it as touches.
	Cursor, Pointer bool
	// NeedsFocus makes lost focus pause the session.
	NeedsFocus bool
}

// HeadsetRequest asks for the headset.
type HeadsetRequest struct {
	Settings display.Headset
	Look     display.Look
	// Elsewhere lists the roles that other devices supply.
	Elsewhere []string
}
