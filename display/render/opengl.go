//go:build cgo

package render

import (
	_ "embed" // the shaders
	"fmt"
	"image"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/units"
)

var (
	//go:embed shaders/box.vert
	boxShader string
	//go:embed shaders/gamma.glsl
	gammaShader string
	//go:embed shaders/item.frag
	itemShader string
	//go:embed shaders/copy.frag
	copyShader string
	//go:embed shaders/room.glsl
	roomShader string
	//go:embed shaders/world.frag
	worldShader string
)

// Texture units. Each sampler keeps its own.
const (
	gammaUnit = iota
	backdropUnit
	inkUnit
	panelUnit
)

// program is a fragment shader that is run over boxes of pixels.
type program uint32

func newProgram(source string, defines ...string) (program, error) {
	header := fmt.Sprintf("#version 330 core\n#define GAMMA_STEPS %d.0\n", gammaSteps)
	for _, define := range defines {
		header += "#define " + define + "\n"
	}
	id := gl.CreateProgram()
	var messages strings.Builder
	var log [4096]byte
	for kind, text := range map[uint32]string{gl.VERTEX_SHADER: boxShader, gl.FRAGMENT_SHADER: gammaShader + source} {
		shader := gl.CreateShader(kind)
		texts, free := gl.Strs(header + text + "\x00")
		gl.ShaderSource(shader, 1, texts, nil)
		free()
		gl.CompileShader(shader)
		gl.GetShaderInfoLog(shader, int32(len(log)), nil, &log[0])
		messages.WriteString(gl.GoStr(&log[0]))
		gl.AttachShader(id, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(id)
	var linked int32
	if gl.GetProgramiv(id, gl.LINK_STATUS, &linked); linked == gl.FALSE {
		gl.GetProgramInfoLog(id, int32(len(log)), nil, &log[0])
		gl.DeleteProgram(id)
		return 0, fmt.Errorf("the graphics driver refused a shader (%s%s): install a driver with OpenGL 3.3", &messages, gl.GoStr(&log[0]))
	}
	p := program(id)
	p.use()
	for name, unit := range map[string]int32{"gamma": gammaUnit, "backdrop": backdropUnit, "ink": inkUnit, "panel": panelUnit} {
		gl.Uniform1i(int32(p.uniform(name)), unit)
	}
	return p, nil
}

func (p program) use() { gl.UseProgram(uint32(p)) }

func (p program) uniform(name string) uniform {
	return uniform(gl.GetUniformLocation(uint32(p), gl.Str(name+"\x00")))
}

// uniform is a vec4 of the program in use.
type uniform int32

func (u uniform) set(x, y, z, w float64) {
	gl.Uniform4f(int32(u), float32(x), float32(y), float32(z), float32(w))
}

func (u uniform) setVector(v units.Vec3, w float64) { u.set(v[0], v[1], v[2], w) }

func (u uniform) setColor(c [4]float32) { gl.Uniform4f(int32(u), c[0], c[1], c[2], c[3]) }

// fill runs the program in use over a box. Boxes count pixels from the bottom left, as OpenGL does.
func fill(box image.Rectangle) {
	gl.Viewport(int32(box.Min.X), int32(box.Min.Y), int32(box.Dx()), int32(box.Dy()))
	gl.DrawArrays(gl.TRIANGLE_STRIP, 0, 4)
}

// texture is a two-dimensional texture. Zero is none.
type texture uint32

// newTexture leaves the texture bound to the unit.
func newTexture(unit uint32, size image.Point, internalFormat int32, format, kind uint32, pixels unsafe.Pointer) texture {
	var id uint32
	gl.GenTextures(1, &id)
	texture(id).bind(unit)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.TexImage2D(gl.TEXTURE_2D, 0, internalFormat, int32(size.X), int32(size.Y), 0, format, kind, pixels)
	return texture(id)
}

func (t texture) bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_2D, uint32(t))
}

func (t texture) delete() { gl.DeleteTextures(1, (*uint32)(&t)) }

// oddSize rounds a texture's size up to odd numbers. Mesa's software renderer compiles a shader afresh, which takes
// several frames, when a side of a texture happens to be a power of two.
func oddSize(size image.Point) image.Point { return image.Pt(max(size.X|1, 3), max(size.Y|1, 3)) }

func checkErrors() error {
	if code := gl.GetError(); code != gl.NO_ERROR {
		return fmt.Errorf("OpenGL reported error %#x while drawing: check the graphics driver and its free memory", code)
	}
	return nil
}
