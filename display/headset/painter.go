//go:build cgo

package headset

import (
	"image"
	"math"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/display/headset/openxr"
	"handeye/display/render"
	"handeye/display/window"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	// mirrorInterval leaves most of the graphics card's time to the headset.
	mirrorInterval = time.Second / 30
	// maxStrayErrors bounds the clearing of OpenGL's errors: a lost context reports them for ever.
	maxStrayErrors = 8
)

// painter draws the eyes and the mirror.
type painter struct {
	mirror      *window.Window
	renderer    *render.Renderer
	framebuffer uint32
	mirroredAt  units.Time
	// anchor is where items stand when their scene does not say. It is unset while there are none.
	anchor units.Pose
}

func newPainter(mirror *window.Window, look display.Look) (*painter, error) {
	// The runtime takes sRGB, and corrects it for its own panels.
	renderer, err := render.New(display.Look{Screen: look.Screen, Font: look.Font})
	if err != nil {
		return nil, err
	}
	p := &painter{mirror: mirror, renderer: renderer}
	gl.GenFramebuffers(1, &p.framebuffer)
	return p, nil
}

// paint ends the session's frame. With no session, or none that wants a picture, only the mirror shows the scene.
func (p *painter) paint(scene *display.Scene, session *openxr.Session) (drawn bool, err error) {
	now := clock.Now()
	mirrored := now.Sub(p.mirroredAt) >= mirrorInterval
	if session != nil {
		drawn, err = p.paintEyes(scene, session, mirrored)
		session.EndFrame(drawn)
	}
	if !mirrored || err != nil {
		return drawn, err
	}
	p.mirroredAt = now
	p.reclaimContext()
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	if !drawn {
		width, height := p.mirror.Size()
		err = p.renderer.Draw(scene, width, height)
	}
	p.mirror.Handle.SwapBuffers()
	return drawn, err
}

func (p *painter) paintEyes(scene *display.Scene, session *openxr.Session, mirrored bool) (drawn bool, err error) {
	eyes, wanted := session.Eyes()
	if !wanted {
		return false, nil
	}
	head := session.Head().Pose
	head.Position = eyes[0].Pose.Position.Add(eyes[1].Pose.Position).Mul(0.5) // which holds while its own is lost
	panel := p.placePanel(scene, head)
	for i, eye := range eyes {
		texture := session.Acquire(i)
		if texture == 0 {
			return false, nil
		}
		p.reclaimContext()
		gl.BindFramebuffer(gl.FRAMEBUFFER, p.framebuffer)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
		view := render.View{Eye: eye.Pose, Head: head, Left: eye.Left, Right: eye.Right, Down: eye.Down, Up: eye.Up, Size: session.EyeSize(i)}
		err = p.renderer.DrawEye(scene, &view, panel)
		if err == nil && mirrored && i == 0 {
			err = p.renderer.Mirror(p.framebuffer, &view, scene.World.Gaze, image.Pt(p.mirror.Size()))
		}
		session.Release(i)
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// reclaimContext undoes what SteamVR is reported to do: leave its own context current, and errors in ours.
func (p *painter) reclaimContext() {
	p.mirror.Handle.MakeContextCurrent()
	for range maxStrayErrors {
		if gl.GetError() == gl.NO_ERROR {
			return
		}
	}
}

// placePanel stands a panel that has no pose ahead of the participant, and leaves it there: text that follows the
// head is hard to read.
func (p *painter) placePanel(scene *display.Scene, head units.Pose) units.Pose {
	var unset units.Pose
	if scene.World.Panel != unset || len(scene.Items) == 0 {
		p.anchor = unset
		return scene.World.Panel
	}
	if p.anchor == unset {
		back := head.Orientation.Rotate(units.Vec3{0, 0, 1})
		upright := units.Pose{Position: head.Position, Orientation: mgl64.QuatRotate(math.Atan2(back[0], back[2]), units.Vec3{0, 1, 0})}
		p.anchor = upright.Compose(units.PoseAt(units.Vec3{0, 0, -display.PanelDistance}))
	}
	return p.anchor
}

func (p *painter) close() {
	p.reclaimContext()
	gl.DeleteFramebuffers(1, &p.framebuffer)
	p.renderer.Close()
	p.mirror.Close()
}
