package display

import (
	"math"
	"slices"
	"sort"

	"handeye/internal/tomlfile"
)

const (
	topLevel    = 255
	minReadings = 5
	// readingNoise is how far, as a share of the range, a photometer's reading may fall below an earlier one.
	readingNoise = 0.02
)

// Gamma says how a screen's light depends on the level sent to it. The zero Gamma is sRGB.
type Gamma struct {
	// Exponent, unless 0, says that light is the level to this power.
	Exponent float64 `toml:"exponent" json:"exponent,omitempty"`
	// Levels are greys from 0 to 255, and Luminances what a photometer read at each, in any one unit.
	Levels     []float64 `toml:"levels" json:"levels,omitempty"`
	Luminances []float64 `toml:"luminances" json:"luminances,omitempty"`
}

// Check notes the mistakes in the table that g was read from.
func (g Gamma) Check(f *tomlfile.File, table string) {
	levels, luminances := table+".levels", table+".luminances"
	switch count := len(g.Levels); {
	case count == 0 && len(g.Luminances) == 0:
		if g.Exponent != 0 {
			tomlfile.Between(f, table+".exponent", g.Exponent, 1, 4)
		}
	case g.Exponent != 0:
		f.Require(false, table+".exponent", "cannot stand beside photometer readings: keep one or the other")
	case count != len(g.Luminances):
		f.Require(false, luminances, "has %d readings for %d levels: give one for each level", len(g.Luminances), count)
	case count < minReadings:
		f.Require(false, levels, "has %d levels: measure at least %d, and better 17", count, minReadings)
	case g.Levels[0] != 0 || g.Levels[count-1] != topLevel:
		f.Require(false, levels, "runs from %v to %v: start at 0 (black) and end at %d (white)", g.Levels[0], g.Levels[count-1], topLevel)
	case g.Luminances[count-1] <= g.Luminances[0]:
		f.Require(false, luminances, "is no brighter at white than at black: list the readings in the order of the levels")
	default:
		slack, brightest := readingNoise*(g.Luminances[count-1]-g.Luminances[0]), g.Luminances[0]
		for i := 1; i < count; i++ {
			f.Require(g.Levels[i] > g.Levels[i-1], levels, "has %v after %v: list each level once, in rising order", g.Levels[i], g.Levels[i-1])
			if g.Luminances[i] < brightest-slack {
				f.Require(false, luminances, "falls from %v to %v at level %v: look for a slip of the pen, or measure again", brightest, g.Luminances[i], g.Levels[i])
				return
			}
			brightest = max(brightest, g.Luminances[i])
		}
	}
}

// Curve converts between the level sent to a screen and its light. Both run from 0 (black) to 1 (white).
type Curve struct {
	// exponent is 0 for sRGB.
	exponent float64
	// roots are the light at each of levels, to the power 1/exponent. That is nearly straight, so that
	// interpolating it is exact for a power law and close for any real screen.
	levels, roots []float64
}

// Curve returns the curve of a Gamma that has passed Check.
func (g Gamma) Curve() Curve {
	if len(g.Levels) == 0 {
		return Curve{g.Exponent, []float64{0, 1}, []float64{0, 1}}
	}
	c := Curve{levels: slices.Clone(g.Levels), roots: make([]float64, len(g.Levels))}
	black, white := g.Luminances[0], g.Luminances[len(g.Levels)-1]
	var light, products, squares float64
	for i := range c.levels {
		c.levels[i] /= topLevel
		light = min(max(light, (g.Luminances[i]-black)/(white-black)), 1)
		c.roots[i] = light
		if light > 0 {
			// Least squares on logarithms, weighted by the light, since the darkest readings are mostly noise.
			logLevel := math.Log(c.levels[i])
			products += light * logLevel * math.Log(light)
			squares += light * logLevel * logLevel
		}
	}
	c.exponent = 1
	if products > squares {
		c.exponent = products / squares
	}
	for i, light := range c.roots {
		c.roots[i] = math.Pow(light, 1/c.exponent)
	}
	return c
}

// Light returns the light that a level gives.
func (c Curve) Light(level float64) float64 {
	level = min(max(level, 0), 1)
	switch {
	case c.exponent != 0:
		return math.Pow(interpolate(c.levels, c.roots, level), c.exponent)
	case level <= 0.04045:
		return level / 12.92
	}
	return math.Pow((level+0.055)/1.055, 2.4)
}

// Level returns the lowest level that gives the light.
func (c Curve) Level(light float64) float64 {
	light = min(max(light, 0), 1)
	switch {
	case c.exponent != 0:
		return interpolate(c.roots, c.levels, math.Pow(light, 1/c.exponent))
	case light <= 0.0031308:
		return light * 12.92
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

// interpolate reads a broken line at x, which lies within xs.
func interpolate(xs, ys []float64, x float64) float64 {
	i := sort.SearchFloat64s(xs, x)
	if i == 0 || i == len(xs) {
		return ys[0]
	}
	return ys[i-1] + (ys[i]-ys[i-1])*(x-xs[i-1])/(xs[i]-xs[i-1])
}
