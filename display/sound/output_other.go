//go:build !linux

package sound

import (
	"bytes"
	"fmt"
	"time"

	"github.com/ebitengine/oto/v3"
)

type output struct{ context *oto.Context }

func openOutput() (*output, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sampleRate, ChannelCount: 1, Format: oto.FormatSignedInt16LE})
	if err == nil {
		<-ready
		err = context.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("the default audio output does not open (%w): plug one in, or choose one in the system's settings", err)
	}
	return &output{context}, nil
}

// play holds on to the player until it has finished: one that is collected falls silent.
func (o *output) play(clip []byte) {
	player := o.context.NewPlayer(bytes.NewReader(clip))
	player.Play()
	for end := time.Now().Add(time.Second + time.Duration(len(clip)/2)*time.Second/sampleRate); player.IsPlaying() && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (o *output) close() { _ = o.context.Suspend() } // nothing is left to play
