package display

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // a format that ReadImage takes
	_ "image/png"  // another
	"math"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"

	"handeye/units"
)

// Media is what a protocol shows and plays besides shapes. All of it is loaded before a session starts.
type Media struct {
	// Images are sRGB pictures, by the name that an Image item gives.
	Images map[string]image.Image
	Clips  map[Sound]Clip
}

// The limits of one image or sound.
const (
	MaxImageSide = 8192
	LongestClip  = 30 * time.Second
)

// ReadImage decodes a PNG or JPEG file.
func ReadImage(file []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG or JPEG picture: save it as one")
	case max(config.Width, config.Height) > MaxImageSide:
		return nil, fmt.Errorf("it has %d x %d pixels: shrink it to at most %d a side", config.Width, config.Height, MaxImageSide)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || picture.Bounds().Empty() {
		return nil, errors.New("the picture is damaged: save it again")
	}
	return picture, nil
}

// SampleRate is that of every Clip.
const SampleRate = 48000

// Clip is a sound, as mono samples.
type Clip []int16

// Tone returns a sine wave at half of full scale. It fades in and out over 5 ms, so that it does not click.
func Tone(pitch units.Hertz, length time.Duration) Clip {
	const fade = 0.005 * SampleRate
	clip := make(Clip, int(length.Seconds()*SampleRate))
	for i := range clip {
		ramp := math.Sin(math.Pi / 2 * min(float64(min(i, len(clip)-1-i))/fade, 1))
		clip[i] = int16(math.MaxInt16 / 2 * ramp * ramp * math.Sin(2*math.Pi*float64(pitch)*float64(i)/SampleRate))
	}
	return clip
}

// ReadClip decodes a WAV file.
func ReadClip(file []byte) (clip Clip, err error) {
	const quality = 4
	defer func() {
		if recover() != nil { // the decoder trusts the sizes in a header
			clip, err = nil, errors.New("it is damaged: save it again")
		}
	}()
	stream, format, err := wav.Decode(bytes.NewReader(file))
	if err != nil || format.SampleRate < 4000 || format.SampleRate > 384_000 {
		return nil, errors.New("it is not a plain WAV file: save it as WAV with 16-bit PCM samples")
	}
	if length := format.SampleRate.D(stream.Len()); length > LongestClip {
		return nil, fmt.Errorf("it lasts %.0f s: cut it to at most %.0f", length.Seconds(), LongestClip.Seconds())
	}
	resampled, samples := beep.Resample(quality, format.SampleRate, SampleRate, beep.Take(stream.Len(), stream)), make([][2]float64, 4096)
	for count, more := resampled.Stream(samples); more && count > 0; count, more = resampled.Stream(samples) {
		for _, sample := range samples[:count] {
			clip = append(clip, int16(math.MaxInt16*min(max((sample[0]+sample[1])/2, -1), 1)))
		}
	}
	if len(clip) == 0 {
		return nil, errors.New("it holds no sound: save it again")
	}
	return clip, nil
}
