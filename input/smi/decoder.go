// Package smi reads gaze from SMI's iView X through its remote commands over UDP.
package smi

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/input/tracking"
)

const (
	// usualLayout is what the tracker is asked to send: which eyes, microseconds, and gaze in pixels.
	usualLayout = "%ET %TU %SX %SY"
	// redLayout has milliseconds and the eyes' places. It is the one in which a real tracker has been seen to send.
	redLayout = "%ET %TS %SX %SY %EX %EY %EZ"
	// largest is beyond any value, a date in microseconds included.
	largest = 9e15
)

// Decoder reads sample lines of one layout, which begins with %ET.
type Decoder struct {
	specifiers []string
	fields     [][]byte
}

// NewDecoder returns a decoder for the layout given to ET_FRM.
func NewDecoder(layout string) *Decoder { return &Decoder{specifiers: strings.Fields(layout)[1:]} }

// Decode acts on one datagram. A line of another layout, as may come just after ET_FRM, is garbled.
func (d *Decoder) Decode(datagram []byte, out *tracking.Batch) {
	// Noise that holds a line's end would leave a line cut short within its last number, which reads as another.
	if bytes.ContainsFunc(datagram, func(r rune) bool { return r > '~' || r < ' ' && !strings.ContainsRune("\t\r\n\x00", r) }) {
		out.Garbled++
		return
	}
	for line := range bytes.Lines(bytes.TrimRight(datagram, "\x00")) {
		d.fields = d.fields[:0]
		for field := range bytes.FieldsSeq(line) {
			d.fields = append(d.fields, field)
		}
		if len(d.fields) == 0 || string(d.fields[0]) != "ET_SPL" {
			continue
		}
		if sample, ok := d.sample(d.fields[1:]); ok {
			out.Add(sample)
		} else {
			out.Garbled++
		}
	}
}

func (d *Decoder) sample(fields [][]byte) (sample tracking.Sample, ok bool) {
	if len(fields) == 0 || len(fields[0]) != 1 || !strings.ContainsRune("lrb", rune(fields[0][0])) {
		return sample, false
	}
	eyes := 1
	if fields[0][0] == 'b' {
		eyes = 2
	}
	fields = fields[1:]
	var x, y [2]float64
	for _, specifier := range d.specifiers {
		var values [2]float64
		count := eyes
		if specifier == "%TU" || specifier == "%TS" {
			count = 1
		}
		if !parse(values[:count], fields) {
			return sample, false
		}
		fields = fields[count:]
		switch specifier {
		case "%TU":
			sample.Stamp = int64(values[0]) * 1e3
		case "%TS":
			sample.Stamp = int64(values[0]) * 1e6
		case "%SX":
			x = values
		case "%SY":
			y = values
		}
	}
	// An eye that is lost reads as zeros, and must not pull the mean of the two towards the corner.
	seen := 0.0
	for eye := range eyes {
		if x[eye] != 0 || y[eye] != 0 {
			sample.X, sample.Y, seen = sample.X+x[eye], sample.Y+y[eye], seen+1
		}
	}
	sample.X, sample.Y = sample.X/max(seen, 1), sample.Y/max(seen, 1)
	sample.Kind, sample.Body, sample.InPicture, sample.Invalid = input.GazeSample, input.Gaze, true, seen == 0
	return sample, len(fields) == 0
}

func parse(values []float64, fields [][]byte) bool {
	if len(fields) < len(values) {
		return false
	}
	for i := range values {
		var err error
		if values[i], err = strconv.ParseFloat(string(fields[i]), 64); err != nil || !(math.Abs(values[i]) < largest) {
			return false
		}
	}
	return true
}
