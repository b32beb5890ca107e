//go:build cgo

package render

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/units"
)

func ballAt(x, y, z float64) display.Solid {
	return display.Solid{Shape: display.Sphere, Pose: units.PoseAt(units.Vec3{x, y, z}), Radius: 0.045, Color: display.Red}
}

func paddleAt(x, y, z float64) display.Solid {
	return display.Solid{Shape: display.Cylinder, Pose: units.PoseAt(units.Vec3{x, y, z}), Radius: 0.15, Thickness: 0.03, Color: display.Color{1, 0.05, 0.05, 0.5}}
}

func roomWith(solids ...display.Solid) *display.Scene {
	return &display.Scene{World: display.World{
		Room: display.Room{Min: units.Vec3{-15, 0, -25}, Max: units.Vec3{15, 40, 5}},
		Eye:  units.PoseAt(units.Vec3{0, 1.5, 2.5}), FieldOfView: 60, Solids: solids,
	}}
}

func discArea(radius float64) float64 { return math.Pi * radius * radius }

// changed returns the box of the pixels that differ, within part of two pictures.
func changed(a, b picture, within image.Rectangle) (box image.Rectangle) {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestBallKeepsItsPlaceAndLightAtAnyDistance(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 1024, 600)
	focal := screen.HeightCM / 2 / math.Tan(math.Pi/6)
	for _, depth := range []float64{1, 5, 20, 21.3, 60} {
		ball := ballAt(0.071*depth, -0.043*depth, -depth)
		ball.HeadFixed, ball.Color = true, display.White
		eye := units.Pose{Position: units.Vec3{3, 1, 2}, Orientation: mgl64.QuatRotate(1, units.Vec3{0, 1, 0})}
		got := c.draw(&display.Scene{World: display.World{Eye: eye, Solids: []display.Solid{ball}}}).measure()
		near(t, "area", got.area/discArea(focal*ball.Radius/depth), 1, 0.02+0.002*depth)
		near(t, "offset in cm", got.centre.Sub(units.Point{X: 0.071 * focal, Y: -0.043 * focal}).Length(), 0, 0.008)
	}
}

func TestAnAbsentBallLeavesNoTrace(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 640, 480)
	paddle := paddleAt(0.5, 1.5, 0)
	before := c.draw(roomWith(paddle))
	seen := c.draw(roomWith(paddle, ballAt(-1, 2, -2)))
	blank := c.draw(roomWith(paddle))
	if !bytes.Equal(before.Pix, blank.Pix) {
		t.Errorf("the blank differs from the empty room in %v", changed(before, blank, blank.Rect))
	}
	focal := 240 / math.Tan(math.Pi/6)
	for name, test := range map[string]struct {
		half   image.Rectangle
		height float64
	}{"ball": {image.Rect(0, 0, 640, 240), 0.5}, "shadow": {image.Rect(0, 240, 640, 480), -1.5}} {
		box := changed(seen, blank, test.half)
		near(t, name+" x", float64(box.Min.X+box.Max.X)/2, 320-focal/4.5, 1)
		near(t, name+" y", float64(box.Min.Y+box.Max.Y)/2, 240-focal*test.height/4.5, 1)
	}
}

func TestAKeptRoomFollowsTheEye(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 320, 240)
	scene := catchingScene()
	for range 2 {
		scene.World.Eye.Position[0] += 0.3
		traced := c.draw(scene)
		for range 2 {
			if kept := c.draw(scene); !bytes.Equal(traced.Pix, kept.Pix) {
				t.Errorf("the kept room differs in %v", changed(traced, kept, kept.Rect))
			}
		}
	}
}

func TestPaddleIsRoundAndHalfTransparent(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 640, 480)
	centre := func(solids ...display.Solid) float64 {
		return fromSRGB(c.draw(&display.Scene{World: display.World{Solids: solids}}).RGBAAt(320, 240).G)
	}
	paddle, behind, before := paddleAt(0, 0, -1), ballAt(0, 0, -1.06), ballAt(0, 0, -0.94)
	paddle.Color, behind.Color, before.Color = display.Color{1, 0, 0, 0.5}, display.White, display.White
	near(t, "a ball behind the paddle", centre(behind, paddle)/centre(behind), 0.5, 0.01)
	near(t, "a ball before it", centre(before, paddle)/centre(before), 1, 0.01)

	paddle.HeadFixed, paddle.Color = true, display.White
	scale := screen.HeightCM / 2 / math.Tan(math.Pi/6)
	face := c.draw(&display.Scene{World: display.World{Solids: []display.Solid{paddle}}}).measure()
	near(t, "its face", face.area/discArea(scale*0.15/0.985), 1, 0.005)
	paddle.Pose.Orientation = mgl64.QuatRotate(math.Pi/2, units.Vec3{0, 1, 0})
	edge := c.draw(&display.Scene{World: display.World{Solids: []display.Solid{paddle}}}).measure()
	near(t, "its thickness", edge.width, scale*0.03/0.85, 0.13)
}

func TestLaterHeadFixedTargetsCoverEverything(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 200, 150)
	outer, inner := ballAt(0, 0, -3), ballAt(0, 0, -3)
	outer.HeadFixed, outer.Radius, outer.Color = true, 0.5, display.White
	inner.HeadFixed, inner.Radius, inner.Color = true, 0.1, display.Grey
	p := c.draw(roomWith(outer, inner, paddleAt(0, 1.5, 1.5)))
	near(t, "the centre", float64(p.RGBAAt(100, 75).G), 187.5, 0.6)
	near(t, "the surround", float64(p.RGBAAt(112, 75).G), 255, 0)
}

func catchingScene() *display.Scene {
	paddle, stand := paddleAt(0.3, 1.3, 0.5), paddleAt(-0.9, 0.002, -1)
	paddle.Pose.Orientation = mgl64.QuatRotate(0.7, units.Vec3{0.3, 1, 0}.Normalize())
	stand.Pose.Orientation, stand.Thickness, stand.Color = mgl64.QuatRotate(math.Pi/2, units.Vec3{1, 0, 0}), 0.004, display.Green
	return roomWith(ballAt(-7, 2, -20), ballAt(-1, 2.5, -3), ballAt(0.33, 1.32, 0.44), paddle, stand)
}

func eyeView(size image.Point) *View {
	eye := units.PoseAt(units.Vec3{0, 1.5, 2.5})
	return &View{Eye: eye, Head: eye, Left: -1, Right: 0.8, Down: -0.9, Up: 0.9, Size: size}
}

func TestPanelShowsItemsWhereTheyBelong(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 900, 900)
	view, pose := eyeView(image.Pt(900, 900)), units.PoseAt(units.Vec3{0, 1.5, 0.5})
	draw := func(scene *display.Scene) picture {
		if err := c.renderer.DrawEye(scene, view, pose); err != nil {
			t.Fatal(err)
		}
		return c.read()
	}
	// A quarter of the screen's width is half a metre, or 125 pixels from 2 m.
	p := draw(sceneOf(display.Item{Shape: display.Rectangle, At: units.Point{X: 10, Y: 10}, Size: 4, Stroke: 2, Color: display.Color{1, 1, 1, 0.5}}))
	box := changed(p, draw(sceneOf()), p.Rect)
	near(t, "x", float64(box.Min.X+box.Max.X)/2, 500+125, 1)
	near(t, "y", float64(box.Min.Y+box.Max.Y)/2, 450-125, 1)
	near(t, "width", float64(box.Dx()), 51, 2)
	near(t, "light", fromSRGB(p.RGBAAt(625, 325).G), 0.5, 0.01)

	scene := catchingScene()
	scene.Items = []display.Item{
		{Shape: display.Rectangle, Size: 36, Stroke: 12, Color: display.Color{0, 0, 0, 0.8}},
		{Shape: display.Text, Size: 1.4, Color: display.White, Text: "Hold the button to see the ball, and let go to throw it.\nCaught 12 of 18"},
	}
	draw(scene)
	if count := testing.AllocsPerRun(20, func() { _ = c.renderer.DrawEye(scene, view, pose) }); count != 0 {
		t.Errorf("an eye allocates %v times", count)
	}
}

func TestMirrorAloneShowsGaze(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 400, 300)
	view, eye := eyeView(image.Pt(600, 600)), &canvas{}
	eye.allocate(panelUnit, view.Size, gl.SRGB8_ALPHA8)
	mirror := func(gaze, marked units.Vec3) picture {
		scene := catchingScene()
		scene.World.Gaze = gaze
		eye.enter()
		if err := c.renderer.DrawEye(scene, view, units.Pose{}); err != nil {
			t.Fatal(err)
		}
		if err := c.renderer.Mirror(eye.framebuffer, view, marked, image.Pt(400, 300)); err != nil {
			t.Fatal(err)
		}
		return c.read()
	}
	gaze := units.Vec3{0.2, 0.3, -1}
	bare := mirror(units.Vec3{}, units.Vec3{})
	if !bytes.Equal(bare.Pix, mirror(gaze, units.Vec3{}).Pix) {
		t.Error("the participant sees the gaze")
	}
	ring := changed(bare, mirror(gaze, gaze), bare.Rect)
	near(t, "x", float64(ring.Min.X+ring.Max.X)/2, 250, 1)
	near(t, "y", float64(ring.Min.Y+ring.Max.Y)/2, 100, 1)
}

func TestWorldOnAScreenDoesNotAllocate(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 1024, 768)
	scene := catchingScene()
	scene.Items = []display.Item{{Shape: display.Text, At: units.Point{Y: 12}, Size: 1, Color: display.White, Text: "Caught 12 of 18"}}
	c.draw(scene)
	if count := testing.AllocsPerRun(20, func() { _ = c.renderer.Draw(scene, c.width, c.height) }); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
	if c.renderer.Draw(roomWith(make([]display.Solid, display.MaxSolids+1)...), c.width, c.height) == nil {
		t.Error("too many solids were accepted")
	}
}
