package display

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"

	"handeye/units"
)

// LongestClip is the most that one sound may last.
const LongestClip = 30 * time.Second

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

var errDamagedClip = errors.New("it is damaged: save it again")

// ClipLength reads the header of a WAV file.
func ClipLength(file []byte) (time.Duration, error) {
	stream, format, err := openWave(file)
	if err != nil {
		return 0, err
	}
	return format.SampleRate.D(stream.Len()), nil
}

// ReadClip decodes a WAV file.
func ReadClip(file []byte) (clip Clip, err error) {
	defer refuseOnPanic(&err)
	stream, format, err := openWave(file)
	if err != nil {
		return nil, err
	}
	mono, pairs := make([]float32, 0, min(stream.Len(), len(file))), make([][2]float64, 4096)
	for count, more := stream.Stream(pairs); more && count > 0; count, more = stream.Stream(pairs) {
		for _, pair := range pairs[:count] {
			mono = append(mono, float32(pair[0]+pair[1])/2)
		}
	}
	if len(mono) == 0 {
		return nil, errors.New("it holds no sound: save it again")
	}
	return resample(mono, int(format.SampleRate)), nil
}

// resample reads a polynomial through the nearest samples. So does beep.Resample, but it works out the weights afresh
// for each sample, though they recur, and takes 13 s over the sounds that a study may have.
func resample(samples []float32, rate int) Clip {
	const taps, before = 8, 3
	padded := slices.Concat(make([]float32, before), samples, make([]float32, taps))
	clip := make(Clip, (len(samples)*SampleRate+rate-1)/rate)
	var cycle [][taps]float32
	for i := 0; i < len(clip) && (i == 0 || i*rate%SampleRate != 0); i++ {
		var weights [taps]float32
		for tap := range taps {
			weights[tap] = 1
			for other := range taps {
				if other != tap {
					weights[tap] *= (float32(i*rate%SampleRate)/SampleRate + float32(before-other)) / float32(tap-other)
				}
			}
		}
		cycle = append(cycle, weights)
	}
	for start := 0; start < len(clip); start += len(cycle) {
		for i := range min(len(cycle), len(clip)-start) {
			w, x := &cycle[i], (*[taps]float32)(padded[int64(start+i)*int64(rate)/SampleRate:])
			level := int32(math.MaxInt16 * (w[0]*x[0] + w[1]*x[1] + w[2]*x[2] + w[3]*x[3] + (w[4]*x[4] + w[5]*x[5] + w[6]*x[6] + w[7]*x[7])))
			clip[start+i] = int16(min(max(level, -math.MaxInt16), math.MaxInt16))
		}
	}
	return clip
}

func openWave(file []byte) (stream beep.StreamSeeker, format beep.Format, err error) {
	defer refuseOnPanic(&err)
	if overstatesAChunk(file) {
		return nil, format, errDamagedClip
	}
	stream, format, err = wav.Decode(bytes.NewReader(file))
	if err != nil || format.SampleRate < 4000 || format.SampleRate > 384_000 {
		return nil, format, errors.New("it is not a plain WAV file: save it as WAV with 16-bit PCM samples")
	}
	if length := format.SampleRate.D(stream.Len()); length > LongestClip {
		return nil, format, fmt.Errorf("it lasts %.0f s: cut it to at most %.0f", length.Seconds(), LongestClip.Seconds())
	}
	return stream, format, nil
}

// overstatesAChunk looks at those before the samples, for which the decoder sets aside whatever they claim.
func overstatesAChunk(file []byte) bool {
	const riffHeader, chunkHeader = 12, 8
	if !bytes.HasPrefix(file, []byte("RIFF")) {
		return false
	}
	for at := riffHeader; at+chunkHeader <= len(file) && string(file[at:at+4]) != "data"; {
		size := int(binary.LittleEndian.Uint32(file[at+4:]))
		if at += chunkHeader + size + size%2; at > len(file) {
			return true
		}
	}
	return false
}

// refuseOnPanic is deferred around the decoder, which trusts the sizes in a header.
func refuseOnPanic(err *error) {
	if recover() != nil {
		*err = errDamagedClip
	}
}
