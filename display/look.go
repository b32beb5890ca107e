package display

import (
	"image"

	"handeye/internal/tomlfile"
	"handeye/units"
)

// Look is what a renderer must know, besides a scene, to turn it into pixels.
type Look struct {
	Screen units.Screen
	// Font is a TrueType or OpenType file. The built-in font supplies whatever it lacks, or everything if it is nil.
	Font  []byte
	Gamma Gamma
	Patch Patch
	// Images holds the pictures that Image items name.
	Images map[string]image.Image
}

// Corner names a corner of the screen.
type Corner string

// The corners, as a rig file spells them.
const (
	TopLeft     Corner = "top-left"
	TopRight    Corner = "top-right"
	BottomLeft  Corner = "bottom-left"
	BottomRight Corner = "bottom-right"
)

const defaultPatchCM = 2

// Patch is a square for a photodiode: white in scenes that set Patch, black in all others. The zero Patch is none.
type Patch struct {
	Corner Corner `toml:"corner" json:"corner,omitempty"`
	// SizeCM is its side, or 0 for the default.
	SizeCM float64 `toml:"size_cm" json:"size_cm,omitempty"`
}

// Side returns the length of the square's side in centimetres.
func (p Patch) Side() float64 {
	if p.SizeCM == 0 {
		return defaultPatchCM
	}
	return p.SizeCM
}

// Check notes the mistakes in the table that p was read from.
func (p Patch) Check(f *tomlfile.File, table string) {
	if p == (Patch{}) {
		return
	}
	if p.Corner == "" {
		f.Require(false, table+".size_cm", "needs a corner too: add a line such as corner = %q", TopLeft)
		return
	}
	tomlfile.OneOf(f, table+".corner", p.Corner, TopLeft, TopRight, BottomLeft, BottomRight)
	tomlfile.Between(f, table+".size_cm", p.Side(), 0.2, 10)
}
