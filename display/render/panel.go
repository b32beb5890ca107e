//go:build cgo

package render

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
	"handeye/units"
)

const maxPanelPx = 4095

// panel is the screen's items as a transparent picture that stands in the room.
type panel struct {
	canvas
	heightM float64
	// eyeSize is that of the view for which the picture was made.
	eyeSize image.Point
	items   []display.Item
	// inked is the part of the picture that holds anything.
	inked image.Rectangle
	pose  units.Pose
	shown bool
}

// update draws the items, if they have changed, finely enough for the view.
func (p *panel) update(items []display.Item, painter *itemPainter, view *View) error {
	if view.Size != p.eyeSize {
		// Half as fine again as the eye's own pixels, from the usual distance.
		perMetre := 1.5 * float64(view.Size.X) / (view.Right - view.Left) / display.PanelDistance
		perMetre = min(perMetre, maxPanelPx/max(display.PanelWidth, p.heightM))
		p.resize(oddSize(image.Pt(int(display.PanelWidth*perMetre), int(p.heightM*perMetre))))
		p.eyeSize, p.items = view.Size, p.items[:0]
	}
	if slices.Equal(items, p.items) {
		return nil
	}
	p.items = append(p.items[:0], items...)
	p.enter()
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Enable(gl.FRAMEBUFFER_SRGB)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	err := painter.paint(items, sheet{screen: painter.screen, size: p.size, variant: layered})
	gl.Disable(gl.BLEND)
	p.leave()
	p.picture.bind(panelUnit)
	gl.GenerateMipmap(gl.TEXTURE_2D)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	p.inked = painter.inked()
	return err
}

func (p *panel) resize(size image.Point) {
	p.allocate(panelUnit, size, gl.SRGB8_ALPHA8)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

// place tells the shader where the panel stands, and returns the pixels that it may cover.
func (p *panel) place(t *tracer, view *View) image.Rectangle {
	p.picture.bind(panelUnit)
	if !p.shown {
		t.panelCentre.set(0, 0, 0, 0)
		return image.Rectangle{}
	}
	turn := p.pose.Orientation
	t.panelCentre.setVector(p.pose.Position.Sub(view.Eye.Position), 1)
	t.panelAcross.setVector(turn.Rotate(units.Vec3{1 / display.PanelWidth, 0, 0}), 0)
	t.panelUp.setVector(turn.Rotate(units.Vec3{0, 1 / p.heightM, 0}), 0)
	halfPixel := display.PanelWidth / float64(p.size.X) / 2
	centre := p.inked.Min.Add(p.inked.Max).Sub(p.size)
	return view.bound(
		p.pose.Apply(units.Vec3{float64(centre.X), float64(centre.Y), 0}.Mul(halfPixel)),
		halfEdges(turn, float64(p.inked.Dx()+4)*halfPixel, float64(p.inked.Dy()+4)*halfPixel, 0))
}
