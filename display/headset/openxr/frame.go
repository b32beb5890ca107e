//go:build cgo

package openxr

import (
	"image"
	"math"
	"slices"
	"time"

	"handeye/units"
)

const (
	// srgb8Alpha8 is the one OpenGL format that the runtimes have in common.
	srgb8Alpha8 = 0x8C43
	// imageTimeout keeps a runtime that hangs from hanging the session too.
	imageTimeout = 5 * time.Second
)

// frame holds all that a frame's calls point to, so that they allocate nothing.
type frame struct {
	state     frameState
	locate    viewLocateInfo
	located   viewState
	views     [2]view
	submitted [2]compositionLayerProjectionView
	layer     compositionLayerProjection
	layers    *compositionLayerProjection
	end       frameEndInfo
	wait      swapchainImageWaitInfo
	bare      header
	count     uint32
	textures  [2][]swapchainImageOpenGLKHR
}

// bareInfo returns a structure that is only a header.
func (f *frame) bareInfo(kind uint32) argument {
	f.bare = header{kind: kind}
	return pointer(&f.bare)
}

func (s *Session) createSwapchains() {
	f := &s.frame
	sizes := enumerate(&s.caller, viewConfigurationView{header: header{kind: typeViewConfigurationView}},
		"xrEnumerateViewConfigurationViews", number(s.instance), number(s.system), number(viewConfigurationTypePrimaryStereo))
	formats := enumerate(&s.caller, int64(0), "xrEnumerateSwapchainFormats", number(s.session))
	if len(sizes) != len(f.views) || !slices.Contains(formats, srgb8Alpha8) {
		s.fail("the active OpenXR runtime offers no stereo pictures in sRGB: make SteamVR or Monado the active one")
		return
	}
	for eye, size := range sizes {
		width, height := size.recommendedImageRectWidth, size.recommendedImageRectHeight
		swapchain := s.create("xrCreateSwapchain", s.session, pointer(&swapchainCreateInfo{
			header: header{kind: typeSwapchainCreateInfo}, usageFlags: swapchainUsageColorAttachmentBit | swapchainUsageTransferSrcBit,
			format: srgb8Alpha8, sampleCount: 1, width: width, height: height, faceCount: 1, arraySize: 1, mipCount: 1,
		}))
		f.textures[eye] = enumerate(&s.caller, swapchainImageOpenGLKHR{header: header{kind: typeSwapchainImageOpenglKHR}}, "xrEnumerateSwapchainImages", number(swapchain))
		f.views[eye].kind, f.submitted[eye].kind = typeView, typeCompositionLayerProjectionView
		f.submitted[eye].subImage = swapchainSubImage{swapchain: swapchain, imageRect: [4]int32{0, 0, int32(width), int32(height)}}
	}
	f.state.kind, f.located.kind = typeFrameState, typeViewState
	f.wait = swapchainImageWaitInfo{header{kind: typeSwapchainImageWaitInfo}, int64(imageTimeout)}
	f.layer = compositionLayerProjection{header: header{kind: typeCompositionLayerProjection}, space: s.room, viewCount: 2, views: &f.submitted[0]}
	f.layers = &f.layer
}

// EyeSize returns the pixels of the left (0) or right (1) eye's picture.
func (s *Session) EyeSize(eye int) image.Point {
	rectangle := s.frame.submitted[eye].subImage.imageRect
	return image.Pt(int(rectangle[2]), int(rectangle[3]))
}

// BeginFrame waits for the next frame's turn, and returns the runtime's predictions of when it will be seen, and
// for how long. That time is the middle of its showing. Poses are those at that time until EndFrame.
func (s *Session) BeginFrame() (units.Time, time.Duration) {
	f := &s.frame
	s.call("xrWaitFrame", number(s.session), f.bareInfo(typeFrameWaitInfo), pointer(&f.state))
	s.call("xrBeginFrame", number(s.session), f.bareInfo(typeFrameBeginInfo))
	s.call("xrSyncActions", number(s.session), pointer(&s.controls.sync))
	return s.ourTime(f.state.predictedDisplayTime), time.Duration(f.state.predictedDisplayPeriod)
}

// Eye is where an eye will be, and the tangents of the angles to the edges of its picture.
type Eye struct {
	Pose                  units.Pose
	Left, Right, Down, Up float64
}

// Eyes returns the left and the right eye, or false if this frame is not to be drawn.
func (s *Session) Eyes() (eyes [2]Eye, draw bool) {
	f := &s.frame
	if f.state.shouldRender == 0 {
		return eyes, false
	}
	f.locate = viewLocateInfo{header{kind: typeViewLocateInfo}, viewConfigurationTypePrimaryStereo, f.state.predictedDisplayTime, s.room}
	s.call("xrLocateViews", number(s.session), pointer(&f.locate), pointer(&f.located), number(len(f.views)), pointer(&f.count), pointer(&f.views))
	if s.err != nil || f.located.viewStateFlags&viewStateOrientationValidBit == 0 {
		return eyes, false
	}
	tan := func(angle float32) float64 { return math.Tan(float64(angle)) }
	for i, v := range f.views {
		if f.located.viewStateFlags&viewStatePositionValidBit == 0 {
			v.pose.position = f.submitted[i].pose.position // the runtime may have written anything, so the eye stays where it was
		}
		f.submitted[i].pose, f.submitted[i].fov = v.pose, v.fov
		eyes[i] = Eye{v.pose.convert(), tan(v.fov.angleLeft), tan(v.fov.angleRight), tan(v.fov.angleDown), tan(v.fov.angleUp)}
	}
	return eyes, true
}

// Acquire returns the OpenGL texture on which to draw an eye, which is ours until Release, or 0 after a failure.
func (s *Session) Acquire(eye int) uint32 {
	f := &s.frame
	swapchain := number(f.submitted[eye].subImage.swapchain)
	s.call("xrAcquireSwapchainImage", swapchain, f.bareInfo(typeSwapchainImageAcquireInfo), pointer(&f.count))
	if s.call("xrWaitSwapchainImage", swapchain, pointer(&f.wait)) == timeoutExpired {
		s.fail("%s", explain(errorRuntimeFailure))
	}
	if s.err != nil {
		return 0
	}
	return f.textures[eye][f.count].image
}

// Release hands an eye's picture to the runtime.
func (s *Session) Release(eye int) {
	s.call("xrReleaseSwapchainImage", number(s.frame.submitted[eye].subImage.swapchain), s.frame.bareInfo(typeSwapchainImageReleaseInfo))
}

// EndFrame submits both eyes if they were drawn, and otherwise nothing.
func (s *Session) EndFrame(drawn bool) {
	f := &s.frame
	f.end = frameEndInfo{header: header{kind: typeFrameEndInfo}, displayTime: f.state.predictedDisplayTime, environmentBlendMode: environmentBlendModeOpaque}
	if drawn {
		f.end.layerCount, f.end.layers = 1, &f.layers
	}
	s.call("xrEndFrame", number(s.session), pointer(&f.end))
}
