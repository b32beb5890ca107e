package display

import (
	"handeye/internal/tomlfile"
	"handeye/units"
)

// Headset is a rig file's [headset] table. Every key is optional.
type Headset struct {
	// Hand names the controller that is the paddle: "left" or "right".
	Hand string `toml:"hand" json:"hand,omitempty"`
	// PaddleOffset is the paddle's centre in the frame of the controller's grip: x is square to the palm, and -z runs
	// through the fist toward the thumb.
	PaddleOffset []float64 `toml:"paddle_offset_m" json:"paddle_offset_m,omitempty"`
	// PaddleTurn is how the paddle is turned from the grip: yaw to the left, then pitch up, then roll to the left.
	PaddleTurn []units.Degrees `toml:"paddle_turn_deg" json:"paddle_turn_deg,omitempty"`
}

// WithDefaults fills in the keys that were left out: a bat in the right hand, its face parallel to the palm.
func (h Headset) WithDefaults() Headset {
	if h.Hand == "" {
		h.Hand = "right"
	}
	if h.PaddleOffset == nil {
		h.PaddleOffset = []float64{0, 0, -0.18}
	}
	if h.PaddleTurn == nil {
		h.PaddleTurn = []units.Degrees{90, 0, 0}
	}
	return h
}

// Check notes the mistakes in the table that h was read from.
func (h Headset) Check(f *tomlfile.File, table string) {
	h = h.WithDefaults()
	tomlfile.OneOf(f, table+".hand", h.Hand, "left", "right")
	f.Require(len(h.PaddleOffset) == 3, table+".paddle_offset_m", "needs three numbers, such as [0, 0, -0.18]")
	for _, metres := range h.PaddleOffset {
		tomlfile.Between(f, table+".paddle_offset_m", metres, -2, 2)
	}
	f.Require(len(h.PaddleTurn) == 3, table+".paddle_turn_deg", "needs a yaw, a pitch and a roll, such as [90, 0, 0]")
}
