//go:build cgo

package render

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"handeye/display"
	"handeye/units"
)

func TestDotsHaveTheirSizeAndPlaceAtAnyResolution(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 1600, 1200)
	random := rand.New(rand.NewPCG(1, 2))
	// 100%, 125% and 200%, then pixels that are not square.
	for _, size := range []image.Point{{800, 600}, {1000, 750}, {1600, 1200}, {1280, 600}} {
		c.width, c.height = size.X, size.Y
		pixel := screen.HeightCM / float64(size.Y)
		for range 5 {
			dot := display.Item{Shape: display.Disc, Size: screen.Size(0.5), Color: display.White}
			dot.At = screen.At(units.Degrees(15*random.Float64()), units.Degrees(360*random.Float64()))
			got := c.draw(sceneOf(dot)).measure()
			near(t, fmt.Sprint(size, " diameter"), 2*math.Sqrt(got.area/math.Pi), dot.Size, 0.03*pixel)
			near(t, fmt.Sprint(size, " offset"), got.centre.Sub(dot.At).Length(), 0, 0.04*pixel)
			near(t, fmt.Sprint(size, " width"), got.width, dot.Size+pixel, 1.1*pixel)
			near(t, fmt.Sprint(size, " height"), got.height, dot.Size+pixel, 1.1*pixel)
		}
	}
}

func TestShapesGiveTheLightOfTheirArea(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 640, 400)
	for _, test := range []struct {
		shape                         display.Shape
		size, stroke, area, tolerance float64
	}{
		{display.Ring, 4, 0.2, math.Pi * (4 - 1.8*1.8), 0.01},
		{display.Ring, 4, 3, math.Pi * 4, 0.01},
		{display.Cross, 3, 0.11, 2*3*0.11 - 0.11*0.11, 0.01},
		{display.Rectangle, 5, 0.02, 0.1, 0.01},
		{display.Disc, 0.03, 0, math.Pi * 0.015 * 0.015, 0.2}, // half a pixel
	} {
		item := display.Item{Shape: test.shape, At: units.Point{X: -3.21, Y: 4.56}, Size: test.size, Stroke: test.stroke, Color: display.White}
		got := c.draw(sceneOf(item)).measure()
		near(t, string(test.shape)+" area", got.area/test.area, 1, test.tolerance)
		near(t, string(test.shape)+" offset", got.centre.Sub(item.At).Length(), 0, 0.03)
	}
}

func TestLightPassesThroughTheGamma(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 80, 60)
	readings := display.Gamma{Levels: []float64{0, 64, 128, 192, 255}}
	for _, level := range readings.Levels {
		readings.Luminances = append(readings.Luminances, 0.4+120*math.Pow(level/255, 2.6))
	}
	for _, test := range []struct {
		gamma         display.Gamma
		quarter, half float64
	}{
		{display.Gamma{}, 137, 187.5},
		{display.Gamma{Exponent: 1}, 63.75, 127.5},
		{display.Gamma{Exponent: 2}, 127.5, 180.3},
		{readings, 149.6, 195.3},
	} {
		c.use(display.Look{Screen: screen, Gamma: test.gamma})
		square := func(x float64, color display.Color) display.Item {
			return display.Item{Shape: display.Rectangle, At: units.Point{X: x}, Size: 5, Stroke: 5, Color: color}
		}
		scene := sceneOf(square(-10, display.Grey), square(10, display.White), square(10, display.Color{0, 0, 0, 0.5}))
		scene.Background = display.Color{0.25, 0.25, 0.25}
		p := c.draw(scene)
		near(t, "the background", float64(p.RGBAAt(1, 1).G), test.quarter, 0.6)
		near(t, "grey", float64(p.RGBAAt(20, 30).G), test.half, 0.6)
		near(t, "white seen through half-opaque black", float64(p.RGBAAt(60, 30).G), test.half, 0.6)
	}
}

func TestPatchFollowsTheScene(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 400, 300)
	if got := c.draw(&display.Scene{Patch: true}).measure(); got.area != 0 {
		t.Errorf("a rig with no patch lit %v", got)
	}
	for corner, centre := range map[display.Corner]units.Point{
		display.TopLeft: {X: -19, Y: 14}, display.TopRight: {X: 19, Y: 14},
		display.BottomLeft: {X: -19, Y: -14}, display.BottomRight: {X: 19, Y: -14},
	} {
		c.use(display.Look{Screen: screen, Patch: display.Patch{Corner: corner}})
		lit := c.draw(&display.Scene{Patch: true}).measure()
		near(t, "the lit patch's area", lit.area, 4, 1e-6)
		near(t, "its offset", lit.centre.Sub(centre).Length(), 0, 1e-6)
		near(t, "white around a dark patch", c.draw(&display.Scene{Background: display.White}).measure().area, 1196, 1e-3)
	}
}

func TestTextIsUprightAndKeepsItsShapeOnOblongPixels(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 1200, 600)
	letter := display.Item{Shape: display.Text, At: units.Point{X: 5, Y: -4}, Size: 6, Color: display.White, Text: "F"}
	oblong := c.draw(sceneOf(letter)).measure()
	c.width = 800
	square := c.draw(sceneOf(letter)).measure()
	near(t, "the capital's height in ems", square.height/letter.Size, 0.72, 0.03)
	near(t, "width", oblong.width, square.width, 0.1)
	near(t, "area", oblong.area/square.area, 1, 0.02)
	if offset := square.centre.Sub(letter.At); offset.X >= 0 || offset.Y <= 0 || offset.Length() > 1 {
		t.Errorf("the ink of an F is centred %v from its place, want a little up and to the left", offset)
	}
}

func TestLongTextStaysOnTheScreen(t *testing.T) {
	font, _ := os.ReadFile("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf") // the built-in font does as well
	c := open(t, display.Look{Screen: screen, Font: font}, 1024, 768)
	text := strings.Repeat("Touch the second dot, schnell und präzise. ", 30) + "\n\nاضغط على مفتاح Space للبدء 123 مرة.\nשלום, עולם!"
	got := c.draw(sceneOf(display.Item{Shape: display.Text, Size: 2, Color: display.White, Text: text})).measure()
	near(t, "width", got.width, 0.85*screen.WidthCM, 0.1*screen.WidthCM)
	near(t, "height", got.height, 0.8*screen.HeightCM, 0.15*screen.HeightCM)
}

func TestTextCacheIsBoundedAndFramesDoNotAllocate(t *testing.T) {
	c := open(t, display.Look{Screen: screen, Patch: display.Patch{Corner: display.TopLeft}}, 200, 150)
	scene := sceneOf(
		display.Item{Shape: display.Disc, Size: 3, Color: display.Red},
		display.Item{Shape: display.Text, Size: 2, Color: display.White},
	)
	draw := func() {
		if err := c.renderer.Draw(scene, c.width, c.height); err != nil {
			t.Fatal(err)
		}
	}
	for score := range maxTexts + 20 {
		scene.Items[1].Text = fmt.Sprint(score)
		draw()
	}
	if held := len(c.renderer.items.texts.texts); held != maxTexts {
		t.Errorf("the cache holds %d texts", held)
	}
	if count := testing.AllocsPerRun(20, draw); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
}

func TestImpossibleItemsAreRefused(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 80, 60)
	for _, item := range []display.Item{
		{Shape: display.Sphere, Size: 1}, {Shape: display.Disc, Size: -1}, {Shape: display.Text, Size: math.Inf(1), Text: "x"},
		{Shape: display.Disc, At: units.Point{X: math.NaN()}},
	} {
		if c.renderer.Draw(sceneOf(item), c.width, c.height) == nil {
			t.Errorf("%+v was accepted", item)
		}
	}
}
