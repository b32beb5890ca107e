//go:build cgo

package window

import (
	"cmp"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

// sameReport is longer than the desktop takes over a move and a press, and shorter than the gap between most mice's reports.
const sameReport = 250 * time.Microsecond

// waking is when and why the main thread woke. It is zero where that cannot be told.
type waking struct {
	at      units.Time
	forMove bool
}

// reader turns GLFW's callbacks into events, on the main thread.
type reader struct {
	guard      input.Guard
	burst      []input.Event
	burstBegan units.Time
	lastMove   units.Time
	keys       map[glfw.Key]string

	// The pointer moves in the window's own units, which are not pixels on a scaled desktop.
	width, height     int
	widthPx, heightPx atomic.Int32

	x, y    float64
	pressed bool
	blurred bool

	lookout
}

func listen(handle *glfw.Window, options Options, push func(input.Event)) *reader {
	r := &reader{guard: input.Guard{Source: input.Window, Push: push}, burst: make([]input.Event, 0, 256), keys: keyNames()}
	r.width, r.height = handle.GetSize()
	widthPx, heightPx := handle.GetFramebufferSize()
	r.resizeFramebuffer(handle, widthPx, heightPx)
	handle.SetSizeCallback(func(_ *glfw.Window, width, height int) { r.width, r.height = width, height })
	handle.SetFramebufferSizeCallback(r.resizeFramebuffer)
	handle.SetKeyCallback(r.key)
	handle.SetCloseCallback(func(*glfw.Window) {
		r.add(input.Event{Kind: input.Stop, Source: input.Display, Name: "the window was closed"})
	})
	if !options.Mirror {
		r.monitor, r.mode = options.Monitor.Name, modeOf(options.Monitor.Name)
		handle.SetIconifyCallback(r.iconify)
	}
	if options.NeedsFocus {
		handle.SetFocusCallback(r.focus)
	}
	if options.Pointer {
		r.x, r.y = handle.GetCursorPos()
		handle.SetCursorPosCallback(r.move)
		handle.SetMouseButtonCallback(r.button)
	}
	return r
}

func (r *reader) add(e input.Event) {
	if len(r.burst) == 0 {
		r.burstBegan = clock.Now()
	}
	r.burst = append(r.burst, e)
}

// flush passes on a burst. Its events were read from the system together, so they share a stamp: the moment at which
// the thread woke for them if that is known, else that of the first callback.
func (r *reader) flush(woke waking) {
	stamp := cmp.Or(woke.at, r.burstBegan)
	if woke.forMove {
		r.lastMove = stamp
	} else if len(r.burst) > 0 && r.burst[0].Kind == input.TouchDown && stamp.Sub(r.lastMove) < sameReport {
		stamp = r.lastMove // a touch comes as a move and then a press, and the desktop passes them on one at a time
	}
	for i := range r.burst {
		r.burst[i].Time, r.burst[i].Arrived = stamp, r.burstBegan
	}
	r.guard.Pass(r.burst, 0, clock.Now())
	r.burst = r.burst[:0]
}

func (r *reader) resizeFramebuffer(_ *glfw.Window, width, height int) {
	if width == 0 || height == 0 {
		return // Windows gives a minimised window no size
	}
	oldWidth, oldHeight := r.widthPx.Swap(int32(width)), r.heightPx.Swap(int32(height))
	if r.onChange != nil && (int(oldWidth) != width || int(oldHeight) != height) {
		r.onChange(fmt.Errorf("the window has become %d x %d pixels, so stimuli would have the wrong size: leave it full screen, and resume", width, height))
	}
}

func (r *reader) key(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
	name := r.keys[key]
	switch {
	case name == "": // a key that no task can name
	case action == glfw.Press:
		r.add(input.Event{Kind: input.KeyDown, Source: input.Keyboard, Name: name})
	case action == glfw.Release:
		r.add(input.Event{Kind: input.KeyUp, Source: input.Keyboard, Name: name})
	}
}

func (r *reader) focus(_ *glfw.Window, focused bool) {
	if !focused {
		r.add(input.Event{Kind: input.DeviceLost, Source: input.Window, Name: "it no longer gets the keys; click on it"})
	} else if r.blurred {
		r.add(input.Event{Kind: input.DeviceFound, Source: input.Window, Name: "it gets the keys again"})
	}
	r.blurred = !focused
}

func (r *reader) iconify(_ *glfw.Window, iconified bool) {
	if iconified {
		r.add(input.Event{Kind: input.DeviceLost, Source: input.Window, Name: "it has been minimised; bring it back"})
	} else {
		r.add(input.Event{Kind: input.DeviceFound, Source: input.Window, Name: "it can be seen again"})
	}
}

func (r *reader) move(_ *glfw.Window, x, y float64) {
	r.x, r.y = x, y
	if r.pressed {
		r.touch(input.TouchMove)
	} else {
		r.touch(input.Hover)
	}
}

func (r *reader) button(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
	if button != glfw.MouseButtonLeft {
		return
	}
	if r.pressed = action == glfw.Press; r.pressed {
		r.touch(input.TouchDown)
	} else {
		r.touch(input.TouchUp)
	}
}

// touch reports the middle of the pixel that the pointer is on.
func (r *reader) touch(kind input.Kind) {
	r.add(input.Event{Kind: kind, Source: input.Touch, X: (r.x + 0.5) / float64(r.width), Y: (r.y + 0.5) / float64(r.height)})
}

// keyNames names letters as the keyboard's layout does, so that the key marked Q is "q" in every country.
func keyNames() map[glfw.Key]string {
	names := map[glfw.Key]string{
		glfw.KeySpace: input.KeySpace, glfw.KeyEscape: input.KeyEscape, glfw.KeyEnter: input.KeyEnter, glfw.KeyKPEnter: input.KeyEnter,
		glfw.KeyBackspace: input.KeyBackspace, glfw.KeyPeriod: ".", glfw.KeyComma: ".", glfw.KeyKPDecimal: ".",
		glfw.KeyLeft: "left", glfw.KeyRight: "right", glfw.KeyUp: "up", glfw.KeyDown: "down",
	}
	for digit := range 10 {
		names[glfw.Key0+glfw.Key(digit)] = strconv.Itoa(digit)
		names[glfw.KeyKP0+glfw.Key(digit)] = strconv.Itoa(digit)
	}
	for key := glfw.KeyA; key <= glfw.KeyZ; key++ {
		names[key] = string(rune('a' + key - glfw.KeyA))
		if marked := glfw.GetKeyName(key, 0); len(marked) == 1 {
			names[key] = marked
		}
	}
	return names
}
