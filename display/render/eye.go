//go:build cgo

package render

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/units"
)

// DrawEye fills the bound framebuffer with one eye's view of a scene, with the items on a panel at the given pose.
func (r *Renderer) DrawEye(scene *display.Scene, view *View, panelPose units.Pose) error {
	r.begin()
	if err := r.prepareWorld(view); err != nil {
		return err
	}
	if r.panel.shown = len(scene.Items) > 0; r.panel.shown {
		r.panel.pose = normalised(panelPose)
		if err := r.panel.update(scene.Items, r.items, view); err != nil {
			return err
		}
	}
	r.world.paintRoom(scene, view)
	if err := r.world.paintSolids(scene, view, &r.panel); err != nil {
		return err
	}
	return checkErrors()
}

// Mirror shows the experimenter an eye's picture, which DrawEye left in a framebuffer, on the window's own
// framebuffer. A ring marks the gaze, a direction in the head's frame, unless that is zero.
func (r *Renderer) Mirror(from uint32, view *View, gaze units.Vec3, window image.Point) error {
	r.begin()
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	r.clear(display.Color{})
	scale := min(float64(window.X)/float64(view.Size.X), float64(window.Y)/float64(view.Size.Y))
	size := image.Pt(int(scale*float64(view.Size.X)), int(scale*float64(view.Size.Y)))
	box := image.Rectangle{Max: size}.Add(window.Sub(size).Div(2))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BlitFramebuffer(0, 0, int32(view.Size.X), int32(view.Size.Y),
		int32(box.Min.X), int32(box.Min.Y), int32(box.Max.X), int32(box.Max.Y), gl.COLOR_BUFFER_BIT, gl.LINEAR)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)

	seen := view.Eye.Orientation.Conjugate().Rotate(view.Head.Orientation.Rotate(gaze))
	if !(seen[2] < 0) || box.Empty() {
		return checkErrors()
	}
	// On this sheet a centimetre is a pixel.
	at := view.pixel(seen[0]/-seen[2], seen[1]/-seen[2]).Sub(mgl64.Vec2{float64(view.Size.X), float64(view.Size.Y)}.Mul(0.5)).Mul(scale)
	ring := display.Item{Shape: display.Ring, At: units.Point{X: at[0], Y: at[1]}, Size: 24, Stroke: 3, Color: display.Green}
	pixels := units.Screen{WidthCM: float64(window.X), HeightCM: float64(window.Y)}
	if err := r.items.paint([]display.Item{ring}, sheet{screen: pixels, size: window, variant: overlapping}); err != nil {
		return err
	}
	return checkErrors()
}
