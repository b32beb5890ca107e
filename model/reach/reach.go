// Package reach measures a pointing movement from a finger sensor, and the saccade that leads it from an eye tracker.
package reach

import (
	"math"
	"strconv"
	"time"

	"handeye/input"
	"handeye/units"
)

const (
	// Speeds are fitted over this much time either side of a sample.
	fingerWindow = 10 * time.Millisecond
	gazeWindow   = 4 * time.Millisecond
	// A movement begins where its speed rises through the onset speed, and counts if it reaches the least peak.
	fingerOnsetSpeed               = 0.05 // m/s
	fingerLeastPeak                = 0.10
	gazeOnsetSpeed   units.Degrees = 30 // a second
	gazeLeastPeak    units.Degrees = 80
	// PathPoints is how many places describe a path.
	PathPoints = 21
)

// Measures are a trial's columns. Times count from the cue. Each is NaN, or empty, if it could not be measured.
type Measures struct {
	Onset     units.Milliseconds `column:"reach_onset_ms" decimals:"3" doc:"From the first dot until the finger sensor passed 5 cm/s on its way to its peak speed"`
	PeakTime  units.Milliseconds `column:"reach_peak_time_ms" decimals:"3" doc:"From the first dot to the finger's peak speed"`
	PeakSpeed float64            `column:"reach_peak_speed_cm_s" decimals:"1" doc:"The finger's peak speed"`
	Length    float64            `column:"reach_length_cm" decimals:"2" doc:"The length of the finger's path from its onset to the touch"`
	Deviation float64            `column:"reach_deviation_cm" decimals:"2" doc:"How far that path strays from the straight line between its ends"`
	Path      string             `column:"reach_path_cm" doc:"That path as JSON: 21 places [x,y,z] in room axes, evenly spaced in time"`

	SaccadeOnset     units.Milliseconds `column:"saccade_onset_ms" decimals:"3" doc:"From the first dot until the first saccade after it passed 30°/s"`
	SaccadePeakSpeed units.Degrees      `column:"saccade_peak_speed_deg_s" decimals:"1" doc:"That saccade's peak speed"`
}

// Unknown returns the measures of a trial that has none.
func Unknown() Measures {
	nan := math.NaN()
	never := units.Milliseconds(nan)
	return Measures{Onset: never, PeakTime: never, PeakSpeed: nan, Length: nan, Deviation: nan, SaccadeOnset: never, SaccadePeakSpeed: units.Degrees(nan)}
}

// Recorder keeps the last few seconds of finger and gaze. The zero value is ready.
type Recorder struct{ finger, gaze track }

// Reset forgets all samples, as is needed when times start afresh.
func (r *Recorder) Reset() { r.finger.count, r.gaze.count = 0, 0 }

// Add takes any event, and keeps it if it is a valid sample of the finger or of gaze. A retraction takes
// samples back. It allocates nothing.
func (r *Recorder) Add(e input.Event) {
	switch {
	case e.Invalid:
	case e.Kind == input.Retraction && e.Source == input.Finger:
		r.finger.count = r.finger.after(e.Time)
	case e.Kind == input.Retraction && e.Source == input.Gaze:
		r.gaze.count = r.gaze.after(e.Time)
	case e.Kind == input.PoseSample && e.Source == input.Finger:
		r.finger.add(e.Time, e.Pose.Position)
	case e.Kind == input.GazeSample && e.Source == input.Gaze:
		// Between unit vectors this close, distance is angle.
		r.gaze.add(e.Time, e.Vector)
	}
}

// Measure describes the movements between a cue and the touch that answered it. It allocates only the Path.
func (r *Recorder) Measure(cue, touch units.Time) Measures {
	m := Unknown()
	r.measureFinger(&m, cue, touch)
	r.measureGaze(&m, cue, touch)
	return m
}

func (r *Recorder) measureFinger(m *Measures, cue, touch units.Time) {
	t := &r.finger
	peak, fastest := 0, 0.0
	for i, end := t.after(cue), t.after(touch); i < end; i++ {
		if speed := t.speed(i, fingerWindow); speed > fastest {
			peak, fastest = i, speed
		}
	}
	if fastest < fingerLeastPeak {
		return
	}
	onset, found := t.onset(peak, fingerOnsetSpeed, fingerWindow)
	if !found || !t.covers(min(cue, onset), touch) {
		return
	}
	m.Onset, m.PeakTime, m.PeakSpeed = units.InMilliseconds(onset.Sub(cue)), units.InMilliseconds(t.store[peak].time.Sub(cue)), 100*fastest

	var path [PathPoints]units.Vec3
	for i := range path {
		path[i] = t.placeAt(onset+(touch-onset)*units.Time(i)/(PathPoints-1), fingerWindow).Mul(100)
	}
	m.Length, m.Deviation, m.Path = 0, 0, spell(path[:])
	chord := path[PathPoints-1].Sub(path[0])
	for i, place := range path[1:] {
		m.Length += place.Sub(path[i]).Len()
		m.Deviation = max(m.Deviation, place.Sub(path[0]).Cross(chord).Len()/chord.Len())
	}
}

func spell(path []units.Vec3) string {
	text := append(make([]byte, 0, 32*PathPoints), '[')
	for _, place := range path {
		for axis, value := range place {
			text = strconv.AppendFloat(append(text, "[,,"[axis]), value, 'f', 2, 64)
		}
		text = append(text, "],"...)
	}
	text[len(text)-1] = ']'
	return string(text)
}

func (r *Recorder) measureGaze(m *Measures, cue, touch units.Time) {
	t, threshold := &r.gaze, gazeOnsetSpeed.Radians()
	for i, end := t.after(cue), t.after(touch); i < end; i++ {
		if t.speed(i, gazeWindow) < gazeLeastPeak.Radians() {
			continue
		}
		onset, found := t.onset(i, threshold, gazeWindow)
		fastest := 0.0
		for ; i < t.count; i++ {
			speed := t.speed(i, gazeWindow)
			if !(speed >= threshold) {
				break
			}
			fastest = max(fastest, speed)
		}
		if !found || onset < cue {
			continue
		}
		// A blink may have hidden an earlier saccade, and the lid's own movement looks like one.
		if i < t.count && t.covers(cue, t.store[i].time) {
			m.SaccadeOnset, m.SaccadePeakSpeed = units.InMilliseconds(onset.Sub(cue)), units.FromRadians(fastest)
		}
		return
	}
}
