// Package sound plays the built-in sounds, and a protocol's own, on the system's default audio output. They are feedback, not stimuli:
// their timing is neither controlled nor recorded.
package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"handeye/display"
)

const (
	sampleRate = display.SampleRate
	closeLimit = 5 * time.Second
)

// Speaker is a display.Speaker.
type Speaker struct {
	requests chan display.Sound
	done     chan struct{}
}

// Open starts the audio output. A session goes on in silence if it fails.
func Open(own map[display.Sound]display.Clip) (*Speaker, error) {
	out, err := openOutput()
	if err != nil {
		return nil, fmt.Errorf("no sound: %w", err)
	}
	clips := map[display.Sound][]byte{display.SoundCatch: knock(620, 0.018), display.SoundBounce: knock(170, 0.022)}
	for name, clip := range own {
		clips[name], _ = binary.Append(nil, binary.LittleEndian, []int16(clip)) // it fails only for other types
	}
	s := &Speaker{requests: make(chan display.Sound, 2), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		defer out.close()
		for sound := range s.requests {
			if clip, known := clips[sound]; known {
				out.play(clip)
			}
		}
	}()
	return s, nil
}

// Play drops a sound that would have to wait behind others, since it would be heard too late.
func (s *Speaker) Play(sound display.Sound) {
	select {
	case s.requests <- sound:
	default:
	}
}

// Close waits for what is playing, but not for an output that has hung. Play must not be called after it.
func (s *Speaker) Close() {
	close(s.requests)
	select {
	case <-s.done:
	case <-time.After(closeLimit):
	}
}

// knock returns the sound of a struck disc, as 16-bit mono samples: two of its modes, dying away over decay seconds.
func knock(pitch, decay float64) (clip []byte) {
	for i := range int(5 * decay * sampleRate) {
		t := float64(i) / sampleRate
		phase := 2 * math.Pi * pitch * t
		level := 0.45*math.Sin(phase)*math.Exp(-t/decay) + 0.2*math.Sin(2.3*phase)*math.Exp(-2*t/decay)
		clip = binary.LittleEndian.AppendUint16(clip, uint16(int16(level*math.MaxInt16)))
	}
	return clip
}
