package lsl

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

const (
	// MaxRecorded is the most channels that one stream may journal: each is an event of its own.
	MaxRecorded = 32
	maxChannels = 4096
	// liblsl holds bufferSeconds of whatever a stream says that it sends, so these bound its memory.
	maxRate   = 100e3
	maxValues = 4e6
	// longestText is the most bytes of one value. A sample with a longer one is garbled.
	longestText = 16 << 10
)

// Description is what a stream says of itself.
type Description struct {
	Name     string   `xml:"name"`
	Type     string   `xml:"type"`
	Host     string   `xml:"hostname"`
	Channels int      `xml:"channel_count"`
	Rate     float64  `xml:"nominal_srate"`
	Format   string   `xml:"channel_format"`
	Labels   []string `xml:"desc>channels>channel>label"`
}

func (d Description) isText() bool { return d.Format == "string" }

// describe reads a stream's XML description.
func describe(text string) (d Description, err error) {
	if err := xml.Unmarshal([]byte(text), &d); err != nil || d.Channels < 1 || d.Channels > maxChannels {
		return d, fmt.Errorf("the stream's description is unreadable, or has no channels or over %d: check the program that sends it", maxChannels)
	}
	if !(d.Rate >= 0 && d.Rate <= maxRate && d.Rate*float64(d.Channels) <= maxValues) {
		return d, fmt.Errorf("the stream %.100q has %d channels at %g Hz, which is too much to take in: record it with LabRecorder", d.Name, d.Channels, d.Rate)
	}
	return d, nil
}

// Decoder maps the channels of a stream's samples to roles.
type Decoder struct {
	Description
	roles         []role
	minConfidence float64
}

// role holds channel numbers from 0.
type role struct {
	name                                                         string
	position, orientation, direction, screen, confidence, values []int
	numbers                                                      []float64
	texts                                                        []string
}

// NewDecoder reads a stream's XML description, and finds in it the channels that the settings name.
func NewDecoder(description string, settings input.Tracker) (*Decoder, error) {
	described, err := describe(description)
	if err != nil {
		return nil, err
	}
	d := &Decoder{Description: described, minConfidence: settings.LeastConfidence()}
	streams := settings.Streams()
	if len(streams) == 0 {
		d.roles = []role{d.recordAll(role{name: d.Name})}
	}
	for _, name := range slices.Sorted(maps.Keys(streams)) {
		r, err := d.newRole(name, streams[name])
		if err != nil {
			return nil, fmt.Errorf("%s from stream %q: %w", name, d.Name, err)
		}
		d.roles = append(d.roles, r)
	}
	return d, nil
}

func (d *Decoder) newRole(name string, stream input.Stream) (r role, err error) {
	find := func(labels ...input.Label) (channels []int) {
		for _, label := range labels {
			channel, problem := d.channel(string(label))
			channels, err = append(channels, channel), cmp.Or(err, problem)
		}
		return channels
	}
	r = role{
		name: name, position: find(stream.Position...), orientation: find(stream.Orientation...),
		direction: find(stream.Direction...), screen: find(stream.Screen...), values: find(stream.Values...),
	}
	if stream.Confidence != "" {
		r.confidence = find(stream.Confidence)
	}
	measures := len(r.position) + len(r.orientation) + len(r.direction) + len(r.screen)
	if measures+len(r.values) == 0 {
		r = d.recordAll(r)
	}
	switch {
	case err != nil:
	case d.isText() && measures+len(r.confidence) > 0:
		err = errors.New("its channels hold text: record it under extra, with no channels or with values")
	case len(r.values) > MaxRecorded:
		err = fmt.Errorf("%d channels are too many to journal: choose up to %d with values, and record the rest with LabRecorder", len(r.values), MaxRecorded)
	}
	return r, err
}

func (d *Decoder) recordAll(r role) role {
	for channel := range d.Channels {
		r.values = append(r.values, channel)
	}
	return r
}

func (d *Decoder) channel(label string) (int, error) {
	labels := d.Labels[:min(len(d.Labels), d.Channels)]
	if number, err := strconv.Atoi(label); err == nil {
		if number >= 1 && number <= d.Channels {
			return number - 1, nil
		}
	} else if len(labels) == d.Channels {
		same := func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), label) }
		if i := slices.IndexFunc(labels, same); i >= 0 && slices.ContainsFunc(labels[i+1:], same) {
			return 0, fmt.Errorf("several channels are labelled %q: use a number from 1 to %d", label, d.Channels)
		} else if i >= 0 {
			return i, nil
		}
	}
	return 0, fmt.Errorf("it has no channel %q: use a number from 1 to %d, or one of its labels %.40q", label, d.Channels, labels[:min(len(labels), 64)])
}

// Decode adds a sample for each role, from one of the stream's. That has Channels numbers, or as many texts.
// The samples' Values and Texts hold until the next call.
func (d *Decoder) Decode(numbers []float64, texts []string, stamp int64, at units.Time, out *tracking.Batch) {
	if slices.ContainsFunc(texts, func(text string) bool { return len(text) > longestText }) {
		out.Garbled++
		return
	}
	for i := range d.roles {
		r := &d.roles[i]
		sample := tracking.Sample{Kind: input.GazeSample, Body: r.name, Stamp: stamp, Exchanged: at}
		var v [4]float64
		switch {
		case r.values != nil && d.isText():
			r.texts = pick(r.texts[:0], texts, r.values)
			sample.Kind, sample.Texts = input.ValueSample, r.texts
		case r.values != nil:
			r.numbers = pick(r.numbers[:0], numbers, r.values)
			sample.Kind, sample.Values = input.ValueSample, r.numbers
		case r.direction != nil:
			pick(sample.Vector[:0], numbers, r.direction)
		case r.screen != nil:
			pick(v[:0], numbers, r.screen)
			sample.X, sample.Y, sample.InPicture = v[0], v[1], true
		default:
			v[3] = 1
			pick(v[:0], numbers, r.orientation)
			sample.Kind, sample.Pose.Orientation = input.PoseSample, units.Rotation{V: units.Vec3(v[:3]), W: v[3]}
			pick(sample.Pose.Position[:0], numbers, r.position)
		}
		sample.Invalid = r.confidence != nil && !(numbers[r.confidence[0]] >= d.minConfidence)
		out.Add(sample)
	}
}

func pick[T any](into, from []T, channels []int) []T {
	for _, channel := range channels {
		into = append(into, from[channel])
	}
	return into
}
