package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"handeye/input"
	"handeye/units"
)

// rateIntervals is how many of a stream's first intervals give its nominal rate.
const rateIntervals = 4096

// stream is one device's samples of one kind, which go straight to their file.
type stream struct {
	kind   input.Kind
	source string
	// entity names it in files, as _tracksys-head or _recording-eye1.
	entity string
	sink   sink
	row    []float64
	// waiting holds the first samples: a stream gets no file until it has a rate.
	waiting []input.Event

	first, last units.Time
	count       int
	intervals   []time.Duration
	onScreen    bool
}

// channel is a row of channels.tsv.
type channel struct{ name, component, kind, unit, frame string }

func (s *stream) channels() []channel {
	all := []channel{{"latency", "", "LATENCY", "s", ""}}
	add := func(name, kind, unit, frame string, components ...string) {
		for _, component := range components {
			all = append(all, channel{name + component, component, kind, unit, frame})
		}
	}
	switch s.kind {
	case input.PoseSample:
		add("", "POS", "m", "room", "x", "y", "z")
		add("", "ORNT", "", "room", "quat_x", "quat_y", "quat_z", "quat_w")
	case input.InertialSample:
		add("acceleration_", "ACCEL", "m/s^2", "sensor", "x", "y", "z")
		add("spin_", "GYRO", "rad/s", "sensor", "x", "y", "z")
	case input.GazeSample:
		return []channel{{name: "timestamp"}, {name: "x_coordinate"}, {name: "y_coordinate"}}
	default:
		add("", "POS", "cm", "screen", "x", "y")
		add("contact", "MISC", "", "", "")
	}
	return all
}

func (r *run) addSample(sample *input.Event) error {
	e := *sample
	if e.Kind == input.Hover || e.Kind == input.TouchMove {
		place := r.glass.Place(e)
		e.Kind, e.X, e.Y, e.Time = input.TouchMove, place.X, place.Y, e.Time.Add(-r.glass.Latency.Touch)
	}
	i := slices.IndexFunc(r.streams, func(s *stream) bool { return s.kind == e.Kind && s.source == e.Source })
	if i < 0 {
		i, r.streams = len(r.streams), append(r.streams, &stream{kind: e.Kind, source: e.Source, first: e.Time, last: e.Time})
	}
	s := r.streams[i]
	if e.Time > s.last && len(s.intervals) < rateIntervals {
		s.intervals = append(s.intervals, e.Time.Sub(s.last))
	}
	if s.count, s.last = s.count+1, max(s.last, e.Time); s.sink != nil {
		return r.writeSample(s, &e)
	}
	if s.waiting = append(s.waiting, e); len(s.intervals) == 0 {
		return nil
	}
	err := r.openStream(s)
	for i := 0; i < len(s.waiting) && err == nil; i++ {
		err = r.writeSample(s, &s.waiting[i])
	}
	return err
}

func (r *run) openStream(s *stream) error {
	taken, eyes := names{}, 1
	for _, other := range r.streams {
		if taken[strings.ToLower(other.entity)] = true; other.kind == input.GazeSample && other.sink != nil {
			eyes++
		}
	}
	switch s.entity = "_tracksys-" + cmp.Or(label(s.source), "tracker"); s.kind {
	case input.InertialSample:
		s.entity += "imu"
	case input.GazeSample:
		s.entity = fmt.Sprint("_recording-eye", eyes)
	}
	s.entity = taken.claim(s.entity, "")
	name, origin := r.name("motion", s.entity, "motion.tsv"), s.first
	if s.kind == input.GazeSample {
		name, origin = r.name("beh", "", s.entity[1:]+"_physio.tsv.gz"), r.sitting.Clock
	}
	out, err := r.out.create(name)
	if err != nil {
		return err
	}
	r.scanned(name, origin)
	columns := slices.Repeat([]column{newColumn("", number, "")}, len(s.channels()))
	columns[0].Decimals = 6
	s.sink = newBareTSV(out, columns)
	return nil
}

func (r *run) writeSample(s *stream, e *input.Event) error {
	origin, values := s.first, []float64{e.X, e.Y, float64(e.ID)}
	switch p, q, v := e.Pose.Position, e.Pose.Orientation, e.Vector; s.kind {
	case input.PoseSample:
		values = []float64{p[0], p[1], p[2], q.V[0], q.V[1], q.V[2], q.W}
	case input.InertialSample:
		values = []float64{v[0], v[1], v[2], e.Spin[0], e.Spin[1], e.Spin[2]}
	case input.GazeSample:
		origin, values = r.sitting.Clock, []float64{float64(units.FromRadians(math.Atan2(v[0], -v[2]))), float64(units.FromRadians(math.Atan2(v[1], math.Hypot(v[0], v[2]))))}
		if v == (units.Vec3{}) && !e.Invalid {
			place := r.glass.Screen.FromFraction(e.X, e.Y)
			s.onScreen, values[0], values[1] = true, place.X, place.Y
		}
	}
	s.row = appendMeasured(append(s.row[:0], e.Time.Sub(origin).Seconds()), e, values...)
	return s.sink.add(nil, s.row...)
}

func (r *run) finishStream(s *stream, trials []event) error {
	if s.sink == nil {
		return nil
	}
	slices.Sort(s.intervals)
	facts := object{"TaskName": r.task, "TaskDescription": r.description(), "SamplingFrequency": math.Round(1000/s.intervals[len(s.intervals)/2].Seconds()) / 1000}
	if device := r.sitting.Devices[s.source].Name; device != "" {
		facts["ManufacturersModelName"] = device
	}
	if s.kind == input.GazeSample {
		return cmp.Or(s.sink.close(), r.describeGaze(s, facts))
	}
	// The trials are given again on the system's own times, so that nobody has to shift them.
	return cmp.Or(s.sink.close(), r.describeMotion(s, facts), r.writeEvents(r.name("motion", s.entity, "events"), trials, s.first))
}

func (r *run) describeGaze(s *stream, facts object) error {
	system, unit, x, y := "eye-in-head", "deg", "Azimuth, rightward of the head's straight ahead", "Elevation, upward"
	if s.onScreen {
		system, unit, x, y = "gaze-on-screen", "cm", "Rightward of the screen's centre", "Above the screen's centre"
		// BIDS allows that name only with a real screen's size and pixels.
		if shown := r.sitting.Setup.Display; shown.Headset || shown.WidthPx == 0 {
			system = "custom"
		}
	}
	const raw = "; as the tracker gave it, and n/a where it had lost the eye"
	facts["PhysioType"], facts["RecordedEye"], facts["SampleCoordinateSystem"] = "eyetrack", "cyclopean", system
	facts["StartTime"], facts["Columns"] = s.first.Sub(r.sitting.Clock).Seconds(), []string{"timestamp", "x_coordinate", "y_coordinate"}
	facts["timestamp"] = object{"Description": "On the clock of the events' onsets. Samples are not evenly spaced: use this, and not the row's number", "Units": "s"}
	facts["x_coordinate"], facts["y_coordinate"] = object{"Description": x + raw, "Units": unit}, object{"Description": y + raw, "Units": unit}
	return r.out.writeJSON(r.name("beh", "", s.entity[1:]+"_physio.json"), facts)
}

func (r *run) describeMotion(s *stream, facts object) error {
	frames := object{
		"room":   object{"SpatialAxes": "RSP", "RotationRule": "right-hand", "Description": "The floor is at y = 0, and the participant faces -z"},
		"screen": object{"SpatialAxes": "RS_", "Description": "From the screen's centre"},
		"sensor": object{"Description": "The sensor's own axes"},
	}
	used, rows := object{}, [][]any{}
	for _, c := range s.channels() {
		rows = append(rows, []any{c.name, c.component, c.kind, s.source, c.unit, c.frame})
		count, _ := facts[c.kind+"ChannelCount"].(int)
		if facts[c.kind+"ChannelCount"] = count + 1; c.frame != "" {
			used[c.frame] = frames[c.frame]
		}
	}
	length := s.last.Sub(s.first).Seconds()
	facts["TrackingSystemName"], facts["TrackedPointsCount"], facts["MotionChannelCount"] = s.source, 1, len(rows)
	facts["RecordingDuration"], facts["SamplingFrequencyEffective"], facts["MissingValues"] = length, float64(s.count-1)/length, "n/a"
	var columns []column
	for _, name := range []string{"name", "component", "type", "tracked_point", "units", "reference_frame"} {
		columns = append(columns, newColumn(name, text, ""))
	}
	return cmp.Or(
		r.out.writeJSON(r.name("motion", s.entity, "motion.json"), facts),
		r.out.writeTable(r.name("motion", s.entity, "channels.tsv"), newTSV, columns, slices.Values(rows)),
		r.out.writeJSON(r.name("motion", s.entity, "channels.json"), object{"reference_frame": object{"Levels": used}}))
}
