// Package robot plays a person at an X screen, for tests: it looks, presses keys and clicks.
package robot

import (
	"image"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Key is a key's code on the X server's default keyboard.
type Key byte

// The keys that handeye acts on.
const (
	Escape    Key = 9
	Backspace Key = 22
	Q         Key = 24
	R         Key = 27
	Enter     Key = 36
	Period    Key = 60
	Space     Key = 65
)

// Digit returns the key of a digit.
func Digit(digit int) Key { return Key(10 + (digit+9)%10) }

const patience = 2 * time.Minute

var quiet sync.Once

// Robot is a connection to one screen.
type Robot struct {
	Width, Height int

	t    testing.TB
	conn *xgb.Conn
	root xproto.Window
}

// New connects to a display, such as xvfb.Start gives.
func New(t testing.TB, display string) *Robot {
	t.Helper()
	quiet.Do(func() { xgb.Logger.SetOutput(io.Discard) })
	conn, err := xgb.NewConnDisplay(display)
	if err == nil {
		err = xtest.Init(conn)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	screen := xproto.Setup(conn).DefaultScreen(conn)
	return &Robot{int(screen.WidthInPixels), int(screen.HeightInPixels), t, conn, screen.Root}
}

func (r *Robot) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *Robot) fake(kind, detail byte, x, y int) {
	r.check(xtest.FakeInputChecked(r.conn, kind, detail, 0, r.root, int16(x), int16(y), 0).Check())
}

// Hold puts a key down, and leaves it down.
func (r *Robot) Hold(key Key) { r.fake(xproto.KeyPress, byte(key), 0, 0) }

// Release lets a key up.
func (r *Robot) Release(key Key) { r.fake(xproto.KeyRelease, byte(key), 0, 0) }

// Press taps a key.
func (r *Robot) Press(key Key) {
	r.Hold(key)
	r.Release(key)
	time.Sleep(30 * time.Millisecond) // X clients take a release and a press at the same moment for auto-repeat
}

// Move puts the pointer on a pixel.
func (r *Robot) Move(x, y int) { r.fake(xproto.MotionNotify, 0, x, y) }

// Click taps the left button on a pixel.
func (r *Robot) Click(x, y int) {
	r.Move(x, y)
	r.fake(xproto.ButtonPress, 1, 0, 0)
	r.fake(xproto.ButtonRelease, 1, 0, 0)
}

// Look returns the screen, each pixel as bright as its brightest channel.
func (r *Robot) Look() *image.Gray {
	reply, err := xproto.GetImage(r.conn, xproto.ImageFormatZPixmap, xproto.Drawable(r.root), 0, 0, uint16(r.Width), uint16(r.Height), ^uint32(0)).Reply()
	r.check(err)
	picture := image.NewGray(image.Rect(0, 0, r.Width, r.Height))
	for i := range picture.Pix {
		picture.Pix[i] = max(reply.Data[4*i], reply.Data[4*i+1], reply.Data[4*i+2])
	}
	return picture
}

// Lit returns the box around every pixel that is at least half bright.
func (r *Robot) Lit() (box image.Rectangle) {
	for i, level := range r.Look().Pix {
		if level >= 128 {
			box = box.Union(image.Rect(i%r.Width, i/r.Width, i%r.Width+1, i/r.Width+1))
		}
	}
	return box
}

// Await watches the screen until the box around what is lit is as wanted, and returns that box.
func (r *Robot) Await(what string, wanted func(lit image.Rectangle) bool) image.Rectangle {
	r.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if lit := r.Lit(); wanted(lit) {
			return lit
		}
	}
	r.t.Fatalf("the screen never showed %s; %v is lit", what, r.Lit())
	return image.Rectangle{}
}

// PressUntil taps a key now and then, until what is lit is as wanted. A key from just before a scene's recorded
// onset is rightly ignored, so one tap may not do.
func (r *Robot) PressUntil(key Key, what string, wanted func(lit image.Rectangle) bool) image.Rectangle {
	r.t.Helper()
	var pressed time.Time
	return r.Await(what, func(lit image.Rectangle) bool {
		if !wanted(lit) && time.Since(pressed) > 3*time.Second {
			time.Sleep(100 * time.Millisecond)
			r.Press(key)
			pressed = time.Now()
		}
		return wanted(lit)
	})
}
