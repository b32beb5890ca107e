// Package display defines what a task sends out: scenes, sounds and markers, and the devices that present them.
package display

import (
	"slices"

	"handeye/units"
)

// Color is linear light from 0 to 1: red, green, blue, then opacity.
type Color [4]float32

// Colours that many tasks use.
var (
	White = Color{1, 1, 1, 1}
	Grey  = Color{0.5, 0.5, 0.5, 1}
	Red   = Color{1, 0.05, 0.05, 1}
	Green = Color{0.05, 0.8, 0.1, 1}
)

// Shape names a flat item or a solid. Shapes are stored in journals as they are spelled here.
type Shape string

// Flat shapes.
const (
	Disc      Shape = "disc"      // Size is the diameter
	Ring      Shape = "ring"      // Size is the outer diameter, Stroke the line's width
	Cross     Shape = "cross"     // Size is the span, Stroke the line's width
	Rectangle Shape = "rectangle" // Size is the width, Stroke the height
	Text      Shape = "text"      // Size is the font's em; lines are centred, and wrap to fit the screen
	Image     Shape = "image"     // Size is the width, Stroke the height, Text the name among the protocol's Media
	Grating   Shape = "grating"   // Size is the diameter of its round window, Color its mean, Wave the rest
)

// MaxCharacters is the length of the longest Text: several screens full.
const MaxCharacters = 10_000

// Wave is a sinusoid in light: mean × (1 + Contrast × envelope × cos(2π x/Period + Phase)), where x runs across the
// bars from the item's centre. Unturned, the bars are upright.
type Wave struct {
	Period   float64       `json:"period"`
	Phase    units.Degrees `json:"phase"`
	Contrast float64       `json:"contrast"`
	// Sigma, unless 0, is the standard deviation of a Gaussian envelope, which makes the grating a Gabor.
	Sigma float64 `json:"sigma,omitempty"`
}

// Item is one flat thing, centred on a place. Lengths are centimetres on the glass. A headset shows items on a
// panel in the room.
type Item struct {
	Shape  Shape       `json:"shape"`
	At     units.Point `json:"at"`
	Size   float64     `json:"size"`
	Stroke float64     `json:"stroke,omitempty"`
	Color  Color       `json:"color"`
	Text   string      `json:"text,omitempty"`
	// Turn is clockwise. Text does not turn.
	Turn units.Degrees `json:"turn,omitempty"`
	Wave Wave          `json:"wave,omitzero"`
}

// Scene is all that the participant sees at one moment: a world if there is one, then items, over a background.
type Scene struct {
	// Name says what part the scene plays, such as "fixation".
	Name string `json:"name"`
	// Background is black unless set. Its opacity is ignored.
	Background Color  `json:"background,omitzero"`
	Items      []Item `json:"items,omitempty"`
	World      World  `json:"world,omitzero"`
	// Patch lights the photodiode patch, on a rig that has one.
	Patch bool `json:"patch,omitempty"`
	// Trigger, unless 0, is sent as a marker when the scene appears.
	Trigger byte `json:"trigger,omitempty"`
	// Coming lists texts that later scenes will show. They are typeset as this one is drawn, so that none can make
	// its own scene late. The list is not seen, stored or copied: leave it unchanged until this scene has appeared.
	Coming []Item `json:"-"`
}

// CopyFrom makes s a deep copy of other. It allocates only if other has more parts than s has ever held.
func (s *Scene) CopyFrom(other *Scene) {
	items, solids := s.Items[:0], s.World.Solids[:0]
	items, solids = append(items, other.Items...), append(solids, other.World.Solids...)
	*s = *other
	s.Items, s.World.Solids = items, solids
}

// Equal reports whether the two scenes look and act exactly alike.
func (s *Scene) Equal(other *Scene) bool {
	return s.Name == other.Name && s.Background == other.Background && s.Patch == other.Patch &&
		s.Trigger == other.Trigger && slices.Equal(s.Items, other.Items) && s.World.equal(&other.World)
}
