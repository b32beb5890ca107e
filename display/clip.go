package display

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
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
	const quality = 4
	defer refuseOnPanic(&err)
	stream, format, err := openWave(file)
	if err != nil {
		return nil, err
	}
	source, samples := beep.Take(stream.Len(), stream), make([][2]float64, 4096)
	if format.SampleRate != SampleRate {
		source = beep.Resample(quality, format.SampleRate, SampleRate, source)
	}
	clip = make(Clip, 0, stream.Len()*SampleRate/int(format.SampleRate)+1)
	for count, more := source.Stream(samples); more && count > 0; count, more = source.Stream(samples) {
		for _, sample := range samples[:count] {
			clip = append(clip, int16(math.MaxInt16*min(max((sample[0]+sample[1])/2, -1), 1)))
		}
	}
	if len(clip) == 0 {
		return nil, errors.New("it holds no sound: save it again")
	}
	return clip, nil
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
