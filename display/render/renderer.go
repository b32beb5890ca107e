//go:build cgo

package render

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
	"handeye/units"
)

// gammaSteps is a multiple of 255, so that each 8-bit level has an entry of its own in the tables.
const gammaSteps = 255 * 16

// Renderer draws scenes. Make every call on one thread, with the context current that was current for New.
type Renderer struct {
	look     display.Look
	curve    display.Curve
	gamma    texture
	vertices uint32
	items    *itemPainter
	// world is nil until a scene needs it.
	world *worldPainter
	panel panel
	still stillRoom
}

// New prepares to draw in the current context. It draws once into the bound framebuffer, because drivers finish
// compiling a shader only when it is first used, and that must not be in a trial.
func New(look display.Look) (*Renderer, error) {
	if !(look.Screen.WidthCM > 0 && look.Screen.HeightCM > 0) {
		return nil, errors.New("the screen has no size: state its width and height in the rig file")
	}
	if err := gl.Init(); err != nil {
		return nil, fmt.Errorf("OpenGL lacks %w: install a graphics driver with OpenGL 3.3", err)
	}
	items, err := newItemPainter(look)
	if err != nil {
		return nil, err
	}
	r := &Renderer{look: look, curve: look.Gamma.Curve(), items: items}
	gl.GenVertexArrays(1, &r.vertices)
	var tables [2][gammaSteps + 1]float32
	for i := range gammaSteps + 1 {
		share := float64(i) / gammaSteps
		tables[0][i], tables[1][i] = float32(r.curve.Level(share*share)), float32(r.curve.Light(share))
	}
	r.gamma = newTexture(gammaUnit, image.Pt(gammaSteps+1, 2), gl.R32F, gl.RED, gl.FLOAT, gl.Ptr(&tables[0][0]))
	if err := r.warmUp(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Renderer) warmUp() error {
	black := display.Color{0, 0, 0, 1}
	items := []display.Item{{Shape: display.Disc}, {Shape: display.Text, Text: "o"}, {Shape: display.Grating, Wave: display.Wave{Period: 1}}}
	for name := range r.look.Images {
		items = append(items, display.Item{Shape: display.Image, Text: name})
	}
	for _, item := range items {
		item.Size, item.Stroke, item.Color = r.look.Screen.HeightCM/2, r.look.Screen.HeightCM/2, black
		if err := r.Draw(&display.Scene{Items: []display.Item{item, item}}, 32, 32); err != nil {
			return err
		}
	}
	gl.Finish()
	return nil
}

// Draw fills the bound framebuffer, whose pixels span the whole screen. It allocates only for text that it has not
// drawn lately.
func (r *Renderer) Draw(scene *display.Scene, widthPx, heightPx int) error {
	size := image.Pt(widthPx, heightPx)
	if widthPx <= 0 || heightPx <= 0 {
		return nil // a minimised window
	}
	r.begin()
	on := sheet{screen: r.look.Screen, size: size, background: scene.Background}
	if scene.World.IsZero() {
		r.clear(scene.Background)
	} else {
		if err := r.drawWorld(scene, size); err != nil {
			return err
		}
		on.variant = overlapping
	}
	if err := r.items.paint(scene.Items, on); err != nil {
		return err
	}
	r.drawPatch(scene.Patch, size)
	r.items.prepare(scene.Coming, on)
	return checkErrors()
}

func (r *Renderer) drawWorld(scene *display.Scene, size image.Point) error {
	view := flatView(&scene.World, r.look.Screen, size)
	if err := r.prepareWorld(&view); err != nil {
		return err
	}
	r.still.paint(r.world, scene, &view)
	r.panel.shown = false
	return r.world.paintSolids(scene, &view, &r.panel)
}

// prepareWorld compiles and uses both of the world's shaders for the first scene that has a world, so that the
// first ball does not wait for one, and sessions with no world wait for neither.
func (r *Renderer) prepareWorld(view *View) (err error) {
	if r.world != nil {
		return nil
	}
	if r.still.copier, err = newProgram(copyShader); err != nil {
		return err
	}
	if r.world, err = newWorldPainter(); err != nil {
		return err
	}
	r.panel.heightM = display.PanelWidth * r.look.Screen.HeightCM / r.look.Screen.WidthCM
	r.panel.resize(oddSize(image.Point{}))
	ball := display.Solid{Shape: display.Sphere, Pose: units.PoseAt(units.Vec3{0, 0, -1}), Radius: 0.01, HeadFixed: true}
	return r.world.paintSolids(&display.Scene{World: display.World{Solids: []display.Solid{ball}}}, view, &r.panel)
}

// begin sets all the state that drawing depends on: a headset's runtime shares the context, and may change it.
func (r *Renderer) begin() {
	for _, feature := range [...]uint32{gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.DITHER, gl.FRAMEBUFFER_SRGB, gl.SCISSOR_TEST} {
		gl.Disable(feature)
	}
	gl.BindVertexArray(r.vertices)
	r.gamma.bind(gammaUnit)
}

func (r *Renderer) clear(color display.Color) {
	level := func(channel int) float32 { return float32(nearestLevel(r.curve, color[channel])) }
	gl.ClearColor(level(0), level(1), level(2), 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func (r *Renderer) drawPatch(lit bool, size image.Point) {
	corner, side := r.look.Patch.Corner, r.look.Patch.Side()
	if corner == "" {
		return
	}
	width := int32(math.Ceil(side / r.look.Screen.WidthCM * float64(size.X)))
	height := int32(math.Ceil(side / r.look.Screen.HeightCM * float64(size.Y)))
	var left, bottom int32
	if corner == display.TopRight || corner == display.BottomRight {
		left = int32(size.X) - width
	}
	if corner == display.TopLeft || corner == display.TopRight {
		bottom = int32(size.Y) - height
	}
	var color display.Color
	if lit {
		color = display.White
	}
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(left, bottom, width, height)
	r.clear(color)
	gl.Disable(gl.SCISSOR_TEST)
}

// Close frees what the renderer holds in the context.
func (r *Renderer) Close() {
	if r.world != nil {
		r.world.close()
	}
	r.panel.close()
	r.still.close()
	r.items.close()
	r.gamma.delete()
	gl.DeleteVertexArrays(1, &r.vertices)
}
