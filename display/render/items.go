//go:build cgo

package render

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/display/typeset"
	"handeye/units"
)

const (
	// textMargin is the share of its room that text may fill.
	textMargin = 0.94
	// maxTracked is how many items are tested for overlap one by one. Later ones are taken to overlap.
	maxTracked = 256
)

// Variants of the item shader. Each has a second form, for text.
const (
	plain       = iota // over the background
	overlapping        // over whatever the framebuffer holds
	layered            // multiplied by its opacity, for OpenGL to blend
	variants
)

// sheet is what items are painted on.
type sheet struct {
	screen     units.Screen
	size       image.Point
	variant    int
	background display.Color
}

type itemProgram struct {
	program
	color, background, place, halves uniform
}

// itemPainter draws flat items.
type itemPainter struct {
	screen   units.Screen
	programs [variants][2]itemProgram
	texts    *textCache
	// boxes are where the items of the latest scene lie.
	boxes        []image.Rectangle
	backdrop     texture
	backdropSize image.Point
}

func newItemPainter(look display.Look) (*itemPainter, error) {
	texts, err := newTextCache(look.Font)
	if err != nil {
		return nil, err
	}
	p := &itemPainter{screen: look.Screen, texts: texts, boxes: make([]image.Rectangle, 0, maxTracked)}
	for variant, mixing := range [variants]string{"PLAIN", "OVERLAPS", "LAYERED"} {
		for form, content := range [2]string{"SHAPE", "TEXT"} {
			shader, err := newProgram(itemShader, mixing, content)
			if err != nil {
				p.close()
				return nil, err
			}
			u := shader.uniform
			p.programs[variant][form] = itemProgram{shader, u("color"), u("background"), u("place"), u("halves")}
		}
	}
	return p, nil
}

// figure is an item in pixels, as the shader takes it.
type figure struct {
	box           image.Rectangle
	place         mgl64.Vec2
	round         float64
	first, second mgl64.Vec2
	ink           texture
}

func (p *itemPainter) paint(items []display.Item, on sheet) error {
	p.boxes = p.boxes[:0]
	for i := range items {
		f, err := p.measure(&items[i], on.screen, on.size)
		if err != nil {
			return err
		}
		box := f.box.Intersect(image.Rectangle{Max: on.size})
		if box.Empty() {
			continue
		}
		variant, form := on.variant, 0
		if variant == plain && (len(p.boxes) == maxTracked || slices.ContainsFunc(p.boxes, box.Overlaps)) {
			variant = overlapping
		}
		if variant == overlapping {
			p.copyBackdrop(box, on.size)
		}
		if f.ink != 0 {
			form = 1
			f.ink.bind(inkUnit)
		}
		if len(p.boxes) < maxTracked {
			p.boxes = append(p.boxes, box)
		} else {
			p.boxes[0] = p.boxes[0].Union(box)
		}
		shader := &p.programs[variant][form]
		shader.use()
		shader.color.setColor(items[i].Color)
		shader.background.setColor(on.background)
		shader.place.set(f.place[0], f.place[1], f.round, 0)
		shader.halves.set(f.first[0], f.first[1], f.second[0], f.second[1])
		fill(box)
	}
	return nil
}

// inked returns the pixels that hold all the latest items.
func (p *itemPainter) inked() (all image.Rectangle) {
	for _, box := range p.boxes {
		all = all.Union(box)
	}
	return all
}

func (p *itemPainter) measure(item *display.Item, screen units.Screen, size image.Point) (figure, error) {
	if sum := item.At.X + item.At.Y + item.Size + item.Stroke; math.IsNaN(sum-sum) || item.Size < 0 || item.Stroke < 0 {
		return figure{}, fmt.Errorf("a %s at %v has size %v and stroke %v: use finite numbers, and no size below zero", item.Shape, item.At, item.Size, item.Stroke)
	}
	width, height := float64(size.X), float64(size.Y)
	pixels := func(x, y float64) mgl64.Vec2 {
		return mgl64.Vec2{x * width / screen.WidthCM, y * height / screen.HeightCM}
	}
	f := figure{place: pixels(item.At.X, item.At.Y).Add(mgl64.Vec2{width / 2, height / 2})}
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
	case display.Text:
		return p.letter(item.Text, f.place, pixels(item.Size, item.Size), size), nil
	default:
		return f, fmt.Errorf("%q is not a flat shape: use disc, ring, cross, rectangle or text", item.Shape)
	}
	reach := mgl64.Vec2{max(f.first[0], f.second[0]) + 1, max(f.first[1], f.second[1]) + 1}
	f.box = enclose(f.place.Sub(reach), f.place.Add(reach), size)
	return f, nil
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
func (p *itemPainter) letter(text string, centre, em mgl64.Vec2, size image.Point) figure {
	at := image.Pt(int(math.Round(centre[0])), int(math.Round(centre[1])))
	room := func(place, span int) int { return int(2 * textMargin * float64(min(place, span-place))) }
	set := p.texts.get(typeset.Request{Text: text, EmWidth: em[0], EmHeight: em[1], Width: room(at.X, size.X), Height: room(at.Y, size.Y)})
	box := image.Rect(set.bounds.Min.X, -set.bounds.Max.Y, set.bounds.Max.X, -set.bounds.Min.Y).Add(at)
	return figure{box: box, place: mgl64.Vec2{float64(box.Min.X), float64(box.Max.Y)}, ink: set.ink}
}

// copyBackdrop lets the shader read what lies under an item. OpenGL's own blending knows no gamma but sRGB.
func (p *itemPainter) copyBackdrop(box image.Rectangle, size image.Point) {
	if size.X > p.backdropSize.X || size.Y > p.backdropSize.Y {
		p.backdrop.delete()
		p.backdropSize = oddSize(image.Pt(max(size.X, p.backdropSize.X), max(size.Y, p.backdropSize.Y)))
		p.backdrop = newTexture(backdropUnit, p.backdropSize, gl.RGB8, gl.RGB, gl.UNSIGNED_BYTE, nil)
	}
	p.backdrop.bind(backdropUnit)
	x, y := int32(box.Min.X), int32(box.Min.Y)
	gl.CopyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, x, y, int32(box.Dx()), int32(box.Dy()))
}

func (p *itemPainter) close() {
	for _, forms := range p.programs {
		gl.DeleteProgram(uint32(forms[0].program))
		gl.DeleteProgram(uint32(forms[1].program))
	}
	p.backdrop.delete()
	p.texts.close()
}
