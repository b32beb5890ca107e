//go:build cgo

package openxr

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"handeye/units"
)

const (
	openGLExtension = "XR_KHR_opengl_enable"
	gazeExtension   = "XR_EXT_eye_gaze_interaction"
	rateExtension   = "XR_FB_display_refresh_rate"
	apiVersion      = 1 << 48
)

// Session is a connection to a headset. Make every call on the thread whose OpenGL context was current for Open.
// After a failure, which Err reports, calls do nothing.
type Session struct {
	// Runtime and Headset are what those call themselves.
	Runtime, Headset string
	// HasGaze is set if gaze was asked for, and the headset has an eye tracker.
	HasGaze bool
	// Running is set while the runtime wants frames, and Focused while they are seen and the controllers are ours.
	Running, Focused bool
	// Exiting is set once the runtime has asked the program to leave.
	Exiting bool

	caller
	system, session handle
	hasRate         bool
	room, head      handle
	controls        controls
	frame           frame
	event           eventDataBuffer
	reading         clockReading
}

// Open connects to the active runtime, with the paddle in the "left" or "right" hand.
func Open(hand string, wantGaze bool) (*Session, error) {
	if bits.UintSize != 64 {
		return nil, errors.New("a headset needs the 64-bit build of this program")
	}
	getProcAddr, err := openLoader()
	if err != nil {
		return nil, err
	}
	binding, err := graphicsBinding()
	if err != nil {
		return nil, err
	}
	s := &Session{caller: caller{getProcAddr: getProcAddr, functions: map[string]uintptr{}}, HasGaze: wantGaze}
	s.createInstance()
	s.findHeadset()
	s.call("xrGetOpenGLGraphicsRequirementsKHR", number(s.instance), number(s.system),
		pointer(&graphicsRequirementsOpenGLKHR{header: header{kind: typeGraphicsRequirementsOpenglKHR}})) // compulsory
	s.session = s.create("xrCreateSession", s.instance, pointer(&sessionCreateInfo{header: header{typeSessionCreateInfo, binding}, systemId: s.system}))
	s.room, s.head = s.referenceSpace(referenceSpaceTypeStage), s.referenceSpace(referenceSpaceTypeView)
	s.createControls(hand)
	s.createSwapchains()
	if err := s.err; err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Err returns the failure that ended the session, with its remedy.
func (s *Session) Err() error { return s.err }

func (s *Session) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

func (s *Session) create(function string, parent handle, info argument) (made handle) {
	s.call(function, number(parent), info, pointer(&made))
	return made
}

func (s *Session) createInstance() {
	offered := enumerate(&s.caller, extensionProperties{header: header{kind: typeExtensionProperties}}, "xrEnumerateInstanceExtensionProperties", argument{})
	names := make([]*byte, 0, 4)
	enable := func(name string) bool {
		has := slices.ContainsFunc(offered, func(e extensionProperties) bool { return goString(e.extensionName[:]) == name })
		if has {
			names = append(names, cString(name))
		}
		return has
	}
	for _, name := range []string{openGLExtension, clockExtension} {
		if !enable(name) {
			s.fail("the active OpenXR runtime lacks %s: make SteamVR or Monado the active one", name)
		}
	}
	s.HasGaze, s.hasRate = s.HasGaze && enable(gazeExtension), enable(rateExtension)

	info := instanceCreateInfo{header: header{kind: typeInstanceCreateInfo}, enabledExtensionCount: uint32(len(names)), enabledExtensionNames: unsafe.SliceData(names)}
	copy(info.applicationInfo.applicationName[:], "handeye")
	info.applicationInfo.apiVersion = apiVersion
	s.call("xrCreateInstance", pointer(&info), pointer(&s.instance))

	runtime := instanceProperties{header: header{kind: typeInstanceProperties}}
	s.call("xrGetInstanceProperties", number(s.instance), pointer(&runtime))
	version := runtime.runtimeVersion
	s.Runtime = fmt.Sprintf("%s %d.%d.%d", goString(runtime.runtimeName[:]), version>>48, uint16(version>>32), uint32(version))
}

func (s *Session) findHeadset() {
	s.system = s.create("xrGetSystem", s.instance, pointer(&systemGetInfo{header{kind: typeSystemGetInfo}, formFactorHeadMountedDisplay}))
	properties := systemProperties{header: header{kind: typeSystemProperties}}
	gaze := systemEyeGazeInteractionPropertiesEXT{header: header{kind: typeSystemEyeGazeInteractionPropertiesEXT}}
	if s.HasGaze {
		properties.next = &gaze.header
	}
	s.call("xrGetSystemProperties", number(s.instance), number(s.system), pointer(&properties))
	s.Headset, s.HasGaze = goString(properties.systemName[:]), gaze.supportsEyeGazeInteraction != 0
}

func (s *Session) referenceSpace(kind uint32) handle {
	return s.create("xrCreateReferenceSpace", s.session, pointer(&referenceSpaceCreateInfo{header{kind: typeReferenceSpaceCreateInfo}, kind, unmoved()}))
}

// Rate returns the headset's nominal refresh rate, or 0 if the runtime does not say.
func (s *Session) Rate() units.Hertz {
	var rate float32
	if s.hasRate {
		s.call("xrGetDisplayRefreshRateFB", number(s.session), pointer(&rate))
	}
	return units.Hertz(rate)
}

// Changes are what Poll found, besides the state.
type Changes struct{ Recentred, Rate bool }

// Poll follows the runtime's changes of state. Call it before each frame, and now and then while none is wanted.
func (s *Session) Poll() (changes Changes) {
	for {
		s.event.header = header{kind: typeEventDataBuffer}
		if result := s.call("xrPollEvent", number(s.instance), pointer(&s.event)); result < 0 || result == eventUnavailable {
			return changes
		}
		switch s.event.kind {
		case typeEventDataInstanceLossPending:
			s.fail("%s", explain(errorInstanceLost))
		case typeEventDataReferenceSpaceChangePending:
			changes.Recentred = true
		case typeEventDataDisplayRefreshRateChangedFB:
			changes.Rate = true
		case typeEventDataSessionStateChanged:
			s.enter((*eventDataSessionStateChanged)(unsafe.Pointer(&s.event)).state)
		}
	}
}

func (s *Session) enter(state uint32) {
	s.Focused = state == sessionStateFocused
	switch state {
	case sessionStateReady:
		s.Running = s.call("xrBeginSession", number(s.session), pointer(&sessionBeginInfo{header{kind: typeSessionBeginInfo}, viewConfigurationTypePrimaryStereo})) >= 0
	case sessionStateStopping:
		s.call("xrEndSession", number(s.session))
		s.Running = false
	case sessionStateLossPending:
		s.fail("%s", explain(errorSessionLost))
	case sessionStateExiting:
		s.Exiting = true
	}
}

// ourTime converts one of the runtime's times, whose origin changes whenever it starts.
func (s *Session) ourTime(time int64) units.Time {
	s.call(clockFunction, number(s.instance), number(time), pointer(&s.reading))
	return s.reading.time()
}

// RequestExit asks the runtime to wind the session down. Frames must go on until Running is cleared.
func (s *Session) RequestExit() { s.call("xrRequestExitSession", number(s.session)) }

// Close releases everything, even after a failure.
func (s *Session) Close() {
	if s.session != 0 {
		s.err = nil
		s.call("xrDestroySession", number(s.session))
	}
	if s.instance != 0 {
		s.err = nil
		s.call("xrDestroyInstance", number(s.instance))
	}
}
