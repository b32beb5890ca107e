//go:build cgo

package window

/*
#cgo LDFLAGS: -lX11 -lXrandr
#include <X11/Xlib.h>
#include <X11/extensions/Xrandr.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

// After an error Xlib ends the program, at once or when its handler returns. The thread is held here instead, so that
// the others can save the session.
static _Atomic int broken;
static int hold(Display *display) { for (broken = 1;;) pause(); }
static int hold_for(Display *display, XErrorEvent *error) { return hold(display); }
static int is_broken(void) { return broken; }

static Display *open_lookout(void) {
	XSetIOErrorHandler(hold);
	XSetErrorHandler(hold_for);
	Display *display = XOpenDisplay(NULL);
	int unused;
	if (display && XRRQueryExtension(display, &unused, &unused))
		XRRSelectInput(display, DefaultRootWindow(display), RRScreenChangeNotifyMask | RRCrtcChangeNotifyMask);
	return display;
}

static int take_events(Display *display, Window watched) {
	XEvent event;
	int count = 0;
	for (; XPending(display); count++) {
		XNextEvent(display, &event);
		if (event.type == DestroyNotify && event.xdestroywindow.window == watched) hold(display);
	}
	return count;
}

static int64_t now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// Returns when there may be events, with the time of waking. It looks each millisecond, because the render thread can
// read an event off the shared connection and leave nothing to wake on. Looking from Go would cost a tenth of a core.
static int64_t await_events(Display *display, int milliseconds) {
	struct pollfd connection = {ConnectionNumber(display), POLLIN};
	while (milliseconds-- > 0 && !XEventsQueued(display, QueuedAfterFlush)) {
		if (poll(&connection, 1, 1) <= 0) continue;
		int64_t woke = now();
		if (XEventsQueued(display, QueuedAfterReading)) return woke;
		// While the render thread awaits a reply, only it may read. Spinning here, at a higher rank, would starve it.
		usleep(50);
	}
	return now();
}

static int move_is_next(Display *display) {
	XEvent event;
	if (!XEventsQueued(display, QueuedAfterReading)) return 0;
	XPeekEvent(display, &event);
	return event.type == MotionNotify;
}

static int64_t last_swap_microseconds(void *wait_for_swap, Display *display, XID drawable) {
	int64_t time, refreshes, swaps;
	Bool (*wait)(Display *, XID, int64_t, int64_t *, int64_t *, int64_t *) = wait_for_swap;
	return wait(display, drawable, 0, &time, &refreshes, &swaps) ? time : 0;
}

static int is_composited(Display *display) {
	char name[32];
	int unused;
	snprintf(name, sizeof name, "_NET_WM_CM_S%d", DefaultScreen(display));
	return XGetSelectionOwner(display, XInternAtom(display, name, False)) != None ||
		XQueryExtension(display, "XWAYLAND", &unused, &unused, &unused);
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/units"
)

func x11() *C.Display { return (*C.Display)(unsafe.Pointer(glfw.GetX11Display())) }

// system is a second connection to the X server, since GLFW does not report a change of mode or a destroyed window.
type system struct {
	display *C.Display
	window  C.Window
}

func (s *system) open() error {
	if s.display = C.open_lookout(); s.display == nil {
		return errors.New("the X server takes no more connections: close some programs")
	}
	return nil
}

func (s *system) close() { C.XCloseDisplay(s.display) }

func (s *system) watch(handle *glfw.Window) {
	s.window = C.Window(handle.GetX11Window())
	C.XSelectInput(s.display, s.window, C.StructureNotifyMask)
}

// ask returns once the desktop has answered.
func (s *system) ask() { C.XSync(s.display, C.False) }

// rearranged reports whether a screen may have changed since the last call.
func (s *system) rearranged() bool { return C.take_events(s.display, s.window) > 0 }

// isBroken reports whether the X server has gone, or has refused a request. Any goroutine may call it.
func isBroken() bool { return C.is_broken() != 0 }

// processEvents waits for events and runs their callbacks. GLFW does not report a move to where the pointer was.
func processEvents() waking {
	woke := waking{at: units.Time(C.await_events(x11(), C.int(longestWait.Milliseconds())))}
	woke.forMove = C.move_is_next(x11()) != 0
	glfw.PollEvents()
	return woke
}

// driverStamps returns a function that waits for the last swap and gives the driver's time for it, or nil.
func driverStamps(handle *glfw.Window) func() units.Time {
	if !glfw.ExtensionSupported("GLX_OML_sync_control") {
		return nil
	}
	wait, display, drawable := glfw.GetProcAddress("glXWaitForSbcOML"), x11(), C.XID(handle.GetGLXWindow())
	return func() units.Time { return 1000 * units.Time(C.last_swap_microseconds(wait, display, drawable)) }
}

func isComposited() bool { return C.is_composited(x11()) != 0 }

// keepAwake counts as activity. GLFW stops only X's own saver, not the desktop's or the monitor's power saving.
func keepAwake() { C.XResetScreenSaver(x11()) }
