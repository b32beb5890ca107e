package typeset

import (
	"image"
	"image/draw"
	"math"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// paint draws lines that fill a block of the given size in pixels, centred on (0, 0).
func paint(lines []line, scaleX, scaleY, width, height float64) *image.Alpha {
	// Italics and stacked accents reach outside their line.
	overhang := int(math.Ceil(max(scaleX, scaleY) * unitsPerEm / 2))
	halfWidth, halfHeight := int(math.Ceil(width/2)), int(math.Ceil(height/2))
	mask := image.NewAlpha(image.Rect(-halfWidth, -halfHeight, halfWidth, halfHeight).Inset(-overhang))

	var pen vector.Rasterizer
	top := -height / 2
	for _, l := range lines {
		left, bottom := -l.width*scaleX/2, top+l.height*scaleY
		strip := image.Rect(int(left), int(top), int(-left), int(bottom)).Inset(-overhang).Intersect(mask.Rect)
		// A baseline on a pixel's edge keeps the feet of the letters sharp.
		baseline := math.Round(top+l.baseline*scaleY) - float64(strip.Min.Y)
		top = bottom
		if strip.Empty() {
			continue
		}
		pen.Reset(strip.Dx(), strip.Dy())
		for _, glyph := range l.glyphs {
			trace(&pen, glyph, left-float64(strip.Min.X), baseline, scaleX, scaleY)
		}
		ink := image.NewAlpha(strip)
		pen.DrawOp = draw.Src
		pen.Draw(ink, strip, image.Opaque, image.Point{})
		overlay(mask, ink)
	}
	return mask
}

func trace(pen *vector.Rasterizer, glyph placedGlyph, left, baseline, scaleX, scaleY float64) {
	outline, _ := glyph.face.GlyphDataOutline(glyph.id) // Covers reports a glyph that has none
	toUnits := unitsPerEm / float64(glyph.face.Upem())
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, point := range segment.Args {
			x[i] = float32(left + (glyph.x+float64(point.X)*toUnits)*scaleX)
			y[i] = float32(baseline - (glyph.y+float64(point.Y)*toUnits)*scaleY)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
}

// overlay adds ink to a mask that contains it. image/draw has no fast path between two masks.
func overlay(mask, ink *image.Alpha) {
	for y := ink.Rect.Min.Y; y < ink.Rect.Max.Y; y++ {
		row := mask.Pix[mask.PixOffset(ink.Rect.Min.X, y):]
		for x, share := range ink.Pix[ink.PixOffset(ink.Rect.Min.X, y):][:ink.Rect.Dx()] {
			row[x] = max(row[x], share)
		}
	}
}
