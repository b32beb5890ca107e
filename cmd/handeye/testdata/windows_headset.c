// A stand-in for openxr_loader.dll and a runtime, with a headset that never moves. It checks what only the Windows
// build does: the WGL binding, and times given by the performance counter.
#define XR_NO_PROTOTYPES
#define XR_USE_PLATFORM_WIN32
#define XR_USE_GRAPHICS_API_OPENGL
#include <windows.h>
#include <unknwn.h>
#include <GL/gl.h>
#include <stdio.h>
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

enum { side = 96, srgb8Alpha8 = 0x8C43, period = 20000000 };
static const XrTime origin = 777000000000000; // a runtime's clock is its own
static const XrPosef head = {{0, 0, 0, 1}, {0, 1.6, 0}};
static XrSessionState state = XR_SESSION_STATE_IDLE, last = XR_SESSION_STATE_FOCUSED;
static int frames;

static double ticksPerNanosecond(void) { LARGE_INTEGER f; QueryPerformanceFrequency(&f); return f.QuadPart / 1e9; }
static XrTime now(void) { LARGE_INTEGER t; QueryPerformanceCounter(&t); return origin + (XrTime)(t.QuadPart / ticksPerNanosecond()); }

static XrResult succeed(void) { return XR_SUCCESS; }
static XrResult create(void *parent, void *info, uint64_t *made) { static uint64_t count; *made = ++count; return XR_SUCCESS; }
static XrResult createInstance(void *info, uint64_t *made) { return create(0, info, made); }

static XrResult extensions(char *layer, uint32_t room, uint32_t *count, XrExtensionProperties *list) {
	*count = 2;
	if (room) strcpy(list[0].extensionName, XR_KHR_OPENGL_ENABLE_EXTENSION_NAME);
	if (room) strcpy(list[1].extensionName, XR_KHR_WIN32_CONVERT_PERFORMANCE_COUNTER_TIME_EXTENSION_NAME);
	return XR_SUCCESS;
}

static XrResult createSession(void *instance, XrSessionCreateInfo *info, uint64_t *made) {
	const XrGraphicsBindingOpenGLWin32KHR *b = info->next;
	if (b->type != XR_TYPE_GRAPHICS_BINDING_OPENGL_WIN32_KHR || b->hDC != wglGetCurrentDC() || b->hGLRC != wglGetCurrentContext())
		return XR_ERROR_GRAPHICS_DEVICE_INVALID;
	return create(instance, info, made);
}

static XrResult viewSizes(void *instance, XrSystemId system, int kind, uint32_t room, uint32_t *count, XrViewConfigurationView *list) {
	for (*count = 2; room--;) list[room].recommendedImageRectWidth = list[room].recommendedImageRectHeight = side;
	return XR_SUCCESS;
}

static XrResult formats(void *session, uint32_t room, uint32_t *count, int64_t *list) {
	*count = 1;
	if (room) *list = srgb8Alpha8;
	return XR_SUCCESS;
}

static XrResult images(void *swapchain, uint32_t room, uint32_t *count, XrSwapchainImageOpenGLKHR *list) {
	*count = 1;
	if (!room) return XR_SUCCESS;
	glGenTextures(1, &list->image);
	glBindTexture(GL_TEXTURE_2D, list->image);
	glTexImage2D(GL_TEXTURE_2D, 0, srgb8Alpha8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	return XR_SUCCESS;
}

static XrResult pollEvent(void *instance, XrEventDataSessionStateChanged *event) {
	if (state == last) return XR_EVENT_UNAVAILABLE;
	*event = (XrEventDataSessionStateChanged){XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, .state = ++state};
	return XR_SUCCESS;
}

static XrResult waitFrame(void *session, void *info, XrFrameState *frame) {
	Sleep((period - now() % period) / 1000000 + 1);
	*frame = (XrFrameState){XR_TYPE_FRAME_STATE, NULL, (now() / period + 2) * period, period, XR_TRUE};
	return XR_SUCCESS;
}

static XrResult locateViews(void *session, void *info, XrViewState *found, uint32_t room, uint32_t *count, XrView *views) {
	found->viewStateFlags = 15;
	for (*count = 2; room--;) views[room].pose = head, views[room].fov = (XrFovf){-0.8, 0.8, 0.8, -0.8};
	return XR_SUCCESS;
}

static XrResult locateSpace(void *space, void *base, XrTime time, XrSpaceLocation *found) { found->locationFlags = 15, found->pose = head; return XR_SUCCESS; }
static XrResult acquire(void *swapchain, void *info, uint32_t *index) { *index = 0; return XR_SUCCESS; }
static XrResult endFrame(void *session, XrFrameEndInfo *info) { frames += info->layerCount; return XR_SUCCESS; }
static XrResult requestExit(void) { last = XR_SESSION_STATE_STOPPING; return XR_SUCCESS; }
static XrResult toCounter(void *instance, XrTime time, LARGE_INTEGER *ticks) { ticks->QuadPart = (time - origin) * ticksPerNanosecond(); return XR_SUCCESS; }

static XrResult destroySession(void) {
	if (frames) fputs("The stand-in was given frames.\n", stderr), fflush(stderr);
	return XR_SUCCESS;
}

__declspec(dllexport) XrResult xrGetInstanceProcAddr(void *instance, const char *name, void **function) {
	const struct { const char *prefix; void *function; } table[] = {
		{"xrGetInstanceProcAddr", xrGetInstanceProcAddr}, {"xrEnumerateInstanceExtensionProperties", extensions}, {"xrCreateInstance", createInstance},
		{"xrCreateSession", createSession}, {"xrCreate", create}, {"xrGetSystemProperties", succeed}, {"xrGetSystem", create}, {"xrStringToPath", create},
		{"xrEnumerateViewConfigurationViews", viewSizes}, {"xrEnumerateSwapchainFormats", formats}, {"xrEnumerateSwapchainImages", images},
		{"xrPollEvent", pollEvent}, {"xrWaitFrame", waitFrame}, {"xrLocateViews", locateViews}, {"xrLocateSpace", locateSpace},
		{"xrAcquireSwapchainImage", acquire}, {"xrEndFrame", endFrame}, {"xrRequestExitSession", requestExit}, {"xrDestroySession", destroySession},
		{"xrConvertTimeToWin32PerformanceCounterKHR", toCounter}, {"", succeed},
	};
	int i = 0;
	while (strncmp(name, table[i].prefix, strlen(table[i].prefix))) i++;
	*function = table[i].function;
	return XR_SUCCESS;
}
