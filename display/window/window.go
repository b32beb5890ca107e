//go:build cgo

package window

import (
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/display"
	"handeye/input"
	"handeye/internal/priority"
)

const mirrorWidth, mirrorHeight = 960, 540

// Options say what kind of window to open.
type Options struct {
	// Monitor is filled, in its present video mode.
	Monitor display.Monitor
	// Mirror asks instead for a small window for the experimenter, whose swaps never wait.
	Mirror bool
	// Cursor leaves the cursor visible.
	Cursor bool
	// Pointer reports the pointer as touches, in fractions of the window.
	Pointer bool
	// NeedsFocus reports lost focus as a lost device, for a participant whose keys come through the window.
	NeedsFocus bool
}

// Window is an open window, whose OpenGL 3.3 context is current on the thread that opened it.
type Window struct {
	Handle *glfw.Window

	desktop *Desktop
	input   *reader
}

// Open creates a window and passes its events to push. Only one can be open at a time.
func (d *Desktop) Open(options Options, push func(input.Event)) (*Window, error) {
	w := &Window{desktop: d}
	var err error
	d.onMainThread(func() {
		if w.Handle, err = create(options); err == nil {
			w.input = listen(w.Handle, options, push)
			d.input = w.input
			priority.ClaimInputThread() // only now, or the graphics driver's threads would inherit its rank
		}
	})
	if err != nil {
		return nil, fmt.Errorf("opening an OpenGL 3.3 window: %w; check that the graphics driver is installed", err)
	}
	w.Handle.MakeContextCurrent()
	if err := gl.Init(); err != nil {
		w.Close()
		return nil, fmt.Errorf("loading OpenGL 3.3: %w; check that the graphics driver is installed", err)
	}
	if options.Mirror {
		glfw.SwapInterval(0)
	} else {
		glfw.SwapInterval(1)
	}
	return w, nil
}

func create(options Options) (*glfw.Window, error) {
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.AutoIconify, glfw.False)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	if options.Mirror {
		return createMirror()
	}
	askForOpenGL(3, 3)
	monitor, mode := findMonitor(options.Monitor.Name)
	if mode == nil {
		return nil, fmt.Errorf("the monitor %q has gone", options.Monitor.Name)
	}
	glfw.WindowHint(glfw.RefreshRate, max(mode.RefreshRate, 0)) // or GLFW switches to the monitor's highest
	handle, err := glfw.CreateWindow(mode.Width, mode.Height, "handeye", monitor, nil)
	if err == nil && !options.Cursor {
		handle.SetInputMode(glfw.CursorMode, glfw.CursorHidden)
	}
	return handle, err
}

// createMirror takes the newest context, since SteamVR needs 4.3 and NVIDIA gives just the version that is asked for.
func createMirror() (handle *glfw.Window, err error) {
	for _, version := range [][2]int{{4, 6}, {4, 3}, {3, 3}} {
		askForOpenGL(version[0], version[1])
		if handle, err = glfw.CreateWindow(mirrorWidth, mirrorHeight, "handeye", nil, nil); err == nil {
			break
		}
	}
	return handle, err
}

func askForOpenGL(major, minor int) {
	glfw.WindowHint(glfw.ContextVersionMajor, major)
	glfw.WindowHint(glfw.ContextVersionMinor, minor)
}

// Size returns the framebuffer's size in pixels. Any thread may call it.
func (w *Window) Size() (width, height int) {
	return int(w.input.widthPx.Load()), int(w.input.heightPx.Load())
}

// Close destroys the window.
func (w *Window) Close() {
	glfw.DetachCurrentContext()
	w.desktop.onMainThread(func() {
		w.desktop.input = nil
		w.Handle.Destroy()
	})
}
