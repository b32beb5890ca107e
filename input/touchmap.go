package input

// TouchMap is an affine map from a device's raw units to fractions of the screen, counted from its top left corner.
// Each row holds the factors of raw x and raw y, then an offset, so it can swap, mirror and shear the axes.
type TouchMap struct {
	Across [3]float64 `json:"across" toml:"across"`
	Down   [3]float64 `json:"down" toml:"down"`
}

// RangeMap returns the map of a device that reports the given raw values at the screen's edges.
func RangeMap(left, right, top, bottom float64) TouchMap {
	return TouchMap{
		Across: [3]float64{1 / (right - left), 0, -left / (right - left)},
		Down:   [3]float64{0, 1 / (bottom - top), -top / (bottom - top)},
	}
}

// FractionMap returns the map of a device that already reports fractions of the screen, as the pointer does.
func FractionMap() TouchMap { return RangeMap(0, 1, 0, 1) }

// Apply maps one raw position.
func (m TouchMap) Apply(x, y float64) (across, down float64) {
	return m.Across[0]*x + m.Across[1]*y + m.Across[2], m.Down[0]*x + m.Down[1]*y + m.Down[2]
}
