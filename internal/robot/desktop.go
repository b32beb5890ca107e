package robot

import (
	"time"

	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"
)

// answer returns a reply. A request that the server refuses is a mistake in the test.
func answer[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

// window returns the one under the pointer.
func (r *Robot) window() xproto.Window {
	return answer(xproto.QueryPointer(r.conn, r.root).Reply()).Child
}

func (r *Robot) atom(name string) xproto.Atom {
	return answer(xproto.InternAtom(r.conn, false, uint16(len(name)), name).Reply()).Atom
}

// TakeFocus takes the keyboard from its window, and returns a function that gives it back.
func (r *Robot) TakeFocus() (restore func()) {
	had := answer(xproto.GetInputFocus(r.conn).Reply()).Focus
	focus := func(window xproto.Window) {
		r.check(xproto.SetInputFocusChecked(r.conn, xproto.InputFocusNone, window, 0).Check())
	}
	focus(xproto.WindowNone)
	return func() { focus(had) }
}

// CloseWindow asks the window to close, as a window manager's button does.
func (r *Robot) CloseWindow() {
	message := xproto.ClientMessageEvent{
		Format: 32, Window: r.window(), Type: r.atom("WM_PROTOCOLS"),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{uint32(r.atom("WM_DELETE_WINDOW")), 0, 0, 0, 0}),
	}
	r.check(xproto.SendEventChecked(r.conn, false, message.Window, 0, string(message.Bytes())).Check())
}

// DestroyWindow destroys it without asking.
func (r *Robot) DestroyWindow() { r.check(xproto.DestroyWindowChecked(r.conn, r.window()).Check()) }

// ShrinkWindow halves its width.
func (r *Robot) ShrinkWindow() {
	r.check(xproto.ConfigureWindowChecked(r.conn, r.window(), xproto.ConfigWindowWidth, []uint32{uint32(r.Width / 2)}).Check())
}

// ChangeMode puts the monitor in a mode of half the size.
func (r *Robot) ChangeMode() {
	r.check(randr.Init(r.conn))
	width, height := uint16(r.Width/2), uint16(r.Height/2)
	wanted := randr.ModeInfo{Width: width, Height: height, Htotal: width, Vtotal: height, DotClock: 75 * uint32(width) * uint32(height), NameLen: 4}
	mode := answer(randr.CreateMode(r.conn, r.root, wanted, "half").Reply()).Mode
	screen := answer(randr.GetScreenResources(r.conn, r.root).Reply())
	r.check(randr.AddOutputModeChecked(r.conn, screen.Outputs[0], mode).Check())
	answer(randr.SetCrtcConfig(r.conn, screen.Crtcs[0], 0, screen.ConfigTimestamp, 0, 0, mode, randr.RotationRotate0, screen.Outputs[:1]).Reply())
}

// SetSaver has the screen saver come on after so many seconds with no input.
func (r *Robot) SetSaver(seconds int16) {
	r.check(screensaver.Init(r.conn))
	r.check(xproto.SetScreenSaverChecked(r.conn, seconds, 0, xproto.BlankingDefault, xproto.ExposuresDefault).Check())
}

// Saver reports whether the screen saver is on, and the idle time by which desktops start their own.
func (r *Robot) Saver() (on bool, idle time.Duration) {
	info := answer(screensaver.QueryInfo(r.conn, xproto.Drawable(r.root)).Reply())
	return info.State == screensaver.StateOn, time.Duration(info.MsSinceUserInput) * time.Millisecond
}
