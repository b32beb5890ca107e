package timed

import (
	"cmp"
	"math"
	"time"

	"handeye/display"
	"handeye/protocol"
	"handeye/units"
)

const (
	// usualStroke is the share of a ring, cross or line that its stroke takes, unless given.
	usualStroke = 0.1
	// gaborSigmas is a Gabor's diameter, unless given. The envelope is down to 0.2% at its edge.
	gaborSigmas = 7
)

// placed is a stimulus as it is on one trial and one screen.
type placed struct {
	display.Item
	glass glass
	// origin is in centimetres. The rest of the path is in unit, and counts from there.
	origin, start, velocity units.Point
	gravity                 float64
	unit                    string
	drift                   units.Degrees // a second
}

// course returns a stimulus's first place and its velocity, in its own unit.
func (p *path) course(trial values) (start, velocity units.Point) {
	swing := func(xy [2]number) units.Point {
		return turned(units.Point{X: xy[0].of(trial), Y: xy[1].of(trial)}, units.Degrees(p.around.of(trial)))
	}
	return swing(p.at), swing(p.velocity)
}

// turned turns an offset clockwise.
func turned(p units.Point, angle units.Degrees) units.Point {
	sin, cos := math.Sincos(angle.Radians())
	return units.Point{X: p.X*cos + p.Y*sin, Y: p.Y*cos - p.X*sin}
}

// place leaves a text's words out.
func (s *Study) place(st *stimulus, trial values, g glass) placed {
	p := placed{Item: s.item(st, trial, g), glass: g, unit: st.unit, gravity: st.gravity.of(trial), drift: units.Degrees(360 * st.driftHertz.of(trial))}
	p.start, p.velocity = st.course(trial)
	if st.base != nil {
		start, _ := st.base.course(trial)
		p.origin = g.place(start, st.base.unit)
	}
	return p
}

func (s *Study) item(st *stimulus, trial values, g glass) display.Item {
	item := display.Item{
		Shape: display.Shape(st.shape), Size: st.size.cm(trial, g), Stroke: st.second.cm(trial, g),
		Turn: units.Degrees(st.orientation.of(trial)), Color: st.color.of(trial),
	}
	switch st.shape {
	case "ring", "cross":
		item.Stroke = cmp.Or(item.Stroke, usualStroke*item.Size)
	case line:
		item.Shape, item.Size, item.Stroke = display.Rectangle, cmp.Or(item.Stroke, usualStroke*item.Size), item.Size
	case "text":
		item.Size = cmp.Or(item.Size, protocol.Words(g.Screen, "", item.Color).Size)
	case "image":
		item.Text, item.Color = st.file.of(trial), display.White
		size := s.media.Images[item.Text].Bounds().Size()
		shape := float64(size.X) / float64(size.Y)
		item.Size, item.Stroke = cmp.Or(item.Size, item.Stroke*shape), cmp.Or(item.Stroke, item.Size/shape)
	case "grating", gabor:
		item.Shape, item.Wave = display.Grating, display.Wave{
			Period: g.length(1, st.cycles.unit) / st.cycles.of(trial), Phase: units.Degrees(st.phase.of(trial)),
			Contrast: st.contrast.of(trial), Sigma: st.sigma.cm(trial, g),
		}
		item.Size = cmp.Or(item.Size, gaborSigmas*item.Wave.Sigma)
	}
	item.Color[3] = float32(st.opacity.of(trial))
	return item
}

// after returns the item as it is some time after its onset.
func (p *placed) after(elapsed time.Duration) display.Item {
	t, item := elapsed.Seconds(), p.Item
	offset := p.glass.place(units.Point{X: p.start.X + p.velocity.X*t, Y: p.start.Y + p.velocity.Y*t - p.gravity*t*t/2}, p.unit)
	item.At = units.Point{X: p.origin.X + offset.X, Y: p.origin.Y + offset.Y}
	item.Wave.Phase -= p.drift * units.Degrees(t)
	return item
}

func isBox(item *display.Item) bool {
	return item.Shape == display.Rectangle || item.Shape == display.Image
}

// halfSpan returns how far an item reaches from its centre. A text wraps to fit, so only one letter counts.
func halfSpan(item *display.Item) units.Point {
	if !isBox(item) {
		return units.Point{X: item.Size / 2, Y: item.Size / 2}
	}
	a, b := turned(units.Point{X: item.Size / 2, Y: item.Stroke / 2}, item.Turn), turned(units.Point{X: item.Size / 2, Y: -item.Stroke / 2}, item.Turn)
	return units.Point{X: max(math.Abs(a.X), math.Abs(b.X)), Y: max(math.Abs(a.Y), math.Abs(b.Y))}
}

// covers reports whether a point is on an item or, if within is given, that near its centre.
func covers(item *display.Item, point units.Point, within quantity, trial values, g glass) bool {
	offset := point.Sub(item.At)
	switch {
	case within.unit == degrees:
		return float64(g.Angle(item.At, point)) <= within.of(trial)
	case within.given():
		return offset.Length() <= within.cm(trial, g)
	case isBox(item):
		offset = turned(offset, -item.Turn)
		return 2*math.Abs(offset.X) <= item.Size && 2*math.Abs(offset.Y) <= item.Stroke
	}
	return 2*offset.Length() <= item.Size
}

// placeVariables lists those on which its place and outline depend.
func (st *stimulus) placeVariables() []*variable {
	variables := []*variable{st.file.variable}
	for _, n := range []number{st.size.number, st.second.number, st.sigma.number, st.at[0], st.at[1], st.around, st.velocity[0], st.velocity[1], st.gravity} {
		variables = append(variables, n.variable)
	}
	if !st.isWave() {
		variables = append(variables, st.orientation.variable)
	}
	if b := st.base; b != nil {
		variables = append(variables, b.at[0].variable, b.at[1].variable, b.around.variable)
	}
	return variables
}
