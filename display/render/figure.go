//go:build cgo

package render

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/display/typeset"
	"handeye/units"
)

// figure is an item in pixels, as the shader takes it.
type figure struct {
	form          int
	color         display.Color
	box           image.Rectangle
	place         mgl64.Vec2
	round         float64
	first, second mgl64.Vec2
	ink           texture
	// axes takes an offset on the screen to the turned item's own frame.
	axes mgl64.Mat2
	wave mgl64.Vec4
}

func (p *itemPainter) measure(item *display.Item, screen units.Screen, size image.Point) (figure, error) {
	if sum := item.At.X + item.At.Y + item.Size + item.Stroke + float64(item.Turn); math.IsNaN(sum-sum) || item.Size < 0 || item.Stroke < 0 {
		return figure{}, fmt.Errorf("a %s at %v has size %v and stroke %v: use finite numbers, and no size below zero", item.Shape, item.At, item.Size, item.Stroke)
	}
	width, height := float64(size.X), float64(size.Y)
	pixels := func(x, y float64) mgl64.Vec2 {
		return mgl64.Vec2{x * width / screen.WidthCM, y * height / screen.HeightCM}
	}
	f := figure{color: item.Color, place: pixels(item.At.X, item.At.Y).Add(mgl64.Vec2{width / 2, height / 2}), axes: mgl64.Ident2()}
	half, halfStroke := item.Size/2, item.Stroke/2
	switch item.Shape {
	case display.Disc:
		f.round, f.first = 1, pixels(half, half)
	case display.Ring:
		inner := max(half-item.Stroke, 0)
		f.round, f.first, f.second = 1, pixels(half, half), pixels(inner, inner)
	case display.Cross:
		f.first, f.second = pixels(half, halfStroke), pixels(halfStroke, half)
	case display.Rectangle:
		f.first = pixels(half, halfStroke)
	case display.Image:
		if f.form, f.first, f.ink = imageForm, pixels(half, halfStroke), p.images[item.Text]; f.ink == 0 {
			return f, fmt.Errorf("the image %q was not loaded: list it in the protocol's Media", item.Text)
		}
	case display.Grating:
		f.round, f.first = 1, pixels(half, half)
		if err := p.modulate(&f, item, pixels(1, 1)); err != nil {
			return f, err
		}
	case display.Text:
		return p.letter(item, f.place, pixels(item.Size, item.Size), size), nil
	default:
		return f, fmt.Errorf("%q is not a flat shape: use disc, ring, cross, rectangle, text, image or grating", item.Shape)
	}
	reach := f.first.Add(mgl64.Vec2{1, 1})
	if f.round == 0 {
		perCM := mgl64.Diag2(pixels(1, 1))
		f.axes = perCM.Mul2(mgl64.Rotate2D(item.Turn.Radians())).Mul2(perCM.Inv())
		reach = f.axes.Inv().Abs().Mul2x1(mgl64.Vec2{max(f.first[0], f.second[0]) + 1, max(f.first[1], f.second[1]) + 1})
	}
	f.box = enclose(f.place.Sub(reach), f.place.Add(reach), size)
	return f, nil
}

// modulate gives a figure its wave.
func (p *itemPainter) modulate(f *figure, item *display.Item, perCM mgl64.Vec2) error {
	w := item.Wave
	if sum := w.Period + float64(w.Phase) + w.Contrast + w.Sigma; math.IsNaN(sum-sum) || w.Period <= 0 || w.Sigma < 0 {
		return fmt.Errorf("a grating has the wave %+v: use finite numbers, and a period above zero", w)
	}
	sin, cos := math.Sincos(item.Turn.Radians())
	perLength := 2 * math.Pi / w.Period
	f.form, f.second = gratingForm, perCM.Mul(w.Sigma)
	f.wave = mgl64.Vec4{perLength * cos / perCM[0], -perLength * sin / perCM[1], math.Mod(w.Phase.Radians(), 2*math.Pi), w.Contrast}
	// The mean is the light that a background of this colour really gives, or the window would show as a faint disc.
	f.color = p.asShown(item.Color)
	return nil
}

// asShown returns the light of the 8-bit levels nearest to a colour.
func (p *itemPainter) asShown(color display.Color) display.Color {
	for channel := range 3 {
		color[channel] = float32(p.curve.Light(nearestLevel(p.curve, color[channel])))
	}
	return color
}

// nearestLevel returns the 8-bit level, as a share of the highest, that stands for a light.
func nearestLevel(curve display.Curve, light float32) float64 {
	return math.Round(255*curve.Level(float64(light))) / 255
}

// enclose returns the pixels of a framebuffer that lie between two corners.
func enclose(low, high mgl64.Vec2, size image.Point) image.Rectangle {
	clamp := func(value float64, limit int) int { return int(mgl64.Clamp(value, 0, float64(limit))) }
	return image.Rectangle{
		Min: image.Pt(clamp(low[0], size.X), clamp(low[1], size.Y)),
		Max: image.Pt(clamp(high[0]+1, size.X), clamp(high[1]+1, size.Y)),
	}
}

// letter puts text on whole pixels, which keeps it sharp.
func (p *itemPainter) letter(item *display.Item, centre, em mgl64.Vec2, size image.Point) figure {
	at := image.Pt(int(math.Round(centre[0])), int(math.Round(centre[1])))
	set := p.texts.get(typeset.Request{
		Text: item.Text, EmWidth: em[0], EmHeight: em[1],
		Width: typeset.Room(float64(at.X), float64(size.X)), Height: typeset.Room(float64(at.Y), float64(size.Y)),
	})
	box := image.Rect(set.bounds.Min.X, -set.bounds.Max.Y, set.bounds.Max.X, -set.bounds.Min.Y).Add(at)
	return figure{form: textForm, color: item.Color, box: box, place: mgl64.Vec2{float64(box.Min.X), float64(box.Max.Y)}, ink: set.ink}
}
