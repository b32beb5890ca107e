//go:build cgo

package openxr

import (
	"handeye/units"
)

const (
	oriented = spaceLocationOrientationValidBit | spaceLocationOrientationTrackedBit
	placed   = spaceLocationPositionValidBit | spaceLocationPositionTrackedBit
)

// controls holds the actions, and all that a frame's calls about them point to.
type controls struct {
	grip, gaze handle // spaces
	active     activeActionSet
	sync       actionsSyncInfo
	button     actionStateGetInfo
	pressed    actionStateBoolean
	location   spaceLocation
	gazeTime   eyeGazeSampleTimeEXT
}

func unmoved() posef { return posef{orientation: [4]float32{3: 1}} }

func (p posef) convert() units.Pose {
	q, at := p.orientation, p.position
	return units.Pose{
		Position:    units.Vec3{float64(at[0]), float64(at[1]), float64(at[2])},
		Orientation: units.Rotation{V: units.Vec3{float64(q[0]), float64(q[1]), float64(q[2])}, W: float64(q[3])}.Normalize(),
	}
}

func (s *Session) createControls(hand string) {
	c := &s.controls
	set := actionSetCreateInfo{header: header{kind: typeActionSetCreateInfo}}
	copy(set.actionSetName[:], "experiment")
	copy(set.localizedActionSetName[:], "Experiment")
	c.active.actionSet = s.create("xrCreateActionSet", s.instance, pointer(&set))
	c.sync = actionsSyncInfo{header{kind: typeActionsSyncInfo}, 1, &c.active}

	grip, button := s.action("paddle", actionTypePoseInput), s.action("button", actionTypeBooleanInput)
	c.button, c.pressed.kind = actionStateGetInfo{header: header{kind: typeActionStateGetInfo}, action: button}, typeActionStateBoolean
	// Runtimes map other controllers on to one of these.
	for _, controller := range [][2]string{
		{"khr/simple_controller", "select/click"},
		{"valve/index_controller", "trigger/value"},
		{"htc/vive_controller", "trigger/value"},
		{"oculus/touch_controller", "trigger/value"},
		{"microsoft/motion_controller", "trigger/value"},
	} {
		s.suggest(controller[0],
			actionSuggestedBinding{grip, s.path("/user/hand/" + hand + "/input/grip/pose")},
			actionSuggestedBinding{button, s.path("/user/hand/left/input/" + controller[1])},
			actionSuggestedBinding{button, s.path("/user/hand/right/input/" + controller[1])})
	}
	c.grip = s.actionSpace(grip)
	if s.HasGaze {
		gaze := s.action("gaze", actionTypePoseInput)
		s.suggest("ext/eye_gaze_interaction", actionSuggestedBinding{gaze, s.path("/user/eyes_ext/input/gaze_ext/pose")})
		c.gaze = s.actionSpace(gaze)
	}
	s.call("xrAttachSessionActionSets", number(s.session), pointer(&sessionActionSetsAttachInfo{header{kind: typeSessionActionSetsAttachInfo}, 1, &c.active.actionSet}))
}

func (s *Session) action(name string, kind uint32) handle {
	info := actionCreateInfo{header: header{kind: typeActionCreateInfo}, actionType: kind}
	copy(info.actionName[:], name)
	copy(info.localizedActionName[:], name)
	return s.create("xrCreateAction", s.controls.active.actionSet, pointer(&info))
}

func (s *Session) path(text string) handle {
	return s.create("xrStringToPath", s.instance, pointer(cString(text)))
}

func (s *Session) suggest(profile string, bindings ...actionSuggestedBinding) {
	s.call("xrSuggestInteractionProfileBindings", number(s.instance), pointer(&interactionProfileSuggestedBinding{
		header{kind: typeInteractionProfileSuggestedBinding}, s.path("/interaction_profiles/" + profile), uint32(len(bindings)), &bindings[0],
	}))
}

func (s *Session) actionSpace(action handle) handle {
	return s.create("xrCreateActionSpace", s.session, pointer(&actionSpaceCreateInfo{header: header{kind: typeActionSpaceCreateInfo}, action: action, poseInActionSpace: unmoved()}))
}

// Sample is a pose at a moment.
type Sample struct {
	Pose units.Pose
	Time units.Time
	// RuntimeTime is the same moment on the runtime's clock.
	RuntimeTime int64
	// Tracked is clear for a pose that is unknown, or only inferred.
	Tracked bool
}

func (s *Session) locate(space, base handle, needed uint64, next *header) Sample {
	location, at := &s.controls.location, s.frame.state.predictedDisplayTime
	*location = spaceLocation{header: header{typeSpaceLocation, next}, pose: unmoved()}
	s.call("xrLocateSpace", number(space), number(base), number(at), pointer(location))
	// Where a part is not valid, the runtime may have written anything.
	if location.locationFlags&spaceLocationOrientationValidBit == 0 {
		location.pose = unmoved()
	} else if location.locationFlags&spaceLocationPositionValidBit == 0 {
		location.pose.position = [3]float32{}
	}
	if next != nil && s.controls.gazeTime.time > 0 {
		at = s.controls.gazeTime.time
	}
	return Sample{location.pose.convert(), s.ourTime(at), at, location.locationFlags&needed == needed}
}

// Head returns the pose of the point between the eyes, in the room.
func (s *Session) Head() Sample { return s.locate(s.head, s.room, oriented|placed, nil) }

// Grip returns the pose of the hand that holds the paddle, in the room.
func (s *Session) Grip() Sample { return s.locate(s.controls.grip, s.room, oriented|placed, nil) }

// Gaze returns a pose in the head's frame that faces along the gaze, at the eye tracker's own time if it gives one.
func (s *Session) Gaze() Sample {
	s.controls.gazeTime = eyeGazeSampleTimeEXT{header: header{kind: typeEyeGazeSampleTimeEXT}}
	return s.locate(s.controls.gaze, s.head, oriented, &s.controls.gazeTime.header)
}

// Button reports whether either controller's trigger is pulled, and when that changed, or 0 if that is not known.
func (s *Session) Button() (down bool, since units.Time) {
	c := &s.controls
	s.call("xrGetActionStateBoolean", number(s.session), pointer(&c.button), pointer(&c.pressed))
	if c.pressed.changedSinceLastSync != 0 && c.pressed.lastChangeTime > 0 {
		since = s.ourTime(c.pressed.lastChangeTime)
	}
	return c.pressed.isActive != 0 && c.pressed.currentState != 0, since
}
