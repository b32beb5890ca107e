//go:build cgo

package render

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"handeye/display"
	"handeye/units"
)

// placeOf returns where a pixel's centre is on the screen.
func (p picture) placeOf(x, y int) units.Point {
	return screen.FromFraction((float64(x)+0.5)/float64(p.Rect.Dx()), (float64(y)+0.5)/float64(p.Rect.Dy()))
}

func (p picture) at(x, y float64) color.RGBA {
	across, down := screen.Fraction(units.Point{X: x, Y: y})
	return p.RGBAAt(int(across*float64(p.Rect.Dx())), int(down*float64(p.Rect.Dy())))
}

func TestALineTurnsClockwiseAndKeepsItsArea(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 800, 600)
	for _, c.width = range []int{800, 640} {
		item := display.Item{Shape: display.Rectangle, At: units.Point{X: 3, Y: -2}, Size: 0.2, Stroke: 10, Turn: 30, Color: display.White}
		p := c.draw(sceneOf(item))
		got := p.measure()
		near(t, "area", got.area, 2, 0.02)
		near(t, "offset", got.centre.Sub(item.At).Length(), 0, 0.01)
		near(t, "width", got.width, 5.17, 0.13)
		near(t, "height", got.height, 8.76, 0.13)
		if p.at(3+2, -2+3.46).G != 255 || p.at(3-2, -2+3.46).G != 0 {
			t.Error("the top of a line turned by 30° is not to the right")
		}
	}
}

// fit returns the contrast that best explains the picture as the item's pattern, the mean change of light within
// the window, and the largest error, all as shares of the background's light. Chance is the standard error that
// dithering gives the first.
func (p picture) fit(item display.Item, light func(uint8) float64) (contrast, pedestal, worst, chance float64) {
	background := light(p.RGBAAt(0, 0).G)
	sin, cos := math.Sincos(float64(item.Turn) * math.Pi / 180)
	var products, squares, sum, count float64
	for y := range p.Rect.Dy() {
		for x := range p.Rect.Dx() {
			d, change := p.placeOf(x, y).Sub(item.At), light(p.RGBAAt(x, y).G)/background-1
			pattern := math.Cos(2*math.Pi*(d.X*cos-d.Y*sin)/item.Wave.Period + float64(item.Wave.Phase)*math.Pi/180)
			if item.Wave.Sigma > 0 {
				pattern *= math.Exp(-(d.X*d.X + d.Y*d.Y) / (2 * item.Wave.Sigma * item.Wave.Sigma))
			}
			switch edge := d.Length() - item.Size/2; {
			case edge > 0.1:
				worst = max(worst, math.Abs(change))
			case edge < -0.1:
				products, squares, count = products+pattern*change, squares+pattern*pattern, count+1
				sum, worst = sum+change-item.Wave.Contrast*pattern, max(worst, math.Abs(change-item.Wave.Contrast*pattern))
			}
		}
	}
	return products / squares, sum / count, worst, 0.005 / math.Sqrt(squares)
}

func TestGratingsHaveTheirContrastEvenBelowOneLevel(t *testing.T) {
	c := open(t, display.Look{Screen: screen}, 640, 480)
	for _, gamma := range []float64{0, 1, 2.4} {
		c.use(display.Look{Screen: screen, Gamma: display.Gamma{Exponent: gamma}})
		light := func(level uint8) float64 { return math.Pow(float64(level)/255, gamma) }
		if gamma == 0 {
			light = fromSRGB
		}
		for _, sigma := range []float64{0, 3} {
			for _, contrast := range []float64{0.9, 0.02, 0.002, 0} { // one level is a contrast of about 0.01
				item := display.Item{
					Shape: display.Grating, At: units.Point{X: -4.1, Y: 2.3}, Size: 21, Turn: 30, Color: display.Grey,
					Wave: display.Wave{Period: 1.7, Phase: 70, Contrast: contrast, Sigma: sigma},
				}
				scene := sceneOf(item)
				scene.Background = display.Grey
				got, pedestal, worst, chance := c.draw(scene).fit(item, light)
				what := fmt.Sprintf("gamma %v, sigma %v, contrast %v", gamma, sigma, contrast)
				near(t, what, got, contrast, 0.001*contrast+3*chance)
				near(t, what+": pedestal", pedestal, 0, 0.0001)
				near(t, what+": worst pixel", worst, 0, min(0.02, 100*contrast))
			}
		}
	}
}

func TestImagesKeepTheirPixelsPlaceAndTransparency(t *testing.T) {
	quarters := image.NewNRGBA(image.Rect(0, 0, 64, 32))
	colors := []color.NRGBA{{255, 0, 0, 255}, {10, 137, 200, 255}, {255, 255, 255, 128}, {0, 0, 0, 0}}
	for y := range 32 {
		for x := range 64 {
			quarters.Set(x, y, colors[x/32+y/16*2])
		}
	}
	checks := image.NewGray(image.Rect(0, 0, 200, 200))
	for i := range checks.Pix {
		checks.Pix[i] = uint8(255 * ((i + i/200) % 2))
	}
	c := open(t, display.Look{Screen: screen, Images: map[string]image.Image{"quarters": quarters, "checks": checks}}, 400, 300)

	item := display.Item{Shape: display.Image, Text: "quarters", At: units.Point{X: 5, Y: 5}, Size: 16, Stroke: 8, Color: display.White}
	p := c.draw(sceneOf(item))
	for i, want := range []color.RGBA{{255, 0, 0, 255}, {10, 137, 200, 255}, {188, 188, 188, 255}, {0, 0, 0, 255}} {
		got := p.at(1+8*float64(i%2), 7-4*float64(i/2))
		for channel, pair := range [][2]uint8{{got.R, want.R}, {got.G, want.G}, {got.B, want.B}} {
			near(t, fmt.Sprint("quarter ", i, " channel ", channel), float64(pair[0]), float64(pair[1]), 1)
		}
	}
	item.Turn = 90
	if got := c.draw(sceneOf(item)).at(7, 9); got.R != 255 || got.G != 0 {
		t.Errorf("turned clockwise, the top right is %v, and not the red that was top left", got)
	}

	item = display.Item{Shape: display.Image, Text: "checks", At: units.Point{X: -6, Y: 2}, Size: 5, Stroke: 5, Color: display.White}
	got := c.draw(sceneOf(item)).measure()
	near(t, "the light of a shrunken checkerboard", got.area, 12.5, 0.2)
	near(t, "its width", got.width, 5, 0.11)
	near(t, "its offset", got.centre.Sub(item.At).Length(), 0, 0.01)

	scene := sceneOf(item, display.Item{Shape: display.Grating, Size: 5, Color: display.Grey, Wave: display.Wave{Period: 1, Contrast: 1}})
	if count := testing.AllocsPerRun(20, func() { _ = c.renderer.Draw(scene, c.width, c.height) }); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
	if item.Text = "absent"; c.renderer.Draw(sceneOf(item), c.width, c.height) == nil {
		t.Error("an image that was never loaded was accepted")
	}
}
