// Package recording plays the text files of hid-recorder and evemu-record as devices.
package recording

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"handeye/input"
	"handeye/units"
)

const (
	// maxBytes and maxLines hold hours of ten-finger touching.
	maxBytes, maxLines = 1 << 30, 1 << 25
	// maxLine is longer than the largest HID report, in hexadecimal.
	maxLine = 1 << 16
)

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

	format Format
	reels  []reel
	length int
}

// reel holds reelLength entries. One long slice would need twice its size to grow.
type reel struct {
	entries []entry
	data    []byte
}

const reelLength = 4096

type entry struct {
	at         units.Time
	start, end int32
}

// Load reads a whole file, so that a mistake in it is found before any of it is played.
func Load(path string, format Format) (*Tape, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a pipe that nobody writes to would never open
	if err != nil {
		return nil, fmt.Errorf("%w: name a file from hid-recorder or evemu-record", err)
	}
	defer func() { _ = file.Close() }()
	if stat, err := file.Stat(); err == nil && stat.Size() > maxBytes {
		return nil, tooLarge(path)
	} else if err == nil && stat.Mode()&os.ModeDevice != 0 {
		return nil, fmt.Errorf("%s is a device, not a recording: read it with the evdev or hid driver", path)
	}
	return Parse(path, transform.NewReader(file, unicode.BOMOverride(transform.Nop)), format)
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is over %d GiB or %d lines: cut the recording shorter", name, maxBytes>>30, maxLines)
}

// Parse is Load for any source of text.
func Parse(name string, text io.Reader, format Format) (*Tape, error) {
	t, lines := &Tape{format: format}, bufio.NewScanner(text)
	lines.Buffer(make([]byte, maxLine), maxLine)
	lines.Split(cutLine)
	var shift time.Duration
	for number, size := 1, 0; lines.Scan(); number++ {
		line := lines.Bytes()
		if size += len(line); size > maxBytes || number > maxLines {
			return nil, tooLarge(name)
		}
		isTorn := line[len(line)-1] != '\n' && line[len(line)-1] != '\r' // the recorder was stopped in mid-line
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
			return nil, fmt.Errorf("%s:%d: %w, in %.60q: %s", name, number, err, line, whichDriver)
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s has a line of over %d KiB, so it is no recording: %s", name, maxLine>>10, whichDriver)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %s", err, whichDriver)
	}
	if t.Info, err = format.Start(); err != nil {
		return nil, fmt.Errorf("%s cannot be played, as %w", name, err)
	}
	t.Info.Stamps, t.Info.OwnClock, t.Info.Simulated = "a recording's", true, true
	return t, nil
}

const whichDriver = "hid-recording: reads files from hid-recorder, and evemu: those from evemu-record"

// cutLine is a bufio.SplitFunc for lines that end in LF, CR or both. It keeps the end.
func cutLine(data []byte, atEOF bool) (length int, line []byte, err error) {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		length = end + 2
	case end >= 0 && (end+1 < len(data) || data[end] == '\n'):
		length = end + 1
	case atEOF && len(data) > 0:
		length = len(data)
	default:
		return 0, nil, nil
	}
	return length, data[:length], nil
}

// add keeps time running forwards: recordings that were joined together each start from zero.
func (t *Tape) add(text []byte, shift *time.Duration) error {
	word, text := Word(text)
	at, err := parseSeconds(word)
	if err != nil {
		return err
	}
	if t.length == len(t.reels)*reelLength {
		t.reels = append(t.reels, reel{entries: make([]entry, 0, reelLength)})
	}
	r := &t.reels[len(t.reels)-1]
	data, err := t.format.Entry(r.data, text)
	if err != nil {
		return err
	}
	if t.length > 0 {
		*shift = max(*shift, t.time(t.length-1).Sub(at))
	}
	if at = at.Add(*shift); at > latest {
		return errors.New("the time is too late to be real")
	}
	r.entries, r.data = append(r.entries, entry{at, int32(len(r.data)), int32(len(data))}), data
	t.length++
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
func (t *Tape) Len() int { return t.length }

func (t *Tape) time(index int) units.Time {
	return t.reels[index/reelLength].entries[index%reelLength].at
}

// Play decodes one entry, with its recorded time moved by shift.
func (t *Tape) Play(index int, shift time.Duration, emit func(input.Event)) {
	r := &t.reels[index/reelLength]
	e := r.entries[index%reelLength]
	t.format.Play(r.data[e.start:e.end], e.at.Add(shift), emit)
}
