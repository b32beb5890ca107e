package lsl

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	// A search runs its full length, so that a second stream of the same name has time to answer.
	searches      = 4
	searchSeconds = 0.8
	bufferSeconds = 10
	// liblsl measures the clocks' offset every two seconds, on a thread of its own.
	correctionInterval = time.Second
)

// Source is a tracking.Source for the stream that NAME, type=TYPE or source_id=ID picks out.
type Source struct {
	Settings input.Tracker

	lib     *library
	inlet   uintptr
	decoder *Decoder
	// correction is added to the sender's times. It was last fetched at corrected.
	correction float64
	corrected  units.Time

	gatherer tracking.Gatherer
	code     int32
	numbers  []float64
	raw      []*byte
	texts    []string
}

// Open implements tracking.Source.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	if s.lib == nil {
		if s.lib, err = load(); err != nil {
			return device, err
		}
	}
	if err := s.find(); err != nil {
		return device, err
	}
	if err := s.start(); err != nil {
		_ = s.Close()
		return device, err
	}
	d := s.decoder
	s.numbers, s.raw, s.texts = make([]float64, d.Channels), make([]*byte, d.Channels), make([]string, d.Channels)
	return tracking.Device{
		Info: input.Info{
			Name: fmt.Sprintf("LSL stream %.200q from %.200q", d.Name, d.Host), Stamps: "the sender's stamps, with LSL's clock correction",
			Details: map[string]string{
				"library": s.lib.describe(), "type": d.Type, "channels": strconv.Itoa(d.Channels),
				"labels": fmt.Sprintf("%.10000s", strings.Join(d.Labels, ", ")), "nominal_rate_hz": fmt.Sprint(d.Rate),
			},
		},
		Metres: 1, Unhurried: true, Sporadic: d.Rate == 0 && d.onlyRecords(), Hint: "check that the program that sends it is streaming",
	}, nil
}

func (d *Decoder) onlyRecords() bool {
	return !slices.ContainsFunc(d.roles, func(r role) bool { return r.values == nil })
}

func (s *Source) find() error {
	_, address := s.Settings.Driver()
	property, value, _ := strings.Cut(address, "=")
	if property != "type" && property != "source_id" && property != "name" {
		property, value = "name", address
	}
	// liblsl puts the value between apostrophes in a query.
	if value == "" || strings.ContainsAny(value, "'\x00") {
		return fmt.Errorf("%q picks no stream: write lsl:NAME, lsl:type=TYPE or lsl:source_id=ID, with no apostrophe", s.Settings.Device)
	}
	var found [2]uintptr
	var count int32
	for search := 0; search < searches && count < 1; search++ {
		count = s.lib.resolve(&found[0], 2, property, value, 2, searchSeconds)
	}
	if count < 1 {
		return fmt.Errorf("no LSL stream has the %s %q: start the program that sends it, and check the spelling and any firewall", property, value)
	}
	for _, info := range found[:count] {
		defer s.lib.destroyInfo(info)
	}
	if count > 1 {
		return fmt.Errorf("several LSL streams have the %s %q, perhaps one from another room: pick one with lsl:source_id=ID", property, value)
	}
	if _, err := describe(s.lib.takeText(s.lib.infoXML(found[0]))); err != nil {
		return err
	}
	// Without liblsl's own recovery, a lost stream is an error, and the session pauses as for any device.
	if s.inlet = s.lib.createInlet(found[0], bufferSeconds, 1, 0); s.inlet == 0 {
		return s.unreachable()
	}
	return nil
}

func (s *Source) start() (err error) {
	patience := tracking.AnswerPatience.Seconds()
	s.code = 0 // this call leaves it alone on success, and it may hold the last connection's loss
	info := s.lib.fullInfo(s.inlet, patience, &s.code)
	if s.code != 0 {
		return s.unreachable()
	}
	defer s.lib.destroyInfo(info)
	if s.decoder, err = NewDecoder(s.lib.takeText(s.lib.infoXML(info)), s.Settings); err != nil {
		return err
	}
	if s.correction = s.lib.timeCorrection(s.inlet, patience, &s.code); s.code == 0 {
		s.lib.openStream(s.inlet, patience, &s.code)
	}
	if s.code != 0 {
		return s.unreachable()
	}
	return nil
}

func (s *Source) unreachable() error {
	return fmt.Errorf("%s was found but does not answer: open TCP and UDP ports 16572 to 16604 in its computer's firewall", s.Settings.Device)
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	seconds := s.pull(0)
	if seconds == 0 && s.code == 0 {
		wait := tracking.PollWait
		if s.gatherer.Sleep() {
			wait = 0
		}
		seconds = s.pull(wait)
	}
	if s.code != 0 && s.code != errorTimeout {
		return io.EOF
	}
	if seconds == 0 {
		return nil
	}
	s.gatherer.Read()
	if out.Arrived = clock.Now(); out.Arrived.Sub(s.corrected) >= correctionInterval {
		s.corrected = out.Arrived
		if correction := s.lib.timeCorrection(s.inlet, 0, &s.code); s.code == 0 {
			s.correction = correction
		}
	}
	s.decoder.Decode(s.numbers, s.texts, int64(seconds*1e9), s.lib.ourTime(seconds+s.correction), out)
	return nil
}

// pull returns the sender's time for the next sample, or 0 if none came.
func (s *Source) pull(wait time.Duration) float64 {
	channels := int32(len(s.numbers))
	if !s.decoder.isText() {
		return s.lib.pullNumbers(s.inlet, &s.numbers[0], channels, wait.Seconds(), &s.code)
	}
	seconds := s.lib.pullTexts(s.inlet, &s.raw[0], channels, wait.Seconds(), &s.code)
	for i, text := range s.raw {
		s.texts[i], s.raw[i] = strings.ToValidUTF8(s.lib.takeText(text), "\uFFFD"), nil
	}
	return seconds
}

// Close implements tracking.Source.
func (s *Source) Close() error {
	if s.inlet != 0 {
		s.lib.destroyInlet(s.inlet)
	}
	s.inlet = 0
	return nil
}
