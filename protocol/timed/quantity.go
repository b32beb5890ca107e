package timed

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"handeye/display"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

// The units of length and of time, as keys end in them.
const (
	degrees      = "deg"
	centimetres  = "cm"
	pixels       = "px"
	milliseconds = "ms"
	frames       = "frames"
)

// reach returns the most that a length or a coordinate can be in a unit.
func reach(unit string) float64 {
	return map[string]float64{degrees: 120, centimetres: 1000, pixels: 20_000}[unit]
}

// glass converts the file's units to centimetres on one screen.
type glass struct {
	units.Screen
	pixel units.Point
}

func glassOf(setup *protocol.Setup) glass {
	const usualPixel = 2.54 / 96 // for an imagined screen, which has none
	g := glass{setup.Screen, units.Point{X: usualPixel, Y: usualPixel}}
	if d := setup.Display; d.WidthPx > 0 && d.HeightPx > 0 {
		g.pixel = units.Point{X: g.WidthCM / float64(d.WidthPx), Y: g.HeightCM / float64(d.HeightPx)}
	}
	return g
}

// length converts a size. One in degrees subtends that angle at the screen's centre.
func (g glass) length(size float64, unit string) float64 {
	switch unit {
	case degrees:
		return g.Size(units.Degrees(min(size, 179)))
	case pixels:
		return size * g.pixel.X
	}
	return size
}

// place converts a place. One in degrees is seen at hypot(x, y) from the centre.
func (g glass) place(p units.Point, unit string) units.Point {
	switch unit {
	case degrees:
		return g.At(units.Degrees(min(p.Length(), 89)), units.FromRadians(math.Atan2(p.X, p.Y)))
	case pixels:
		return units.Point{X: p.X * g.pixel.X, Y: p.Y * g.pixel.Y}
	}
	return p
}

// quantity is a number with the unit that its key ends in. One that was not given has no unit.
type quantity struct {
	number
	unit, key string
}

func (q quantity) given() bool { return q.unit != "" }

func (q quantity) cm(trial values, g glass) float64 { return g.length(q.of(trial), q.unit) }

func (c *section) length(stem string) quantity {
	unit := c.unit(stem, degrees, centimetres, pixels)
	if unit == "" {
		return quantity{}
	}
	key := stem + "_" + unit
	return quantity{c.number(key, nil, span{low: 0.001, high: reach(unit)}), unit, c.path + "." + key}
}

func (c *section) requiredLength(stem string) quantity {
	q := c.length(stem)
	if !q.given() && c.table[stem] == nil { // close has better words for a key that only lacks its unit
		c.complain("", "lacks its %s: add %[1]s_deg, %[1]s_cm or %[1]s_px", stem)
	}
	return q
}

// pair reads [x, y].
func (c *section) pair(key string, limit float64) (xy [2]number) {
	list, _ := c.get(key, nil).([]any)
	if len(list) != 2 {
		c.complain(key, `must be [x, y], with x to the right and y up, like [-5, 0] or ["{x}", 0]`)
		return xy
	}
	return [2]number{c.numberFrom(key, list[0], span{low: -limit, high: limit}), c.numberFrom(key, list[1], span{low: -limit, high: limit})}
}

// duration reads a time that the display rounds to frames.
func (c *section) duration(stem string) quantity {
	unit := c.unit(stem, milliseconds, frames)
	if unit == "" {
		return quantity{}
	}
	key := stem + "_" + unit
	q := quantity{c.number(key, nil, span{0, longestMS, unit == frames}), unit, c.path + "." + key}
	if v := q.variable; v != nil && v.kind == climbing && unit == milliseconds {
		c.complain(key, "is set by a staircase, whose levels a display would round: write %s_frames, and give %s in frames", stem, v.name)
	}
	return q
}

func (q quantity) frames(trial values, period time.Duration) int {
	if q.unit == frames {
		return int(q.of(trial))
	}
	return protocol.Frames(ms(q.number, trial), period)
}

func ms(n number, trial values) time.Duration { return units.Milliseconds(n.of(trial)).Duration() }

// color is linear light: a name, a grey level, or red, green and blue.
type color struct {
	name     word
	channels []number
}

func (c *section) color(key string, usual any) color {
	raw := c.get(key, usual)
	list, isList := raw.([]any)
	if !isList {
		return color{name: c.wordFrom(key, raw, func(text string) string {
			_, remedy := parseColor(text)
			return remedy
		})}
	}
	if len(list) != 3 {
		c.complain(key, "must be [red, green, blue], each from 0 to 1")
		return color{}
	}
	var channels []number
	for _, channel := range list {
		channels = append(channels, c.numberFrom(key, channel, span{low: 0, high: 1}))
	}
	return color{channels: channels}
}

func (c color) of(trial values) display.Color {
	var light display.Color
	if c.channels == nil {
		light, _ = parseColor(c.name.of(trial))
	}
	for i, channel := range c.channels {
		light[i] = float32(channel.of(trial))
	}
	light[3] = 1
	return light
}

func (c color) variables() []*variable {
	variables := []*variable{c.name.variable}
	for _, channel := range c.channels {
		variables = append(variables, channel.variable)
	}
	return variables
}

func parseColor(text string) (light display.Color, remedy string) {
	text = strings.ToLower(strings.TrimSpace(text))
	names := [...]string{"black", "blue", "gray", "green", "grey", "red", "white", "yellow"}
	if i := slices.Index(names[:], text); i >= 0 {
		return [...]display.Color{{}, {0.05, 0.15, 1}, display.Grey, display.Green, display.Grey, display.Red, display.White, {1, 0.9, 0.05}}[i], ""
	}
	if digits, isHex := strings.CutPrefix(text, "#"); isHex && len(digits) == 6 {
		if code, err := strconv.ParseUint(digits, 16, 24); err == nil {
			var sRGB display.Curve
			for i := range 3 {
				light[i] = float32(sRGB.Light(float64(code>>(16-8*i)&0xff) / 255))
			}
			return light, ""
		}
	} else if level, err := strconv.ParseFloat(text, 32); err == nil && level >= 0 && level <= 1 {
		return display.Color{float32(level), float32(level), float32(level)}, ""
	}
	return light, tomlfile.Suggest(text, names[:]) + ` (a grey from 0 to 1, "#rrggbb" and [red, green, blue] are colours too)`
}
