//go:build cgo

package render

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
	"handeye/units"
)

// maxTracked is how many items are tested for overlap one by one. Later ones are taken to overlap.
const maxTracked = 256

// Forms of the item shader.
const (
	shapeForm = iota
	textForm
	imageForm
	gratingForm
	forms
)

// Variants of each form.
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
	color, background, place, halves, axes, wave uniform
}

// itemPainter draws flat items.
type itemPainter struct {
	screen   units.Screen
	curve    display.Curve
	programs [variants][forms]itemProgram
	images   map[string]texture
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
	p := &itemPainter{screen: look.Screen, curve: look.Gamma.Curve(), texts: texts, boxes: make([]image.Rectangle, 0, maxTracked)}
	if p.images, err = uploadImages(look.Images); err != nil {
		p.close()
		return nil, err
	}
	for variant, mixing := range [variants]string{"PLAIN", "OVERLAPS", "LAYERED"} {
		for form, content := range [forms]string{"SHAPE", "TEXT", "IMAGE", "GRATING"} {
			shader, err := newProgram(itemShader, mixing, content)
			if err != nil {
				p.close()
				return nil, err
			}
			u := shader.uniform
			p.programs[variant][form] = itemProgram{shader, u("color"), u("background"), u("place"), u("halves"), u("axes"), u("wave")}
		}
	}
	return p, nil
}

func (p *itemPainter) paint(items []display.Item, on sheet) error {
	p.boxes = p.boxes[:0]
	background := p.asShown(on.background)
	for i := range items {
		f, err := p.measure(&items[i], on.screen, on.size)
		if err != nil {
			return err
		}
		box := f.box.Intersect(image.Rectangle{Max: on.size})
		if box.Empty() {
			continue
		}
		variant := on.variant
		if variant == plain && (len(p.boxes) == maxTracked || slices.ContainsFunc(p.boxes, box.Overlaps)) {
			variant = overlapping
		}
		if variant == overlapping {
			p.copyBackdrop(box, on.size)
		}
		if f.ink != 0 {
			f.ink.bind(inkUnit)
		}
		if len(p.boxes) < maxTracked {
			p.boxes = append(p.boxes, box)
		} else {
			p.boxes[0] = p.boxes[0].Union(box)
		}
		shader := &p.programs[variant][f.form]
		shader.use()
		shader.color.setColor(f.color)
		shader.background.setColor(background)
		shader.place.set(f.place[0], f.place[1], f.round, 0)
		shader.halves.set(f.first[0], f.first[1], f.second[0], f.second[1])
		shader.axes.set(f.axes[0], f.axes[1], f.axes[2], f.axes[3])
		shader.wave.set(f.wave.Elem())
		fill(box)
	}
	return nil
}

// prepare typesets texts that will be painted later.
func (p *itemPainter) prepare(items []display.Item, on sheet) {
	for i := range items {
		_, _ = p.measure(&items[i], on.screen, on.size) // a fault is reported when the item is painted
	}
}

// inked returns the pixels that hold all the latest items.
func (p *itemPainter) inked() (all image.Rectangle) {
	for _, box := range p.boxes {
		all = all.Union(box)
	}
	return all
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
	for _, variant := range p.programs {
		for _, form := range variant {
			gl.DeleteProgram(uint32(form.program))
		}
	}
	for _, picture := range p.images {
		picture.delete()
	}
	p.backdrop.delete()
	p.texts.close()
}
