// Package sketch draws storyboards: small pictures of scenes, made with no screen and no graphics driver. They are
// for an experimenter to look over, and are never shown to a participant.
package sketch

import (
	"image"
	"image/color"
	"math"

	"handeye/display"
	"handeye/display/typeset"
	"handeye/units"
)

const (
	panelWidth    = 480
	panelsAcross  = 3
	margin        = 12
	captionHeight = 44
	captionEm     = 14
	// samples is how many points across and down a pixel are averaged.
	samples = 3
)

// Panel is one scene of a storyboard.
type Panel struct {
	Scene   display.Scene
	Caption string
}

// Storyboard lays the panels out in rows, each as the whole screen in sRGB.
func Storyboard(panels []Panel, look display.Look) (image.Image, error) {
	setter, err := typeset.New(look.Font)
	if err != nil {
		return nil, err
	}
	s := sketcher{look: look, setter: setter, perCM: panelWidth / max(look.Screen.WidthCM, look.Screen.HeightCM/2)}
	size := image.Pt(max(int(math.Round(s.perCM*look.Screen.WidthCM)), 1), max(int(s.perCM*look.Screen.HeightCM), 1))
	cell := size.Add(image.Pt(margin, captionHeight))
	across, down := min(len(panels), panelsAcross), (len(panels)+panelsAcross-1)/panelsAcross
	s.page = image.Rect(0, 0, across*cell.X+margin, down*cell.Y+margin)
	s.light = make([]display.Color, s.page.Dx()*s.page.Dy())
	s.fill(s.page, display.White)
	for i := range panels {
		box := image.Rectangle{Max: size}.Add(image.Pt(margin+i%panelsAcross*cell.X, margin+i/panelsAcross*cell.Y))
		s.draw(&panels[i].Scene, box)
		request := typeset.Request{Text: panels[i].Caption, EmWidth: captionEm, EmHeight: captionEm, Width: size.X, Height: captionHeight}
		s.letter(request, image.Pt(box.Min.X+size.X/2, box.Max.Y+captionHeight/2), s.page, display.Color{0, 0, 0, 1})
	}
	picture := image.NewRGBA(s.page)
	for i, light := range s.light {
		if i > 0 && light == s.light[i-1] { // most of a page is flat, and a power is slow
			copy(picture.Pix[4*i:], picture.Pix[4*i-4:4*i])
			continue
		}
		for channel := range 3 {
			picture.Pix[4*i+channel] = uint8(math.Round(255 * s.sRGB.Level(float64(light[channel]))))
		}
		picture.Pix[4*i+3] = 255
	}
	return picture, nil
}

type sketcher struct {
	look   display.Look
	setter *typeset.Setter
	sRGB   display.Curve
	perCM  float64
	page   image.Rectangle
	light  []display.Color
}

func (s *sketcher) fill(box image.Rectangle, light display.Color) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			s.light[y*s.page.Dx()+x] = light
		}
	}
}

// paint lays ink, given for any point in pixels, over a box.
func (s *sketcher) paint(box image.Rectangle, ink func(x, y float64) display.Color) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			under := &s.light[y*s.page.Dx()+x]
			var change display.Color
			for i := range samples * samples {
				over := ink(float64(x)+(float64(i%samples)+0.5)/samples, float64(y)+(float64(i/samples)+0.5)/samples)
				for channel := range 3 {
					change[channel] += over[3] * (over[channel] - under[channel])
				}
			}
			for channel := range 3 {
				under[channel] += change[channel] / (samples * samples)
			}
		}
	}
}

func (s *sketcher) letter(request typeset.Request, centre image.Point, within image.Rectangle, ink display.Color) {
	mask := s.setter.Set(request)
	s.paint(mask.Rect.Add(centre).Intersect(within), func(x, y float64) display.Color {
		return display.Color{ink[0], ink[1], ink[2], ink[3] * float32(mask.AlphaAt(int(x)-centre.X, int(y)-centre.Y).A) / 255}
	})
}

func (s *sketcher) draw(scene *display.Scene, box image.Rectangle) {
	background := scene.Background
	if scene.World.Room != (display.Room{}) {
		background = display.Color{0.2, 0.2, 0.2}
	}
	s.fill(box.Inset(-1), display.Color{})
	s.fill(box, background)
	for _, item := range append(s.flatten(&scene.World), scene.Items...) {
		x, y := float64(box.Min.X+box.Max.X)/2+s.perCM*item.At.X, float64(box.Min.Y+box.Max.Y)/2-s.perCM*item.At.Y
		centre := image.Pt(int(x), int(y))
		if item.Shape == display.Text {
			em := s.perCM * item.Size
			s.letter(typeset.Request{
				Text: item.Text, EmWidth: em, EmHeight: em,
				Width: typeset.Room(x-float64(box.Min.X), float64(box.Dx())), Height: typeset.Room(y-float64(box.Min.Y), float64(box.Dy())),
			}, centre, box, item.Color)
			continue
		}
		sin, cos := math.Sincos(item.Turn.Radians())
		reach := int(min(s.perCM*math.Hypot(item.Size, item.Stroke)/2, 1e6)) + 2
		s.paint(image.Rectangle{Min: centre, Max: centre}.Inset(-reach).Intersect(box), func(px, py float64) display.Color {
			right, up := (px-x)/s.perCM, (y-py)/s.perCM
			return s.inkAt(&item, right*cos-up*sin, right*sin+up*cos)
		})
	}
}

// inkAt takes a point in the item's own frame.
func (s *sketcher) inkAt(item *display.Item, x, y float64) (ink display.Color) {
	radius := math.Hypot(x, y)
	inBox := func(width, height float64) bool { return 2*math.Abs(x) < width && 2*math.Abs(y) < height }
	switch inDisc := 2*radius < item.Size; {
	case item.Shape == display.Disc && inDisc, item.Shape == display.Ring && inDisc && 2*(radius+item.Stroke) > item.Size,
		item.Shape == display.Rectangle && inBox(item.Size, item.Stroke),
		item.Shape == display.Cross && (inBox(item.Size, item.Stroke) || inBox(item.Stroke, item.Size)):
		return item.Color
	case item.Shape == display.Grating && inDisc:
		w := item.Wave
		swing := w.Contrast * math.Cos(2*math.Pi*x/w.Period+w.Phase.Radians())
		if w.Sigma > 0 {
			swing *= math.Exp(-radius * radius / (2 * w.Sigma * w.Sigma))
		}
		gain := float32(1 + swing)
		return display.Color{gain * item.Color[0], gain * item.Color[1], gain * item.Color[2], item.Color[3]}
	case item.Shape == display.Image && inBox(item.Size, item.Stroke) && s.look.Images[item.Text] != nil:
		picture := s.look.Images[item.Text]
		b := picture.Bounds()
		c, _ := color.NRGBAModel.Convert(picture.At(b.Min.X+int(float64(b.Dx())*(0.5+x/item.Size)), b.Min.Y+int(float64(b.Dy())*(0.5-y/item.Stroke)))).(color.NRGBA)
		for channel, level := range []uint8{c.R, c.G, c.B} {
			ink[channel] = item.Color[channel] * float32(s.sRGB.Light(float64(level)/255))
		}
		ink[3] = item.Color[3] * float32(c.A) / 255
	}
	return ink
}

// flatten stands a disc in for each solid that is in front of the eye.
func (s *sketcher) flatten(world *display.World) (items []display.Item) {
	const least = 1.5 // pixels, so that a far ball can be found
	focal := s.look.Screen.HeightCM / 2 / math.Tan(world.ViewAngle().Radians()/2)
	toEye := units.Pose{Position: world.Eye.Position, Orientation: world.Eye.Orientation.Normalize()}.Inverse()
	for _, solid := range world.Solids {
		place := solid.Pose.Position
		if !solid.HeadFixed {
			place = toEye.Apply(place)
		}
		if scale := focal / -place[2]; place[2] < -solid.Radius {
			items = append(items, display.Item{
				Shape: display.Disc, At: units.Point{X: scale * place[0], Y: scale * place[1]}, Size: 2 * max(scale*solid.Radius, least/s.perCM), Color: solid.Color,
			})
		}
	}
	return items
}
