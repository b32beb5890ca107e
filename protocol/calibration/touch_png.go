package calibration

import (
	"bytes"
	"math"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font/gofont/goregular"

	"handeye/display"
)

const longerSidePx = 1200

// PNG returns the picture that a finished calibration ends on, with a heading, or nil if it got no errors to show.
func (t *TouchTask) PNG(heading string) ([]byte, error) {
	if !t.finished || len(t.probe.errors) == 0 {
		return nil, nil
	}
	scale := longerSidePx / max(t.screen.WidthCM, t.screen.HeightCM)
	canvas := gg.NewContext(int(math.Round(scale*t.screen.WidthCM)), int(math.Round(scale*t.screen.HeightCM)))
	canvas.SetRGB(0, 0, 0)
	canvas.Clear()
	title := caption(t.screen, 0.04, heading)
	if err := canvas.LoadFontFaceFromBytes(goregular.TTF, scale*title.Size); err != nil {
		return nil, err
	}
	for _, item := range append(t.picture().Items, title) {
		x, y := scale*(item.At.X+t.screen.WidthCM/2), scale*(t.screen.HeightCM/2-item.At.Y)
		radius := scale * item.Size / 2
		encode := func(channel int) float64 { return math.Pow(float64(item.Color[channel]), 1/2.2) }
		canvas.SetRGB(encode(0), encode(1), encode(2))
		canvas.SetLineWidth(scale * item.Stroke)
		switch item.Shape {
		case display.Disc:
			canvas.DrawCircle(x, y, radius)
			canvas.Fill()
		case display.Ring:
			canvas.DrawCircle(x, y, radius)
		case display.Cross:
			canvas.DrawLine(x-radius, y, x+radius, y)
			canvas.DrawLine(x, y-radius, x, y+radius)
		default:
			canvas.DrawStringWrapped(item.Text, x, y, 0.5, 0.5, 0.9*float64(canvas.Width()), 1.3, gg.AlignCenter)
		}
		canvas.Stroke()
	}
	var file bytes.Buffer
	err := canvas.EncodePNG(&file)
	return file.Bytes(), err
}
