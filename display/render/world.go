//go:build cgo

package render

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/units"
)

const (
	shadowDarkness = 0.7
	// penumbra is how far a shadow spreads for each metre that it falls.
	penumbra = 0.006
	// shadowReach is how far the shader's soft edge reaches, in radii.
	shadowReach = 1.3
)

// packedSolid is the shader's Solid.
type packedSolid struct{ centre, axis, color, shadow [4]float32 }

// tracer is one variant of the world's shader.
type tracer struct {
	program
	rayAtOrigin, rayAcross, rayUp, roomMin, roomMax, eye, background uniform
	solids, counts, panelCentre, panelAcross, panelUp                uniform
}

func newTracer(defines ...string) (tracer, error) {
	p, err := newProgram(roomShader+worldShader, append(defines, fmt.Sprint("MAX_SOLIDS ", display.MaxSolids))...)
	if err != nil {
		return tracer{}, err
	}
	u := p.uniform
	return tracer{
		p, u("rayAtOrigin"), u("rayAcross"), u("rayUp"), u("roomMin"), u("roomMax"), u("eye"), u("background"),
		u("solids"), u("counts"), u("panelCentre"), u("panelAcross"), u("panelUp"),
	}, nil
}

func (t *tracer) aim(scene *display.Scene, view *View) {
	t.use()
	eye, room := view.Eye, scene.World.Room
	across := eye.Orientation.Rotate(units.Vec3{(view.Right - view.Left) / float64(view.Size.X), 0, 0})
	up := eye.Orientation.Rotate(units.Vec3{0, (view.Up - view.Down) / float64(view.Size.Y), 0})
	t.rayAtOrigin.setVector(eye.Orientation.Rotate(units.Vec3{view.Left, view.Down, -1}), 0)
	t.rayAcross.setVector(across, 0)
	t.rayUp.setVector(up, 0)
	t.roomMin.setVector(room.Min.Sub(eye.Position), room.Max.Sub(room.Min).Len())
	t.roomMax.setVector(room.Max.Sub(eye.Position), 0)
	t.eye.setVector(eye.Position, 0)
	t.background.setColor(scene.Background)
}

// worldPainter traces rays: a cheap shader draws the empty room, and a full one goes over the boxes in which
// something else can be seen. Spheres are thus exactly round, and keep their light when smaller than a pixel.
type worldPainter struct {
	empty, furnished tracer
	sorted           [display.MaxSolids]display.Solid
	packed           [display.MaxSolids]packedSolid
	boxes            []image.Rectangle
}

func newWorldPainter() (*worldPainter, error) {
	empty, err := newTracer()
	if err != nil {
		return nil, err
	}
	furnished, err := newTracer("SOLIDS")
	if err != nil {
		gl.DeleteProgram(uint32(empty.program))
		return nil, err
	}
	p := &worldPainter{empty: empty, furnished: furnished, boxes: make([]image.Rectangle, 0, 2*display.MaxSolids+1)}
	return p, nil
}

func (p *worldPainter) paintRoom(scene *display.Scene, view *View) {
	p.empty.aim(scene, view)
	fill(image.Rectangle{Max: view.Size})
}

// paintSolids draws the solids, their shadows and the panel over the room.
func (p *worldPainter) paintSolids(scene *display.Scene, view *View, board *panel) error {
	solids, inRoom, err := p.arrange(scene.World.Solids, view)
	if err != nil {
		return err
	}
	t := &p.furnished
	t.aim(scene, view)
	p.boxes = p.boxes[:0]
	for i := range solids {
		p.pack(&p.packed[i], &solids[i], scene.World.Room, view)
	}
	gl.Uniform4fv(int32(t.solids), int32(4*len(solids)), &p.packed[0].centre[0])
	t.counts.set(float64(inRoom), float64(len(solids)), 0, 0)
	p.add(board.place(t, view))
	for _, box := range p.boxes {
		fill(box)
	}
	return nil
}

// arrange puts solids in the room's frame and the shader's order, and counts those that are not head-fixed.
func (p *worldPainter) arrange(solids []display.Solid, view *View) (sorted []display.Solid, inRoom int, err error) {
	if len(solids) > display.MaxSolids {
		return nil, 0, fmt.Errorf("the scene has %d solids: keep to %d", len(solids), display.MaxSolids)
	}
	sorted = p.sorted[:copy(p.sorted[:], solids)]
	for i := range sorted {
		s := &sorted[i]
		if s.Shape != display.Sphere && s.Shape != display.Cylinder {
			return nil, 0, fmt.Errorf("%q is not a solid shape: use sphere or cylinder", s.Shape)
		}
		if s.Pose = normalised(s.Pose); s.HeadFixed {
			s.Pose = view.Head.Compose(s.Pose)
		} else {
			inRoom++
		}
	}
	distance := func(s *display.Solid) float64 {
		if s.HeadFixed {
			return -1
		}
		return s.Pose.Position.Sub(view.Eye.Position).LenSqr()
	}
	slices.SortStableFunc(sorted, func(a, b display.Solid) int { return cmp.Compare(distance(&b), distance(&a)) })
	return sorted, inRoom, nil
}

func (p *worldPainter) pack(packed *packedSolid, s *display.Solid, room display.Room, view *View) {
	axis, depth, halfThickness := s.Pose.Orientation.Rotate(units.Vec3{0, 0, 1}), s.Radius, -1.0
	if s.Shape == display.Cylinder {
		depth, halfThickness = s.Thickness/2, s.Thickness/2
	}
	*packed = packedSolid{centre: vec4(s.Pose.Position.Sub(view.Eye.Position), s.Radius), axis: vec4(axis, halfThickness), color: s.Color}
	p.add(view.bound(s.Pose.Position, halfEdges(s.Pose.Orientation, s.Radius, s.Radius, depth)))

	height := s.Pose.Position[1] - room.Min[1]
	if s.HeadFixed || room == (display.Room{}) || height <= depth/2+s.Thickness {
		return // the last is something that lies flat on the floor
	}
	// The shadow is that of the ellipsoid with the solid's extent, straight below it: the clearest cue to depth.
	spread := penumbra * height
	round, flatten := s.Radius*s.Radius+spread*spread, depth*depth-s.Radius*s.Radius
	outline := units.Vec3{round + flatten*axis[0]*axis[0], flatten * axis[0] * axis[2], round + flatten*axis[2]*axis[2]}
	packed.shadow = vec4(outline, shadowDarkness*float64(s.Color[3]))
	below := s.Pose.Position.Sub(units.Vec3{0, height, 0})
	p.add(view.bound(below, halfEdges(mgl64.QuatIdent(), shadowReach*math.Sqrt(outline[0]), 0, shadowReach*math.Sqrt(outline[2]))))
}

// add notes a box to be drawn. Every box draws everything, so one that lies within another is not needed.
func (p *worldPainter) add(box image.Rectangle) {
	if box.Empty() || slices.ContainsFunc(p.boxes, box.In) {
		return
	}
	p.boxes = append(slices.DeleteFunc(p.boxes, func(other image.Rectangle) bool { return other.In(box) }), box)
}

func (p *worldPainter) close() {
	gl.DeleteProgram(uint32(p.empty.program))
	gl.DeleteProgram(uint32(p.furnished.program))
}

func vec4(v units.Vec3, w float64) [4]float32 {
	return [4]float32{float32(v[0]), float32(v[1]), float32(v[2]), float32(w)}
}
