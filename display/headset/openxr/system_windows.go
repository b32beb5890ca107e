//go:build cgo

package openxr

import (
	"errors"

	"golang.org/x/sys/windows"

	"handeye/internal/clock"
	"handeye/units"
)

const (
	clockExtension = "XR_KHR_win32_convert_performance_counter_time"
	clockFunction  = "xrConvertTimeToWin32PerformanceCounterKHR"
)

// clockReading is what clockFunction gives.
type clockReading int64

func (r *clockReading) time() units.Time { return clock.FromCounter(int64(*r)) }

// openLoader returns xrGetInstanceProcAddr.
func openLoader() (uintptr, error) {
	library, err := windows.LoadLibraryEx("openxr_loader.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return 0, errors.New("the OpenXR loader is not installed: put openxr_loader.dll, from the Khronos OpenXR SDK, beside handeye.exe")
	}
	return windows.GetProcAddress(library, "xrGetInstanceProcAddr")
}

// graphicsBinding describes the current OpenGL context.
func graphicsBinding() (*header, error) {
	opengl := windows.NewLazySystemDLL("opengl32.dll")
	binding := &graphicsBindingOpenGLWin32KHR{header: header{kind: typeGraphicsBindingOpenglWin32KHR}}
	binding.hDC, _, _ = opengl.NewProc("wglGetCurrentDC").Call()
	binding.hGLRC, _, _ = opengl.NewProc("wglGetCurrentContext").Call()
	if binding.hGLRC == 0 {
		return nil, errors.New("a headset needs a WGL context: check the graphics driver")
	}
	return &binding.header, nil
}
