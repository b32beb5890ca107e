// Package recording plays the text files of hid-recorder and evemu-record as devices.
package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"handeye/input"
	"handeye/units"
)

// MaxBytes is the largest file that is read: hours of ten-finger touching.
const MaxBytes = 1 << 30

// Format is one recorder's kind of file. Its lines begin with a capital and a colon; all others are remarks.
type Format interface {
	// Header takes the text of a line other than "E:".
	Header(letter byte, text []byte) error
	// Entry appends what Play will need of an "E:" line, given its text after the time.
	Entry(into, text []byte) ([]byte, error)
	// Start is called once all is read. Its error says why the device cannot be used.
	Start() (input.Info, error)
	// Play decodes one entry.
	Play(entry []byte, at units.Time, emit func(input.Event))
}

// Tape is a file that has been read and checked.
type Tape struct {
	Info input.Info

	format  Format
	entries []entry
	data    []byte
}

type entry struct {
	at         units.Time
	start, end int32
}

// Load reads a whole file, so that a mistake in it is found before any of it is played.
func Load(path string, format Format) (*Tape, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: name a file from hid-recorder or evemu-record", err)
	}
	defer func() { _ = file.Close() }()
	tooLarge := fmt.Errorf("%s is over %d GiB: cut the recording shorter", path, MaxBytes>>30)
	var text bytes.Buffer
	if stat, err := file.Stat(); err == nil && stat.Size() > MaxBytes {
		return nil, tooLarge
	} else if err == nil && stat.Mode()&os.ModeDevice != 0 {
		return nil, fmt.Errorf("%s is a device, not a recording: read it with the evdev or hid driver", path)
	} else if err == nil {
		text.Grow(int(stat.Size()) + bytes.MinRead)
	}
	if _, err := text.ReadFrom(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxBytes+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxBytes {
		return nil, tooLarge
	}
	return Parse(path, text.Bytes(), format)
}

// Parse is Load for text that is already in hand.
func Parse(name string, text []byte, format Format) (*Tape, error) {
	t := &Tape{format: format}
	var shift time.Duration
	number := 0
	for line := range bytes.Lines(text) {
		number++
		isTorn := line[len(line)-1] != '\n' // the recorder was stopped in mid-line
		if line = bytes.TrimSpace(line); len(line) < 2 || line[1] != ':' {
			continue
		}
		var err error
		if rest := bytes.TrimSpace(line[2:]); line[0] == 'E' {
			err = t.add(rest, &shift)
		} else {
			err = format.Header(line[0], rest)
		}
		if err != nil && !isTorn {
			return nil, fmt.Errorf("%s:%d: %w, in %.60q: hid-recording: reads files from hid-recorder, and evemu: those from evemu-record", name, number, err, line)
		}
	}
	var err error
	if t.Info, err = format.Start(); err != nil {
		return nil, fmt.Errorf("%s cannot be played, as %w", name, err)
	}
	t.Info.Stamps, t.Info.Simulated = "a recording's", true
	return t, nil
}

// add keeps time running forwards: recordings that were joined together each start from zero.
func (t *Tape) add(text []byte, shift *time.Duration) error {
	word, text := Word(text)
	at, err := parseSeconds(word)
	if err != nil {
		return err
	}
	data, err := t.format.Entry(t.data, text)
	if err != nil {
		return err
	}
	if count := len(t.entries); count > 0 {
		*shift = max(*shift, t.entries[count-1].at.Sub(at))
	}
	if at = at.Add(*shift); at > latest {
		return errors.New("the time is too late to be real")
	}
	t.entries, t.data = append(t.entries, entry{at, int32(len(t.data)), int32(len(data))}), data
	return nil
}

// latest is about 136 years, which leaves room to add two times.
const latest = units.Time(1<<32) * units.Time(time.Second)

// parseSeconds avoids floats, which cannot hold a date to the microsecond.
func parseSeconds(word []byte) (units.Time, error) {
	whole, fraction, _ := bytes.Cut(word, []byte("."))
	digits := [9]byte([]byte("000000000"))
	copy(digits[:], fraction)
	seconds, err := strconv.ParseUint(string(whole), 10, 32)
	nanoseconds, fractionErr := strconv.ParseUint(string(digits[:]), 10, 32)
	if err != nil || fractionErr != nil {
		return 0, errors.New("expected a time in seconds")
	}
	return units.Time(seconds*1e9 + nanoseconds), nil
}

// Word returns the first word of text and what follows it. A "#" ends the text.
func Word(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' && text[end] != '#' {
		end++
	}
	return text[start:end], text[end:]
}

// Len returns the number of entries.
func (t *Tape) Len() int { return len(t.entries) }

// Play decodes one entry, with its recorded time moved by shift.
func (t *Tape) Play(index int, shift time.Duration, emit func(input.Event)) {
	e := t.entries[index]
	t.format.Play(t.data[e.start:e.end], e.at.Add(shift), emit)
}
