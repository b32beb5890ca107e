package display

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"
)

// waveFile returns half a second of a 1 kHz sine at half of full scale, as 16-bit stereo.
func waveFile(rate uint32) []byte {
	var samples []int16
	for i := range rate / 2 {
		level := int16(16384 * math.Sin(2*math.Pi*1000*float64(i)/float64(rate)))
		samples = append(samples, level, level)
	}
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), uint32(36 + 2*len(samples)), []byte("WAVEfmt "), uint32(16), []uint16{1, 2}, []uint32{rate, 4 * rate}, []uint16{4, 16},
		[]byte("data"), uint32(2 * len(samples)), samples,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	return file
}

func TestSoundsKeepTheirPitchLengthAndLevel(t *testing.T) {
	clips := []Clip{Tone(1000, 500*time.Millisecond)}
	for _, rate := range []uint32{22050, 44100, 48000} {
		clip, err := ReadClip(waveFile(rate))
		if err != nil {
			t.Fatal(err)
		}
		clips = append(clips, clip)
	}
	for i, clip := range clips {
		cycles := 0
		for k := 1; k < len(clip); k++ {
			if clip[k-1] <= 0 && clip[k] > 0 {
				cycles++
			}
		}
		if peak := slices.Max(clip); cycles < 498 || cycles > 501 || len(clip) < 23990 || len(clip) > 24010 || peak < 16200 || peak > 16500 {
			t.Errorf("clip %d has %d cycles in %d samples, and a peak of %d", i, cycles, len(clip), peak)
		}
	}
}

func FuzzReadClip(f *testing.F) {
	f.Add(waveFile(8000)[:200])
	f.Add([]byte("RIFF\x00\x00\x00\x00WAVEjunk\xf0\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if clip, err := ReadClip(file); err == nil && len(clip) == 0 {
			t.Error("silence was accepted")
		}
	})
}
