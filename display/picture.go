package display

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // a format that OpenPicture takes
	_ "image/png"  // another
	"sync"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// Media is what a protocol shows and plays besides shapes. All of it is loaded before a session starts.
type Media struct {
	// Images are sRGB pictures, by the name that an Image item gives.
	Images map[string]image.Image
	Clips  map[Sound]Clip
}

// MaxImageSide is the most pixels that a picture may have across or down.
const MaxImageSide = 8192

var errDamagedPicture = errors.New("the picture is damaged: save it again")

// Picture is an image that stays a file until its pixels are asked for, so that a study's many take little memory.
type Picture struct {
	file   []byte
	bounds image.Rectangle
	// turn takes a place among the stored pixels to its place in the picture.
	turn   f64.Aff3
	format string
	pixels func() (image.Image, error)
}

// OpenPicture reads the header of a PNG or JPEG file. With upright, the picture is turned as its EXIF orientation
// says, as other programs show a photograph.
func OpenPicture(file []byte, upright bool) (*Picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG or JPEG picture: save it as one")
	case max(config.Width, config.Height) > MaxImageSide:
		return nil, fmt.Errorf("it has %d x %d pixels: shrink it to at most %d a side", config.Width, config.Height, MaxImageSide)
	case err != nil || min(config.Width, config.Height) < 1:
		return nil, errDamagedPicture
	}
	p := &Picture{file: file, format: format, bounds: image.Rect(0, 0, config.Width, config.Height)}
	p.pixels = sync.OnceValues(p.Decode)
	if upright {
		w, h := float64(config.Width), float64(config.Height)
		p.turn = map[uint16]f64.Aff3{
			2: {-1, 0, w, 0, 1, 0}, 3: {-1, 0, w, 0, -1, h}, 4: {1, 0, 0, 0, -1, h},
			5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, h, 1, 0, 0}, 7: {0, -1, h, -1, 0, w}, 8: {0, 1, 0, -1, 0, w},
		}[orientation(file, format)]
	}
	if p.turn[1] != 0 {
		p.bounds = image.Rect(0, 0, config.Height, config.Width)
	}
	return p, nil
}

// Tagged reports whether the file's EXIF orientation asks for it to be turned or mirrored.
func (p *Picture) Tagged() bool { return orientation(p.file, p.format) > 1 }

// orientation returns the EXIF tag of that name, or 0.
func orientation(file []byte, format string) (code uint16) {
	_, _ = imagemeta.Decode(imagemeta.Options{ // tags that cannot be read are no reason to refuse the pixels
		R: bytes.NewReader(file), Sources: imagemeta.EXIF, ImageFormat: map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG}[format],
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			code, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return code
}

// Decode returns the pixels, and keeps none of them.
func (p *Picture) Decode() (image.Image, error) {
	stored, _, err := image.Decode(bytes.NewReader(p.file))
	if err != nil {
		return nil, errDamagedPicture
	}
	if p.turn == (f64.Aff3{}) {
		return stored, nil
	}
	turned := image.NewRGBA(p.bounds)
	draw.NearestNeighbor.Transform(turned, p.turn, stored, stored.Bounds(), draw.Src, nil)
	return turned, nil
}

// Bounds implements image.Image.
func (p *Picture) Bounds() image.Rectangle { return p.bounds }

// ColorModel implements image.Image.
func (p *Picture) ColorModel() color.Model { return color.NRGBAModel }

// At implements image.Image. It keeps the pixels from then on. A damaged picture is clear.
func (p *Picture) At(x, y int) color.Color {
	pixels, err := p.pixels()
	if err != nil {
		return color.NRGBA{}
	}
	return color.NRGBAModel.Convert(pixels.At(x, y))
}

// ReadImage decodes the pixels of a PNG or JPEG file as they are stored.
func ReadImage(file []byte) (image.Image, error) {
	p, err := OpenPicture(file, false)
	if err != nil {
		return nil, err
	}
	return p.Decode()
}
