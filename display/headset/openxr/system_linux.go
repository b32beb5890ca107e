//go:build cgo

package openxr

/*
#cgo LDFLAGS: -ldl -lGL -lX11
#include <dlfcn.h>
#include <GL/glx.h>

static void *loader(void) {
	void *library = dlopen("libopenxr_loader.so.1", RTLD_NOW);
	return library ? dlsym(library, "xrGetInstanceProcAddr") : NULL;
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"

	"handeye/units"
)

const (
	clockExtension = "XR_KHR_convert_timespec_time"
	clockFunction  = "xrConvertTimeToTimespecTimeKHR"
)

// clockReading is what clockFunction gives.
type clockReading unix.Timespec

func (r *clockReading) time() units.Time { return units.Time((*unix.Timespec)(r).Nano()) }

// openLoader returns xrGetInstanceProcAddr.
func openLoader() (uintptr, error) {
	if function := C.loader(); function != nil {
		return uintptr(function), nil
	}
	return 0, errors.New("the OpenXR loader is not installed: install libopenxr-loader1")
}

// graphicsBinding describes the current OpenGL context.
func graphicsBinding() (*header, error) {
	display, context := C.glXGetCurrentDisplay(), C.glXGetCurrentContext()
	if context == nil {
		return nil, errors.New("a headset needs a GLX context: run under X11 or XWayland")
	}
	// Monado takes a null configuration, but other runtimes need the context's own.
	wanted := [3]C.int{C.GLX_FBCONFIG_ID}
	var screen, count, visual C.int
	C.glXQueryContext(display, context, C.GLX_FBCONFIG_ID, &wanted[1])
	C.glXQueryContext(display, context, C.GLX_SCREEN, &screen)
	configurations := C.glXChooseFBConfig(display, screen, &wanted[0], &count)
	if configurations == nil {
		return nil, errors.New("GLX does not say how the window is configured: check the graphics driver")
	}
	defer C.XFree(unsafe.Pointer(configurations))
	C.glXGetFBConfigAttrib(display, *configurations, C.GLX_VISUAL_ID, &visual)
	binding := &graphicsBindingOpenGLXlibKHR{
		header: header{kind: typeGraphicsBindingOpenglXlibKHR}, xDisplay: uintptr(unsafe.Pointer(display)), visualid: uint32(visual),
		glxFBConfig: uintptr(unsafe.Pointer(*configurations)), glxDrawable: uintptr(C.glXGetCurrentDrawable()), glxContext: uintptr(unsafe.Pointer(context)),
	}
	return &binding.header, nil
}
