//go:build cgo

package render

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// canvas is a texture that can be drawn on.
type canvas struct {
	picture     texture
	size        image.Point
	framebuffer uint32
	// outer is the framebuffer that was bound before enter.
	outer int32
}

// allocate leaves the new, blank picture bound to the unit.
func (c *canvas) allocate(unit uint32, size image.Point, format int32) {
	c.close()
	c.picture, c.size = newTexture(unit, size, format, gl.RGBA, gl.UNSIGNED_BYTE, nil), size
	gl.GenFramebuffers(1, &c.framebuffer)
	c.enter()
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, uint32(c.picture), 0)
	c.leave()
}

func (c *canvas) enter() {
	gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &c.outer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, c.framebuffer)
}

func (c *canvas) leave() { gl.BindFramebuffer(gl.FRAMEBUFFER, uint32(c.outer)) }

func (c *canvas) close() {
	c.picture.delete()
	gl.DeleteFramebuffers(1, &c.framebuffer)
}
