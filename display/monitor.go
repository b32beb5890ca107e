package display

// Monitor is a screen as the desktop describes it. Its size and rate are claims, and often wrong.
type Monitor struct {
	// Name is what a rig file's screen.monitor takes.
	Name              string
	Primary           bool
	WidthPx, HeightPx int
	WidthCM, HeightCM float64
	RefreshHz         int
}
