//go:build cgo

package render

import (
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/display"
	"handeye/internal/xvfb"
	"handeye/units"
)

var screen = units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 40}

// stage is a renderer in a real window, whose pixels can be read back.
type stage struct {
	t             testing.TB
	renderer      *Renderer
	width, height int
}

// open takes the largest size that the test will draw at.
func open(t testing.TB, look display.Look, width, height int) *stage {
	t.Helper()
	t.Setenv("DISPLAY", xvfb.Start(t, width, height))
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	if err := glfw.Init(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(glfw.Terminate)
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	window, err := glfw.CreateWindow(width, height, "test", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	window.MakeContextCurrent()
	c := &stage{t: t, width: width, height: height}
	c.use(look)
	return c
}

func (c *stage) use(look display.Look) {
	c.t.Helper()
	renderer, err := New(look)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(renderer.Close)
	c.renderer = renderer
}

func (c *stage) draw(scene *display.Scene) picture {
	c.t.Helper()
	if err := c.renderer.Draw(scene, c.width, c.height); err != nil {
		c.t.Fatal(err)
	}
	return c.read()
}

// read returns the framebuffer with its top row first. With HANDEYE_PICTURES set to a folder, it saves it there too.
func (c *stage) read() picture {
	p := picture{image.NewRGBA(image.Rect(0, 0, c.width, c.height))}
	for y := range c.height {
		gl.ReadPixels(0, int32(c.height-1-y), int32(c.width), 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(p.Pix[y*p.Stride:]))
	}
	if folder := os.Getenv("HANDEYE_PICTURES"); folder != "" {
		file, err := os.Create(filepath.Join(folder, c.t.Name()+".png"))
		if err != nil || png.Encode(file, p.RGBA) != nil || file.Close() != nil {
			c.t.Fatalf("cannot save a picture in %s", folder)
		}
	}
	return p
}

func sceneOf(items ...display.Item) *display.Scene { return &display.Scene{Items: items} }

type picture struct{ *image.RGBA }

// fromSRGB is written out, so that tests do not lean on the code that they check.
func fromSRGB(level uint8) float64 {
	if level <= 10 {
		return float64(level) / 255 / 12.92
	}
	return math.Pow((float64(level)/255+0.055)/1.055, 2.4)
}

// spot is what a photometer would make of a picture. Lengths are centimetres on the screen.
type spot struct {
	area          float64
	centre        units.Point
	width, height float64
}

// measure sums the light of the green channel.
func (p picture) measure() spot {
	var s spot
	var lit image.Rectangle
	pixelWidth, pixelHeight := screen.WidthCM/float64(p.Rect.Dx()), screen.HeightCM/float64(p.Rect.Dy())
	for y := range p.Rect.Dy() {
		for x := range p.Rect.Dx() {
			level := p.RGBAAt(x, y).G
			if level == 0 {
				continue
			}
			light := fromSRGB(level) * pixelWidth * pixelHeight
			s.area += light
			s.centre.X += light * ((float64(x)+0.5)*pixelWidth - screen.WidthCM/2)
			s.centre.Y += light * (screen.HeightCM/2 - (float64(y)+0.5)*pixelHeight)
			lit = lit.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	s.centre.X, s.centre.Y = s.centre.X/s.area, s.centre.Y/s.area
	s.width, s.height = float64(lit.Dx())*pixelWidth, float64(lit.Dy())*pixelHeight
	return s
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g within %.2g", what, got, want, tolerance)
	}
}
