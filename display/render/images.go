//go:build cgo

package render

import (
	"fmt"
	"image"
	"image/draw"
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
)

// uploadImages puts every picture on the graphics card, where it is filtered in linear light.
func uploadImages(pictures map[string]image.Image) (textures map[string]texture, err error) {
	textures = make(map[string]texture, len(pictures))
	for name, picture := range pictures {
		if file, ok := picture.(*display.Picture); ok {
			if picture, err = file.Decode(); err != nil {
				return textures, fmt.Errorf("%s: %w", name, err)
			}
		}
		pixels := premultiplied(picture)
		textures[name] = newTexture(inkUnit, pixels.Rect.Size(), gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels.Pix))
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	return textures, nil
}

// premultiplied scales each pixel's light by its opacity, so that filtering draws no dark fringe round a cut-out.
// Go's own premultiplication scales the levels instead.
func premultiplied(picture image.Image) *image.NRGBA {
	pixels := image.NewNRGBA(picture.Bounds())
	if opaque, ok := picture.(interface{ Opaque() bool }); ok && opaque.Opaque() {
		draw.Draw((*image.RGBA)(pixels), pixels.Rect, picture, pixels.Rect.Min, draw.Src) // RGBA has the fast paths
		return pixels
	}
	draw.Draw(pixels, pixels.Rect, picture, pixels.Rect.Min, draw.Src)
	sRGB := display.Gamma{}.Curve()
	for i := 0; i < len(pixels.Pix); i += 4 {
		switch pixel := pixels.Pix[i : i+4]; pixel[3] {
		case 0:
			clear(pixel)
		case 255:
		default:
			for channel, level := range pixel[:3] {
				pixel[channel] = uint8(math.Round(255 * sRGB.Level(sRGB.Light(float64(level)/255)*float64(pixel[3])/255)))
			}
		}
	}
	return pixels
}
