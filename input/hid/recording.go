package hid

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"handeye/input"
	"handeye/input/recording"
	"handeye/units"
)

// Recording is the recording.Format of hid-recorder's files. Of several devices in a file, the first touchscreen is used.
type Recording struct {
	devices [maxRecorded]recorded
	current uint8
	chosen  uint8
	decoder Decoder
}

const maxRecorded = 16

type recorded struct {
	name            string
	vendor, product uint16
	descriptor      []byte
}

// Header implements recording.Format.
func (r *Recording) Header(letter byte, text []byte) (err error) {
	device := &r.devices[r.current]
	switch letter {
	case 'D':
		number, err := strconv.ParseUint(string(text), 10, 8)
		if err != nil || number >= maxRecorded {
			return fmt.Errorf("a device's number must be from 0 to %d", maxRecorded-1)
		}
		r.current = uint8(number)
	case 'N':
		device.name = string(text)
	case 'I':
		var bus int
		_, _ = fmt.Sscanf(string(text), "%x %x %x", &bus, &device.vendor, &device.product) // most panels need no IDs
	case 'R':
		device.descriptor, err = appendCounted(nil, text)
	}
	return err
}

// Entry implements recording.Format. It stores the device's number, then the report.
func (r *Recording) Entry(into, text []byte) ([]byte, error) {
	return appendCounted(append(into, r.current), text)
}

// appendCounted reads a decimal count and that many bytes in hexadecimal.
func appendCounted(into, text []byte) ([]byte, error) {
	word, text := recording.Word(text)
	count, err := strconv.Atoi(string(word))
	start := len(into)
	for word, text = recording.Word(text); len(word) > 0 && err == nil; word, text = recording.Word(text) {
		into, err = hex.AppendDecode(into, word)
	}
	if err != nil || len(into)-start != count {
		return nil, errors.New("expected a count and then that many bytes in hexadecimal")
	}
	return into, nil
}

// Start implements recording.Format.
func (r *Recording) Start() (input.Info, error) {
	var refusal error
	for number, device := range r.devices {
		if device.descriptor == nil {
			continue
		}
		decoder, err := NewDecoder(device.vendor, device.product, device.descriptor)
		if err == nil {
			r.chosen, r.decoder = uint8(number), decoder
			return describe(device.name, device.vendor, device.product, decoder), nil
		}
		refusal = cmp.Or(refusal, err)
	}
	return input.Info{}, cmp.Or(refusal, errors.New("it has no R: line with a report descriptor (a file from evemu-record is read with evemu:)"))
}

// Play implements recording.Format. Gaps are not taken for silence, since a recorder can stall.
func (r *Recording) Play(entry []byte, at units.Time, emit func(input.Event)) {
	if report, ours := bytes.CutPrefix(entry, []byte{r.chosen}); ours {
		r.decoder.Decode(report, at, emit)
	}
}
