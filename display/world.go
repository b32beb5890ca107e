package display

import (
	"cmp"
	"slices"

	"handeye/units"
)

// Solid shapes.
const (
	Sphere   Shape = "sphere"
	Cylinder Shape = "cylinder" // its axis is its own z
)

// MaxSolids is how many solids a world can hold.
const MaxSolids = 32

// A headset's panel is the screen, magnified to PanelWidth. It is meant to stand PanelDistance from the eyes,
// where it spans 53°. Both are metres.
const (
	PanelWidth    = 2.0
	PanelDistance = 2.0
)

// Solid is one body in the room. Lengths are metres. A body that is left out of a scene casts no shadow either.
type Solid struct {
	// Name says what it is, such as "ball".
	Name      string     `json:"name"`
	Shape     Shape      `json:"shape"`
	Pose      units.Pose `json:"pose"`
	Radius    float64    `json:"radius"`
	Thickness float64    `json:"thickness,omitempty"`
	Color     Color      `json:"color"`
	// HeadFixed puts Pose in the head's frame. Such a body is unlit, casts no shadow and is hidden only by
	// head-fixed ones later in the list.
	HeadFixed bool `json:"head_fixed,omitempty"`
}

// Room is a lit, textured box between two corners. The zero Room is no room.
type Room struct {
	Min units.Vec3 `json:"min"`
	Max units.Vec3 `json:"max"`
}

// World is the three-dimensional part of a scene.
type World struct {
	Room   Room    `json:"room,omitzero"`
	Solids []Solid `json:"solids,omitempty"`
	// Eye is the head's pose. A flat screen draws the world from it; a headset uses its own tracking.
	Eye units.Pose `json:"eye"`
	// FieldOfView is a flat screen's vertical angle of view, 60° unless set.
	FieldOfView units.Degrees `json:"field_of_view,omitempty"`
	// Panel is the centre of the upright panel on which a headset shows the scene's items. It is read from its
	// +z side. If it is unset, the panel stands wherever the participant faced when the items appeared.
	Panel units.Pose `json:"panel,omitzero"`
	// Gaze is a direction in the head's frame, drawn on the experimenter's mirror and never for the participant.
	Gaze units.Vec3 `json:"gaze,omitzero"`
}

// ViewAngle returns FieldOfView, or its default.
func (w *World) ViewAngle() units.Degrees { return cmp.Or(w.FieldOfView, 60) }

// IsZero reports whether there is nothing to draw.
func (w *World) IsZero() bool { return w.Room == Room{} && len(w.Solids) == 0 }

func (w *World) equal(other *World) bool {
	return w.Room == other.Room && w.Eye == other.Eye && w.FieldOfView == other.FieldOfView &&
		w.Panel == other.Panel && w.Gaze == other.Gaze && slices.Equal(w.Solids, other.Solids)
}
