package archive

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/units"
)

const (
	// margin is how far, in seconds, an event's time may lie from that of its arrival and still be found.
	margin = 0.15
	// sampleGap thins each stream to 250 Hz, which is more than a screen can show.
	sampleGap = 0.0039
)

// Clip is a stretch of a session.
type Clip struct {
	// Frames begins with the scene that was on screen at the start, if there was one.
	Frames []Frame `json:"frames"`
	Marks  []Mark  `json:"marks"`
}

// Frame is a scene and its onset.
type Frame struct {
	Time  float64        `json:"time"`
	Scene *display.Scene `json:"scene"`
	// Missed counts the refreshes before it that an animated task did not fill.
	Missed int `json:"missed,omitempty"`
}

// Mark is an event, placed on the glass or in the room where it has a place.
type Mark struct {
	Time     float64      `json:"time"`
	Kind     input.Kind   `json:"kind"`
	Source   string       `json:"source,omitempty"`
	Name     string       `json:"name,omitempty"`
	ID       int          `json:"id,omitempty"`
	At       *units.Point `json:"at,omitempty"`
	Position *units.Vec3  `json:"position,omitempty"`
}

// MarshalJSON keeps only the name of a scene that holds a NaN, rather than lose the whole clip.
func (f Frame) MarshalJSON() ([]byte, error) {
	type fields Frame
	if text, err := json.Marshal(fields(f)); err == nil {
		return text, nil
	}
	f.Scene = &display.Scene{Name: f.Scene.Name}
	return json.Marshal(fields(f))
}

// Clip returns what happened from one time up to another. Its cost depends on its length, and not on the session's.
func (a *Archive) Clip(from, to float64) (*Clip, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	after := func(time float64) int {
		return sort.Search(len(a.entries), func(i int) bool { return a.entries[i].time > time })
	}
	c := cutter{archive: a, from: from, to: to, sampled: map[string]float64{}}
	first := max(after(from-margin)-1, 0)
	for _, e := range a.entries[first:after(to+margin)] {
		if err := c.read(e); err != nil {
			return nil, err
		}
	}
	for i := first - 1; i >= 0 && c.before.Scene == nil; i-- {
		if a.entries[i].hasScene {
			if err := c.read(a.entries[i]); err != nil {
				return nil, err
			}
		}
	}
	if c.before.Scene != nil {
		c.Frames = slices.Insert(c.Frames, 0, c.before)
	}
	slices.SortStableFunc(c.Marks, func(a, b Mark) int { return cmp.Compare(a.Time, b.Time) })
	return &c.Clip, nil
}

// cutter gathers a clip.
type cutter struct {
	Clip
	archive  *Archive
	from, to float64
	before   Frame
	sampled  map[string]float64 // when each source last gave a sample
}

func (c *cutter) read(e entry) error {
	if e.isGap {
		c.show(Frame{Time: e.time, Scene: c.archive.damagedScene()})
		return nil
	}
	var steps []journal.Step
	if err := c.archive.seeker.Decode(e.offset, &steps); err != nil {
		return err
	}
	sitting := c.archive.sittings[e.sitting]
	for _, step := range steps {
		if step.Event == nil {
			continue
		}
		switch time := sitting.Seconds(step.Event.Time); {
		case step.Scene != nil:
			c.show(Frame{time, step.Scene, step.Event.ID})
		case time >= c.from && time < c.to:
			c.mark(step.Event, time, sitting)
		}
	}
	return nil
}

func (c *cutter) show(frame Frame) {
	if frame.Time < c.from {
		c.before = frame
	} else if frame.Time < c.to {
		c.Frames = append(c.Frames, frame)
	}
}

// damagedScene stands from a gap until the next whole scene, lest the one before seem to have stayed on screen.
func (a *Archive) damagedScene() *display.Scene {
	scene := &display.Scene{Name: "DAMAGED"}
	if len(a.sittings) > 0 {
		scene.Items = []display.Item{{Shape: display.Text, Text: "The journal is damaged here.\nWhat was shown is not known.", Size: a.sittings[0].Setup.Screen.HeightCM / 25, Color: display.Red}}
	}
	return scene
}

func (c *cutter) mark(e *input.Event, time float64, sitting Sitting) {
	if last, seen := c.sampled[e.Source]; e.IsSample() && seen && time-last < sampleGap {
		return
	}
	if mark, wanted := c.archive.mark(e, time, sitting); wanted {
		c.Marks = append(c.Marks, mark)
		if e.IsSample() {
			c.sampled[e.Source] = time
		}
	}
}

// mark leaves out what is of no use in a picture, and the head, paddle and gaze that scenes already hold.
func (a *Archive) mark(e *input.Event, time float64, sitting Sitting) (mark Mark, wanted bool) {
	mark = Mark{Time: time, Kind: e.Kind, Source: e.Source, Name: e.Name, ID: e.ID}
	screen := sitting.Setup.Screen
	switch e.Kind {
	case input.Frame, input.Shown, input.Timer, input.InertialSample, input.ValueSample, input.Hover:
		return mark, false
	case input.TouchDown, input.TouchMove, input.TouchUp:
		current := sort.Search(len(a.touchMaps), func(i int) bool { return a.touchMaps[i].from > time })
		mark.At = new(screen.FromFraction(a.touchMaps[max(current-1, 0)].Apply(e.X, e.Y)))
		return mark, plain(mark.At.Length()) != nil
	case input.GazeSample:
		mark.At = new(screen.FromFraction(e.X, e.Y))
		return mark, !e.Invalid && !a.Description.Spatial && e.Vector == units.Vec3{} && plain(mark.At.Length()) != nil
	case input.PoseSample:
		mark.Position = new(e.Pose.Position)
		return mark, !e.Invalid && e.Source != input.Head && e.Source != input.Paddle && plain(mark.Position.Len()) != nil
	}
	return mark, true
}

// Live turns a step of the sitting now under way into a frame or a mark, or neither.
func (a *Archive) Live(step *journal.Step, into *Clip) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if step.Event == nil || len(a.sittings) == 0 {
		return
	}
	sitting := a.sittings[len(a.sittings)-1]
	time := sitting.Seconds(step.Event.Time)
	if step.Scene != nil {
		into.Frames = append(into.Frames, Frame{time, step.Scene, step.Event.ID})
	} else if mark, wanted := a.mark(step.Event, time, sitting); wanted {
		into.Marks = append(into.Marks, mark)
	}
}
