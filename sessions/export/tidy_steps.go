package export

import (
	"slices"

	"handeye/display"
	"handeye/input"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/units"
)

// tidySteps sorts one session's steps into the tables of samples, events and scenes.
type tidySteps struct {
	*tidy
	session *sessions.Review
	glass   glass
	// row begins with the cells of at, which change only between trials.
	row    []any
	at     sessions.Occasion
	prefix int
	// numbers is room for a sample's values.
	numbers []float64
}

func momentColumns() []column {
	return append(sessionColumns(),
		newColumn("sitting", integer, "From 1; each resume begins another, with a clock of its own"),
		newColumn("trial_index", integer, "That of the trial under way or next to come, as in the table of trials"))
}

func momentCells(s *sessions.Review, at sessions.Occasion) []any {
	return append(sessionCells(s), int64(at.Sitting.Number), int64(at.Trials+1))
}

// stepColumns lists what follows the moment in each table.
func stepColumns(table string) []column {
	const room = "x is rightward, y is up from the floor, and z is backward"
	stamps := []column{
		newColumn("source", text, "The device's role, such as head"),
		seconds("time_s", "When it happened, on the sitting's clock, without the rig's latencies"),
		seconds("arrived_s", "When handeye first held it"),
		newColumn("device_time_ns", integer, "The device's own stamp, if it has a clock"),
	}
	valid := []column{newColumn("valid", boolean, "0 if the device had lost track or its time is in doubt, which leaves the values empty")}
	onset := seconds("time_s", "When the scene appeared, on the sitting's clock, without the display's latency")
	onGlass := axes("*_cm", "xy", "From the screen's centre: x is rightward and y is up")
	switch table {
	case "samples_pose":
		return slices.Concat(stamps, valid, axes("*_m", "xyz", "The body's place: "+room), axes("q*", "xyzw", "The quaternion that turns the body's frame into the room's"))
	case "samples_gaze":
		return slices.Concat(stamps, valid, axes("direction_*", "xyz", "Uncorrected gaze in the head's frame, where -z is ahead; empty for a screen's tracker"),
			axes("picture_*", "xy", "Gaze as fractions of the screen or the tracker's picture, from its top left corner"))
	case "samples_inertial":
		return slices.Concat(stamps, valid, axes("acceleration_*_m_s2", "xyz", "In the sensor's frame"), axes("spin_*_rad_s", "xyz", "In the sensor's frame"))
	case "samples_value":
		return slices.Concat(stamps, valid, []column{newColumn("channel", integer, "From 1"), newColumn("value", number, "In the stream's own unit"), newColumn("text", text, "The value, in a stream of text")})
	case "samples_touch":
		return slices.Concat(stamps, []column{newColumn("kind", text, "down, move, up or hover"), newColumn("contact", integer, "Tells fingers apart")},
			axes("raw_*", "xy", "In the device's own units"), onGlass, []column{uncertainColumn()})
	case "scenes":
		return []column{onset, newColumn("scene", text, "The part that it plays, such as fixation"), seconds("due_s", "When the task wanted it; empty for as soon as possible"),
			newColumn("missed_refreshes", integer, "Before it, while animating"), newColumn("trigger", integer, "The marker sent with it, or 0"), newColumn("patch", boolean, "It lit the photodiode's patch")}
	case "stimuli":
		return slices.Concat([]column{onset, newColumn("scene", text, "The scene that held it"), newColumn("shape", text, "Such as disc or sphere"), newColumn("name", text, "A solid's name, an image's, or a text's words")},
			onGlass, []column{newColumn("size_cm", number, "A flat item's diameter or width, or a text's em")},
			axes("*_m", "xyz", "A solid's centre: "+room), []column{newColumn("head_fixed", boolean, "The solid's place is in the head's frame")})
	}
	return slices.Concat(stamps, []column{newColumn("kind", text, "Such as key_down, light_on, marker_sent, device_lost, overflow, retraction, or damage where part of the journal is lost"), newColumn("name", text, "The key, or what happened in words"),
		newColumn("id", integer, "A marker's code, or a count of events or samples"), uncertainColumn()})
}

func uncertainColumn() column {
	return newColumn("uncertain", boolean, "It happened at some time before its stamp")
}

func (t *tidySteps) add(step *journal.Step, at sessions.Occasion) error {
	t.glass.follow(step, at)
	if at.Sitting != t.at.Sitting || at.Trials != t.at.Trials {
		t.at, t.row = at, momentCells(t.session, at)
		t.prefix = len(t.row)
	}
	e := step.Event
	if e == nil {
		return nil
	}
	switch e.Kind {
	case input.Frame, input.Timer:
		return nil
	case input.Shown:
		return t.addScene(e, step.Scene, step.Due)
	case input.PoseSample:
		p, q := e.Pose.Position, e.Pose.Orientation
		return t.addSample("samples_pose", e, p[0], p[1], p[2], q.V[0], q.V[1], q.V[2], q.W)
	case input.GazeSample:
		direction, picture := e.Vector, units.Vec3{e.X, e.Y}
		if direction == (units.Vec3{}) {
			direction = unknownVector()
		} else if picture == (units.Vec3{}) {
			picture = unknownVector()
		}
		return t.addSample("samples_gaze", e, direction[0], direction[1], direction[2], picture[0], picture[1])
	case input.InertialSample:
		return t.addSample("samples_inertial", e, e.Vector[0], e.Vector[1], e.Vector[2], e.Spin[0], e.Spin[1], e.Spin[2])
	case input.ValueSample:
		value := known(e.X)
		if e.Invalid || e.Name != "" {
			value = nil
		}
		return t.emit("samples_value", append(t.stamped(e), !e.Invalid, int64(e.ID), value, e.Name))
	case input.TouchDown, input.TouchMove, input.TouchUp, input.Hover:
		place := t.glass.Place(*e)
		return t.emit("samples_touch", append(t.stamped(e), string(e.Kind), int64(e.ID), known(e.X), known(e.Y), known(place.X), known(place.Y), e.Uncertain))
	}
	return t.emit("events", append(t.stamped(e), string(e.Kind), e.Name, int64(e.ID), e.Uncertain))
}

func (t *tidySteps) stamped(e *input.Event) []any {
	var device any
	if e.DeviceTime != 0 {
		device = e.DeviceTime
	}
	return append(t.row[:t.prefix], e.Source, timeCell(e.Time), timeCell(e.Arrived), device)
}

func timeCell(at units.Time) any {
	if at == 0 {
		return nil
	}
	return at.Seconds()
}

func (t *tidySteps) addSample(table string, e *input.Event, values ...float64) error {
	t.numbers = appendMeasured(t.numbers[:0], e, values...)
	return t.emit(table, append(t.stamped(e), !e.Invalid), t.numbers...)
}

func (t *tidySteps) addScene(e *input.Event, scene *display.Scene, due units.Time) error {
	if scene == nil {
		return nil
	}
	shown := func() []any { return append(t.row[:t.prefix], timeCell(e.Time), scene.Name) }
	err := t.emit("scenes", append(shown(), timeCell(due), int64(e.ID), int64(scene.Trigger), scene.Patch))
	for _, item := range scene.Items {
		if err == nil {
			err = t.emit("stimuli", append(shown(), string(item.Shape), item.Text, known(item.At.X), known(item.At.Y), known(item.Size), nil, nil, nil, nil))
		}
	}
	for _, solid := range scene.World.Solids {
		if at := solid.Pose.Position; err == nil {
			err = t.emit("stimuli", append(shown(), string(solid.Shape), solid.Name, nil, nil, nil, known(at[0]), known(at[1]), known(at[2]), solid.HeadFixed))
		}
	}
	return err
}

func (t *tidySteps) emit(name string, row []any, numbers ...float64) (err error) {
	table := t.tables[name]
	if table == nil {
		if table, err = t.open(name, name, append(momentColumns(), stepColumns(name)...)); err != nil {
			return err
		}
	}
	t.row = row
	return table.add(row, numbers...)
}
