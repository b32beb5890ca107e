// Stands in front of the real OpenXR loader and adds what Monado's simulated headset cannot do: an eye tracker, and
// events on request. Tests make a request by creating a file. It also times the runtime.
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#define XR_NO_PROTOTYPES
#include <openxr/openxr.h>

// The eye tracker takes a sample every 50 ms, of a gaze 0.3 rad to the left.
#define GAZE_INTERVAL 50000000
#define GAZE_YAW 0.3f

static PFN_xrGetInstanceProcAddr lookUp;
static XrInstance instance;
static XrSession session;
static XrSpace headSpace;

static PFN_xrVoidFunction real(const char *name) {
	PFN_xrVoidFunction function;
	lookUp(instance, name, &function);
	return function;
}
#define REAL(name) ((PFN_##name)real(#name))

static int requested(const char *file) { return unlink(file) == 0; }

static XrResult getSystemProperties(XrInstance of, XrSystemId system, XrSystemProperties *properties) {
	XrResult result = REAL(xrGetSystemProperties)(of, system, properties);
	XrSystemEyeGazeInteractionPropertiesEXT *gaze = properties->next;
	if (gaze && gaze->type == XR_TYPE_SYSTEM_EYE_GAZE_INTERACTION_PROPERTIES_EXT) gaze->supportsEyeGazeInteraction = XR_TRUE;
	return result;
}

static XrResult createReferenceSpace(XrSession of, const XrReferenceSpaceCreateInfo *info, XrSpace *space) {
	XrResult result = REAL(xrCreateReferenceSpace)(session = of, info, space);
	if (info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_VIEW) headSpace = *space;
	return result;
}

// A headset that has lost its position may put anything in its place.
static int unplaced(void) { return access("/tmp/unplace", F_OK) == 0; }

static XrResult locateViews(XrSession of, const XrViewLocateInfo *info, XrViewState *state, uint32_t room, uint32_t *count, XrView *views) {
	XrResult result = REAL(xrLocateViews)(of, info, state, room, count, views);
	if (unplaced()) state->viewStateFlags &= ~XR_VIEW_STATE_POSITION_VALID_BIT, views[0].pose.position.x = views[1].pose.position.x = NAN;
	return result;
}

static XrResult locateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation *location) {
	XrResult result = REAL(xrLocateSpace)(space, base, time, location);
	if (unplaced()) location->locationFlags &= ~(XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_POSITION_TRACKED_BIT), location->pose.position.x = NAN;
	XrEyeGazeSampleTimeEXT *sample = location->next;
	if (sample && sample->type == XR_TYPE_EYE_GAZE_SAMPLE_TIME_EXT && base == headSpace) {
		sample->time = time - time % GAZE_INTERVAL - GAZE_INTERVAL;
		location->pose = (XrPosef){{0, sinf(GAZE_YAW / 2), 0, cosf(GAZE_YAW / 2)}, {0, 0, 0}};
		location->locationFlags = XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
		if (access("/tmp/blink", F_OK) != 0) location->locationFlags |= XR_SPACE_LOCATION_ORIENTATION_TRACKED_BIT;
	}
	return result;
}

static XrResult pollEvent(XrInstance of, XrEventDataBuffer *event) {
	if (requested("/tmp/blunder")) {
		XrInstanceProperties mistyped = {XR_TYPE_VIEW};
		REAL(xrGetInstanceProperties)(of, &mistyped);
	}
	if (requested("/tmp/quit")) REAL(xrRequestExitSession)(session);
	if (requested("/tmp/recentre")) {
		event->type = XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING;
		return XR_SUCCESS;
	}
	if (requested("/tmp/speed-up")) {
		setenv("FASTER", "1", 1);
		event->type = XR_TYPE_EVENT_DATA_DISPLAY_REFRESH_RATE_CHANGED_FB;
		return XR_SUCCESS;
	}
	XrSessionState state = requested("/tmp/unfocus") ? XR_SESSION_STATE_VISIBLE : requested("/tmp/focus") ? XR_SESSION_STATE_FOCUSED : 0;
	if (!state) return REAL(xrPollEvent)(of, event);
	*(XrEventDataSessionStateChanged *)event = (XrEventDataSessionStateChanged){XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, NULL, session, state, 1};
	return XR_SUCCESS;
}

static XrResult getDisplayRefreshRate(XrSession of, float *rate) {
	XrResult result = REAL(xrGetDisplayRefreshRateFB)(of, rate);
	if (getenv("FASTER")) *rate *= 2;
	return result;
}

// The nanoseconds of processor time spent in a frame's calls to the runtime are added up in a file, if a benchmark has made one.
static int64_t *spent;

static int64_t now(void) {
	struct timespec t;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
	return t.tv_sec * 1000000000 + t.tv_nsec;
}

#define FRAME_CALLS(X) \
	X(xrPollEvent) X(xrWaitFrame) X(xrBeginFrame) X(xrSyncActions) X(xrLocateSpace) X(xrLocateViews) X(xrGetActionStateBoolean) \
	X(xrConvertTimeToTimespecTimeKHR) X(xrAcquireSwapchainImage) X(xrWaitSwapchainImage) X(xrReleaseSwapchainImage) X(xrEndFrame)
#define TIMED(name) \
	static XrResult (*untimed_##name)(void *, void *, void *, void *, void *, void *); \
	static XrResult timed_##name(void *a, void *b, void *c, void *d, void *e, void *f) { \
		int64_t began = now(); \
		XrResult result = untimed_##name(a, b, c, d, e, f); \
		*spent += now() - began; \
		return result; \
	}
FRAME_CALLS(TIMED)

XrResult xrGetInstanceProcAddr(XrInstance of, const char *name, PFN_xrVoidFunction *function) {
	if (!lookUp) lookUp = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_DEEPBIND), "xrGetInstanceProcAddr");
	XrResult result = lookUp(instance = of, name, function);
#define REPLACE(original, ours) if (!strcmp(name, #original)) *function = (PFN_xrVoidFunction)ours
	REPLACE(xrGetSystemProperties, getSystemProperties);
	REPLACE(xrCreateReferenceSpace, createReferenceSpace);
	REPLACE(xrLocateSpace, locateSpace);
	REPLACE(xrLocateViews, locateViews);
	REPLACE(xrPollEvent, pollEvent);
	REPLACE(xrGetDisplayRefreshRateFB, getDisplayRefreshRate);
	if (!spent) spent = mmap(NULL, sizeof *spent, PROT_READ | PROT_WRITE, MAP_SHARED, open("/tmp/spent", O_RDWR), 0);
#define TIME(original) if (spent != MAP_FAILED && !strcmp(name, #original)) untimed_##original = (void *)*function, *function = (PFN_xrVoidFunction)timed_##original;
	FRAME_CALLS(TIME)
	return result;
}
