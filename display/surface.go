package display

import (
	"time"

	"handeye/units"
)

// Surface is a window, a headset or a virtual screen. The loop makes every call, from one locked thread.
type Surface interface {
	// NextFrame returns when a scene presented now would appear. An animated task's loop calls it once before each
	// Present; a headset waits here for its turn, and reports its poses.
	NextFrame() (units.Time, error)
	// Draw readies a scene out of sight. It keeps no reference to the scene.
	Draw(scene *Scene) error
	// Present shows what was drawn, on the next refresh, and returns when it appeared.
	Present() (units.Time, error)
}

// Ways of knowing when a scene appeared.
const (
	OnsetsFromDriver = "driver"    // the graphics driver's swap timestamps
	OnsetsFitted     = "fitted"    // a refresh clock fitted to the early edge of swap times
	OnsetsFromSwaps  = "swap"      // bare swap times, on a display that is not synchronised
	OnsetsPredicted  = "predicted" // a headset's predictions
	OnsetsVirtual    = "virtual"   // no display at all
)

// Info describes an opened surface, as measured. It is stored with each sitting.
type Info struct {
	Name     string `json:"name"`
	Renderer string `json:"renderer,omitempty"`
	WidthPx  int    `json:"width_px,omitempty"`
	HeightPx int    `json:"height_px,omitempty"`
	Headset  bool   `json:"headset,omitempty"`
	// Period is the time between refreshes.
	Period time.Duration `json:"period_ns"`
	// Jitter is how far, typically, a swap's raw time fell from its refresh.
	Jitter time.Duration `json:"jitter_ns"`
	Onsets string        `json:"onsets"`
	// SyncFault says why swaps do not keep to a refresh. It is empty if they do.
	SyncFault string `json:"sync_fault,omitempty"`
	// Compositor is set when a compositing manager may stand between a swap and the screen.
	Compositor bool `json:"compositor,omitempty"`
}

// Marker is a moment to be passed on to other equipment, such as an EEG amplifier.
type Marker struct {
	Code byte
	Name string
	// Time is when it truly happened, with the rig's known latencies applied.
	Time units.Time
}

// MarkerSink sends markers out.
type MarkerSink interface {
	// Send returns at once and allocates nothing: the work is done on another thread.
	Send(Marker)
}

// Sound names something to be heard.
type Sound string

// The built-in sounds.
const (
	SoundCatch  Sound = "catch"
	SoundBounce Sound = "bounce"
)

// Speaker plays sounds.
type Speaker interface {
	// Play returns at once and allocates nothing: the work is done on another thread.
	Play(Sound)
}
