//go:build cgo

package render

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display/typeset"
)

// Limits of the text cache. A score makes a new text on every trial.
const (
	maxTexts      = 256
	maxTextPixels = 64 << 20
)

// setText is a text on the graphics card. Its bounds are as typeset gives them.
type setText struct {
	ink      texture
	bounds   image.Rectangle
	lastUsed uint64
}

func (t *setText) pixels() int { return t.bounds.Dx() * t.bounds.Dy() }

// textCache keeps the texts drawn most recently.
type textCache struct {
	setter *typeset.Setter
	texts  map[typeset.Request]*setText
	// needs has the room that each text can use, by its unbounded request.
	needs  map[typeset.Request]image.Point
	pixels int
	uses   uint64
}

func newTextCache(font []byte) (*textCache, error) {
	setter, err := typeset.New(font)
	return &textCache{setter: setter, texts: map[typeset.Request]*setText{}, needs: map[typeset.Request]image.Point{}}, err
}

func (c *textCache) get(request typeset.Request) *setText {
	// A text that has room to spare is the same anywhere, so one that moves is not set again on every frame.
	if need := c.need(request.Unbounded()); need.X <= request.Width && need.Y <= request.Height {
		request = request.Unbounded()
	}
	text := c.texts[request]
	if text == nil {
		text = upload(c.setter.Set(request))
		for len(c.texts) > 0 && (len(c.texts) >= maxTexts || c.pixels+text.pixels() > maxTextPixels) {
			c.dropOldest()
		}
		c.texts[request] = text
		c.pixels += text.pixels()
	}
	c.uses++
	text.lastUsed = c.uses
	return text
}

func (c *textCache) need(request typeset.Request) image.Point {
	need, known := c.needs[request]
	if !known {
		need = c.setter.Need(request)
		c.needs[request] = need
	}
	return need
}

func upload(mask *image.Alpha) *setText {
	if mask.Rect.Empty() {
		return &setText{}
	}
	size := mask.Rect.Size()
	ink := newTexture(inkUnit, oddSize(size), gl.R8, gl.RED, gl.UNSIGNED_BYTE, nil)
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, int32(size.X), int32(size.Y), gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(mask.Pix))
	return &setText{ink: ink, bounds: mask.Rect}
}

func (c *textCache) dropOldest() {
	var key typeset.Request
	var oldest *setText
	for request, text := range c.texts {
		if oldest == nil || text.lastUsed < oldest.lastUsed {
			key, oldest = request, text
		}
	}
	oldest.ink.delete()
	c.pixels -= oldest.pixels()
	delete(c.texts, key)
	delete(c.needs, key.Unbounded())
}

func (c *textCache) close() {
	for _, text := range c.texts {
		text.ink.delete()
	}
}
