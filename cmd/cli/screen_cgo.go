//go:build cgo

package cli

import (
	"handeye/display"
	"handeye/display/headset"
	"handeye/display/window"
	"handeye/input"
	"handeye/sessions/station"
)

type hardware struct {
	peripherals
	*window.Desktop
}

// withHardware calls use on the thread that may draw. Only the main goroutine may call it.
func withHardware(use func(station.Hardware) error) error {
	return window.Run(func(desktop *window.Desktop) error { return use(hardware{Desktop: desktop}) })
}

func listMonitors() (monitors []display.Monitor, err error) {
	err = window.Run(func(desktop *window.Desktop) error {
		monitors = desktop.Monitors()
		return nil
	})
	return monitors, err
}

func (h hardware) OpenWindow(request station.WindowRequest, push func(input.Event)) (station.Screen, error) {
	options := window.Options{Monitor: request.Monitor, Cursor: request.Cursor, Pointer: request.Pointer, NeedsFocus: request.NeedsFocus}
	return h.OpenSurface(options, request.Look, push)
}

func (h hardware) OpenHeadset(request station.HeadsetRequest, push func(input.Event)) (station.Headset, error) {
	return headset.Open(h.Desktop, headset.Options(request), push)
}
