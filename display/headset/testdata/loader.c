// Stands in front of the real OpenXR loader and adds what Monado's simulated headset cannot do: an eye tracker, and
// events on request. Tests make a request by creating a file.
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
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

static XrResult locateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation *location) {
	XrResult result = REAL(xrLocateSpace)(space, base, time, location);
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

XrResult xrGetInstanceProcAddr(XrInstance of, const char *name, PFN_xrVoidFunction *function) {
	if (!lookUp) lookUp = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_DEEPBIND), "xrGetInstanceProcAddr");
	XrResult result = lookUp(instance = of, name, function);
#define REPLACE(original, ours) if (!strcmp(name, #original)) *function = (PFN_xrVoidFunction)ours
	REPLACE(xrGetSystemProperties, getSystemProperties);
	REPLACE(xrCreateReferenceSpace, createReferenceSpace);
	REPLACE(xrLocateSpace, locateSpace);
	REPLACE(xrPollEvent, pollEvent);
	REPLACE(xrGetDisplayRefreshRateFB, getDisplayRefreshRate);
	return result;
}
