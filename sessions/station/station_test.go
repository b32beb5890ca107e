package station

import (
	"errors"
	"testing"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
)

// bench connects any device, and notes what window is asked for.
type bench struct {
	Hardware
	window WindowRequest
}

func (*bench) Monitor(string) (display.Monitor, error) {
	return display.Monitor{WidthPx: 800, HeightPx: 600}, nil
}

func (*bench) Driver(string, string, input.Options) (input.Driver, error) { return nil, nil }

func (*bench) Connect(input.Driver, string, func(input.Event)) (input.Info, func(), error) {
	return input.Info{}, func() {}, nil
}

func (b *bench) OpenWindow(request WindowRequest, _ func(input.Event)) (Screen, error) {
	b.window = request
	return nil, errors.New("no screen")
}

func TestOnlyAGrabbedKeyboardDoesWithoutTheFocus(t *testing.T) {
	const own = "[keyboard]\ndevice = 'evdev:x'\n"
	for text, want := range map[string]bool{"": true, own: false, own + "shared = true": true} {
		r, err := rig.Parse(journal.Rig{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		hardware := &bench{window: WindowRequest{NeedsFocus: !want}}
		// A task that animates leaves this process's priority alone until it has a screen.
		if _, err := Open(r, Needs{Thorough: true, Animated: true}, hardware); err != nil || hardware.window.NeedsFocus != want {
			t.Errorf("%q gave %+v and %v", text, hardware.window, err)
		}
	}
}
