package sound

import (
	"fmt"

	"github.com/ebitengine/purego"
)

// output is ALSA's default device, which a desktop routes to PipeWire or PulseAudio. The library is loaded at run
// time, so that neither building nor starting the program needs it.
type output struct {
	pcm                     uintptr
	prepare, drain, release func(pcm uintptr) int32
	write                   func(pcm uintptr, samples []byte, frames uint) int
}

func openOutput() (*output, error) {
	const (
		playback, signed16LE, interleaved = 0, 2, 3
		nonBlocking                       = 1
		latencyMicroseconds               = 30_000
	)
	library, err := purego.Dlopen("libasound.so.2", purego.RTLD_NOW)
	if err != nil {
		return nil, fmt.Errorf("%w: install ALSA's library (libasound2)", err)
	}
	var (
		out         output
		open        func(pcm *uintptr, name string, stream, mode int32) int32
		setBlocking func(pcm uintptr, mode int32) int32
		configure   func(pcm uintptr, format, access int32, channels, rate uint32, resample int32, latency uint32) int32
		explain     func(code int32) string
		setReporter func(handler uintptr) int32
	)
	for name, function := range map[string]any{
		"snd_pcm_open": &open, "snd_pcm_nonblock": &setBlocking, "snd_pcm_set_params": &configure, "snd_strerror": &explain,
		"snd_lib_error_set_handler": &setReporter,
		"snd_pcm_prepare":           &out.prepare, "snd_pcm_writei": &out.write, "snd_pcm_drain": &out.drain, "snd_pcm_close": &out.release,
	} {
		purego.RegisterLibFunc(function, library, name)
	}
	// With no sound card, ALSA would print a dozen lines of its own.
	setReporter(purego.NewCallback(func() {}))
	// A blocking open would wait for ever on a device that another program holds.
	if code := open(&out.pcm, "default", playback, nonBlocking); code < 0 {
		return nil, fmt.Errorf("the default audio output does not open (%s): plug one in, or choose one in the system's settings", explain(code))
	}
	if code := min(setBlocking(out.pcm, 0), configure(out.pcm, signed16LE, interleaved, 1, sampleRate, 1, latencyMicroseconds)); code < 0 {
		out.close()
		return nil, fmt.Errorf("the default audio output refuses 48 kHz mono (%s): choose another in the system's settings", explain(code))
	}
	return &out, nil
}

// play lets a failure pass: the clip is lost, and the next one prepares the device afresh.
func (o *output) play(clip []byte) {
	o.prepare(o.pcm)
	o.write(o.pcm, clip, uint(len(clip)/2))
	o.drain(o.pcm)
}

func (o *output) close() { o.release(o.pcm) }
