//go:build cgo

package render

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
)

// roomSight is all that the picture of an empty room depends on.
type roomSight struct {
	room       display.Room
	background display.Color
	view       View
}

// stillRoom keeps the picture of a room that is seen from a fixed place. Without a graphics card, copying it is
// several times faster than tracing it.
type stillRoom struct {
	canvas
	copier       program
	latest, kept roomSight
}

func (s *stillRoom) paint(world *worldPainter, scene *display.Scene, view *View) {
	sight := roomSight{scene.World.Room, scene.Background, *view}
	if sight != s.latest {
		s.latest = sight
		world.paintRoom(scene, view)
		return
	}
	if sight != s.kept {
		if size := oddSize(view.Size); size != s.size {
			s.allocate(backdropUnit, size, gl.RGBA8)
		}
		s.enter()
		world.paintRoom(scene, view)
		s.leave()
		s.kept = sight
	}
	s.copier.use()
	s.picture.bind(backdropUnit)
	fill(image.Rectangle{Max: view.Size})
}

func (s *stillRoom) close() {
	s.canvas.close()
	gl.DeleteProgram(uint32(s.copier))
}
