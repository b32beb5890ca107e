//go:build cgo

//nolint:revive,unused // names and members are the specification's, whether or not this platform uses them
package openxr

// Each name in this file is that of the specification, less its prefix. A test checks them all against the
// Khronos headers.

type (
	// header starts most structures, as their members type and next.
	header struct {
		kind uint32
		next *header
	}
	// handle is any object, path or system.
	handle uint64

	applicationInfo struct {
		applicationName    [128]byte
		applicationVersion uint32
		engineName         [128]byte
		engineVersion      uint32
		apiVersion         uint64
	}
	instanceCreateInfo struct {
		header
		createFlags           uint64
		applicationInfo       applicationInfo
		enabledApiLayerCount  uint32
		enabledApiLayerNames  **byte
		enabledExtensionCount uint32
		enabledExtensionNames **byte
	}
	extensionProperties struct {
		header
		extensionName    [128]byte
		extensionVersion uint32
	}
	instanceProperties struct {
		header
		runtimeVersion uint64
		runtimeName    [128]byte
	}
	systemGetInfo struct {
		header
		formFactor uint32
	}
	systemProperties struct {
		header
		systemId           handle
		vendorId           uint32
		systemName         [256]byte
		graphicsProperties [3]uint32
		trackingProperties [2]uint32
	}
	systemEyeGazeInteractionPropertiesEXT struct {
		header
		supportsEyeGazeInteraction uint32
	}
	viewConfigurationView struct {
		header
		recommendedImageRectWidth, maxImageRectWidth             uint32
		recommendedImageRectHeight, maxImageRectHeight           uint32
		recommendedSwapchainSampleCount, maxSwapchainSampleCount uint32
	}
	graphicsRequirementsOpenGLKHR struct {
		header
		minApiVersionSupported, maxApiVersionSupported uint64
	}
	graphicsBindingOpenGLXlibKHR struct {
		header
		xDisplay                             uintptr
		visualid                             uint32
		glxFBConfig, glxDrawable, glxContext uintptr
	}
	graphicsBindingOpenGLWin32KHR struct {
		header
		hDC, hGLRC uintptr
	}
	sessionCreateInfo struct {
		header
		createFlags uint64
		systemId    handle
	}
	sessionBeginInfo struct {
		header
		primaryViewConfigurationType uint32
	}
	eventDataBuffer struct {
		header
		varying [4000]byte
	}
	eventDataSessionStateChanged struct {
		header
		session handle
		state   uint32
		time    int64
	}

	posef struct {
		orientation [4]float32
		position    [3]float32
	}
	fovf                     struct{ angleLeft, angleRight, angleUp, angleDown float32 }
	referenceSpaceCreateInfo struct {
		header
		referenceSpaceType   uint32
		poseInReferenceSpace posef
	}
	actionSpaceCreateInfo struct {
		header
		action, subactionPath handle
		poseInActionSpace     posef
	}
	spaceLocation struct {
		header
		locationFlags uint64
		pose          posef
	}
	eyeGazeSampleTimeEXT struct {
		header
		time int64
	}

	swapchainCreateInfo struct {
		header
		createFlags, usageFlags                                    uint64
		format                                                     int64
		sampleCount, width, height, faceCount, arraySize, mipCount uint32
	}
	swapchainImageOpenGLKHR struct {
		header
		image uint32
	}
	swapchainImageWaitInfo struct {
		header
		timeout int64
	}
	frameState struct {
		header
		predictedDisplayTime, predictedDisplayPeriod int64
		shouldRender                                 uint32
	}
	frameEndInfo struct {
		header
		displayTime                      int64
		environmentBlendMode, layerCount uint32
		layers                           **compositionLayerProjection
	}
	viewLocateInfo struct {
		header
		viewConfigurationType uint32
		displayTime           int64
		space                 handle
	}
	viewState struct {
		header
		viewStateFlags uint64
	}
	view struct {
		header
		pose posef
		fov  fovf
	}
	swapchainSubImage struct {
		swapchain       handle
		imageRect       [4]int32
		imageArrayIndex uint32
	}
	compositionLayerProjectionView struct {
		header
		pose     posef
		fov      fovf
		subImage swapchainSubImage
	}
	compositionLayerProjection struct {
		header
		layerFlags uint64
		space      handle
		viewCount  uint32
		views      *compositionLayerProjectionView
	}

	actionSetCreateInfo struct {
		header
		actionSetName          [64]byte
		localizedActionSetName [128]byte
		priority               uint32
	}
	actionCreateInfo struct {
		header
		actionName                      [64]byte
		actionType, countSubactionPaths uint32
		subactionPaths                  *handle
		localizedActionName             [128]byte
	}
	actionSuggestedBinding             struct{ action, binding handle }
	interactionProfileSuggestedBinding struct {
		header
		interactionProfile     handle
		countSuggestedBindings uint32
		suggestedBindings      *actionSuggestedBinding
	}
	sessionActionSetsAttachInfo struct {
		header
		countActionSets uint32
		actionSets      *handle
	}
	activeActionSet struct{ actionSet, subactionPath handle }
	actionsSyncInfo struct {
		header
		countActiveActionSets uint32
		activeActionSets      *activeActionSet
	}
	actionStateGetInfo struct {
		header
		action, subactionPath handle
	}
	actionStateBoolean struct {
		header
		currentState, changedSinceLastSync uint32
		lastChangeTime                     int64
		isActive                           uint32
	}
)

const (
	typeExtensionProperties                   = 2
	typeInstanceCreateInfo                    = 3
	typeSystemGetInfo                         = 4
	typeSystemProperties                      = 5
	typeViewLocateInfo                        = 6
	typeView                                  = 7
	typeSessionCreateInfo                     = 8
	typeSwapchainCreateInfo                   = 9
	typeSessionBeginInfo                      = 10
	typeViewState                             = 11
	typeFrameEndInfo                          = 12
	typeEventDataBuffer                       = 16
	typeEventDataInstanceLossPending          = 17
	typeEventDataSessionStateChanged          = 18
	typeActionStateBoolean                    = 23
	typeActionSetCreateInfo                   = 28
	typeActionCreateInfo                      = 29
	typeInstanceProperties                    = 32
	typeFrameWaitInfo                         = 33
	typeCompositionLayerProjection            = 35
	typeReferenceSpaceCreateInfo              = 37
	typeActionSpaceCreateInfo                 = 38
	typeEventDataReferenceSpaceChangePending  = 40
	typeViewConfigurationView                 = 41
	typeSpaceLocation                         = 42
	typeFrameState                            = 44
	typeFrameBeginInfo                        = 46
	typeCompositionLayerProjectionView        = 48
	typeInteractionProfileSuggestedBinding    = 51
	typeSwapchainImageAcquireInfo             = 55
	typeSwapchainImageWaitInfo                = 56
	typeSwapchainImageReleaseInfo             = 57
	typeActionStateGetInfo                    = 58
	typeSessionActionSetsAttachInfo           = 60
	typeActionsSyncInfo                       = 61
	typeGraphicsBindingOpenglWin32KHR         = 1000023000
	typeGraphicsBindingOpenglXlibKHR          = 1000023001
	typeSwapchainImageOpenglKHR               = 1000023004
	typeGraphicsRequirementsOpenglKHR         = 1000023005
	typeSystemEyeGazeInteractionPropertiesEXT = 1000030000
	typeEyeGazeSampleTimeEXT                  = 1000030001
	typeEventDataDisplayRefreshRateChangedFB  = 1000101000

	timeoutExpired                 = 1
	eventUnavailable               = 4
	errorRuntimeFailure            = -2
	errorInstanceLost              = -13
	errorSessionLost               = -17
	errorReferenceSpaceUnsupported = -31
	errorFormFactorUnavailable     = -35
	errorGraphicsDeviceInvalid     = -38
	errorRuntimeUnavailable        = -51

	sessionStateReady       = 2
	sessionStateFocused     = 5
	sessionStateStopping    = 6
	sessionStateLossPending = 7
	sessionStateExiting     = 8

	formFactorHeadMountedDisplay       = 1
	viewConfigurationTypePrimaryStereo = 2
	environmentBlendModeOpaque         = 1
	referenceSpaceTypeView             = 1
	referenceSpaceTypeStage            = 3
	actionTypeBooleanInput             = 1
	actionTypePoseInput                = 4
	swapchainUsageColorAttachmentBit   = 1
	swapchainUsageTransferSrcBit       = 8

	viewStateOrientationValidBit       = 1
	viewStatePositionValidBit          = 2
	spaceLocationOrientationValidBit   = 1
	spaceLocationPositionValidBit      = 2
	spaceLocationOrientationTrackedBit = 4
	spaceLocationPositionTrackedBit    = 8
)
