package display

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"testing"
)

// photograph returns a JPEG of six grey squares, 123 over 456, with an EXIF orientation.
func photograph(orientation byte) []byte {
	picture := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(40 * (1 + i%24/8 + 3*(i/24/8)))
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, nil) // a buffer never fails
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00?\x00\x00\x00\x00\x00\x00")
	return slices.Insert(file.Bytes(), 2, bytes.Replace(exif, []byte("?"), []byte{orientation}, 1)...)
}

// squares reads the first and last pixel of each square, which must agree.
func squares(picture image.Image) (rows string) {
	at := func(x, y int) byte { return '0' + (color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y+5)/40 }
	for y := 0; y < picture.Bounds().Dy(); y += 8 {
		for x := 0; x < picture.Bounds().Dx(); x += 8 {
			if at(x, y) == at(x+7, y+7) {
				rows += string(at(x, y))
			}
		}
		rows += "/"
	}
	return rows
}

func TestAPhotographIsTurnedAsItsEXIFSays(t *testing.T) {
	for orientation, want := range []string{"123/456/", "123/456/", "321/654/", "654/321/", "456/123/", "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/", "123/456/"} {
		file := photograph(byte(orientation))
		picture, err := OpenPicture(file, true)
		if err != nil {
			t.Fatal(err)
		}
		if got := squares(picture); got != want {
			t.Errorf("orientation %d gives %s, want %s", orientation, got, want)
		}
		if stored, err := ReadImage(file); err != nil || squares(stored) != "123/456/" {
			t.Errorf("orientation %d changes the stored pixels: %v", orientation, err)
		}
	}
}

func FuzzOpenPicture(f *testing.F) {
	f.Add(photograph(6))
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08\x00\x00\x00\x00:~\x9bU\x00\x00\x00\neXIfMM\x00\x2a"))
	f.Fuzz(func(t *testing.T, file []byte) {
		picture, err := OpenPicture(file, true)
		if err != nil || picture.Bounds().Dx()*picture.Bounds().Dy() > 1<<20 {
			return
		}
		if pixels, err := picture.Decode(); err == nil && pixels.Bounds() != picture.Bounds() {
			t.Errorf("the header says %v, and the pixels %v", picture.Bounds(), pixels.Bounds())
		}
	})
}
