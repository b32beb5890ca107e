package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/units"
)

// run is one sitting's part of a dataset. It holds the events, which are few, to sort them, and no sample.
type run struct {
	*bidsSession
	sitting *sessions.Sitting
	glass   glass
	events  []event
	// scene is one more than the place in events of the scene on show, or 0.
	scene   int
	streams []*stream
}

// event is a row of events.tsv. Its onset is the true one, and its end is 0 if unknown.
type event struct {
	onset, end  units.Time
	group, name string
	value       any
	trial       int
}

func acquired(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000000Z") }

func (r *run) name(datatype, entity, suffix string) string {
	return fmt.Sprintf("%s%s/%s%s_run-%d_%s", r.folder, datatype, r.stem, entity, r.sitting.Number, suffix)
}

// scanned lists a file with the moment from which its times count.
func (r *run) scanned(name string, origin units.Time) {
	r.scans = append(r.scans, []any{strings.TrimPrefix(name, r.folder), acquired(sessions.Occasion{Sitting: r.sitting, Time: origin}.Wall())})
}

func (r *run) add(step *journal.Step, at sessions.Occasion) error {
	r.glass.follow(step, at)
	e, lag := step.Event, r.sitting.Setup.Latency
	if e == nil {
		return nil
	}
	instant := func(latency time.Duration, group string, value any) {
		r.events = append(r.events, event{e.Time.Add(-latency), e.Time.Add(-latency), group, string(e.Kind), value, at.Trials})
	}
	switch e.Kind {
	case input.Shown:
		r.addScene(step, at)
	case input.KeyDown, input.KeyUp:
		instant(lag.Key, "input", e.Name)
	case input.TouchDown, input.TouchUp:
		instant(lag.Touch, "input", int64(e.ID))
	case input.MarkerSent:
		instant(0, "rig", int64(e.ID))
	case input.LightOn, input.LightOff, input.DeviceLost, input.DeviceFound, input.Overflow:
		instant(0, "rig", e.Source)
	case sessions.DamageKind:
		// Nobody knows how long it, or the scene on show, lasted.
		r.events, r.scene = append(r.events, event{onset: e.Time, group: "rig", name: string(e.Kind), value: e.Name, trial: at.Trials}), 0
	case input.ValueSample:
		r.valuesLeft.Store(true)
	case input.PoseSample, input.InertialSample, input.GazeSample, input.TouchMove, input.Hover:
		return r.addSample(e)
	}
	return nil
}

// addScene takes the frames of an animation for one scene.
func (r *run) addScene(step *journal.Step, at sessions.Occasion) {
	if step.Scene == nil || r.scene > 0 && r.events[r.scene-1].name == step.Scene.Name && step.Scene.Trigger == 0 {
		return
	}
	shown := event{onset: at.Time.Add(r.sitting.Setup.Latency.Display), group: "scene", name: step.Scene.Name, trial: at.Trials}
	if step.Scene.Trigger != 0 {
		shown.value = int64(step.Scene.Trigger)
	}
	if r.scene > 0 {
		r.events[r.scene-1].end = shown.onset
	}
	r.events = append(r.events, shown)
	r.scene = len(r.events)
}

func (r *run) cell(trial int, name string) any {
	if i := slices.IndexFunc(r.Columns, func(c protocol.Column) bool { return c.Name == name }); i >= 0 {
		return r.Trials[trial][i]
	}
	return nil
}

// trialOnset is the key, the launch or the first scene, for a task that records one, and else the last trial's end.
func (r *run) trialOnset(trial int) units.Time {
	lag := r.sitting.Setup.Latency
	for _, start := range []struct {
		column string
		shift  time.Duration
	}{{"onset_clock_s", lag.Display}, {"key_clock_s", -lag.Key}, {"launch_time_s", 0}} {
		if at, ok := r.cell(trial, start.column).(float64); ok {
			return units.Time(units.Milliseconds(1000 * at).Duration()).Add(start.shift)
		}
	}
	if trial > 0 && r.Recorded[trial-1].Sitting == r.sitting {
		return r.Recorded[trial-1].Time
	}
	return r.sitting.Clock
}

// finish does nothing for no run.
func (r *run) finish() error {
	if r == nil {
		return nil
	}
	var trials []event
	for i, recorded := range r.Recorded {
		if recorded.Sitting == r.sitting {
			condition, _ := r.cell(i, "condition").(string)
			onset := r.trialOnset(i)
			trials = append(trials, event{onset: onset, end: max(onset, recorded.Time), group: "trial", name: cmp.Or(condition, "trial"), trial: i})
		}
	}
	events := slices.Concat(trials, r.events)
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.onset, b.onset) })
	name := r.name("beh", "", "events")
	r.scanned(name+".tsv", r.sitting.Clock)
	err := r.writeEvents(name, events, r.sitting.Clock)
	for _, s := range r.streams {
		err = cmp.Or(err, r.finishStream(s, trials))
	}
	return err
}

func (r *run) writeEvents(name string, events []event, origin units.Time) error {
	own, places := ownColumns(r.columns[r.Review])
	ours := []column{
		seconds("onset", ""), seconds("duration", ""),
		newColumn("trial_type", text, "A trial's condition, a scene's name, or what happened"),
		seconds("response_time", ""),
		newColumn("event_type", text, "trial, scene, input or rig; only a trial's row has the task's columns"),
		newColumn("value", text, "The key, the contact, the marker's code or the device"),
		momentColumns()[4], sessionColumns()[2],
	}
	columns := after(ours, own)
	out, err := r.out.create(name + ".tsv")
	if err != nil {
		return err
	}
	table, row := newTSV(out, columns), make([]any, len(columns))
	for i := 0; i < len(events) && err == nil; i++ {
		e := events[i]
		clear(row)
		copy(row, []any{e.onset.Sub(origin).Seconds(), nil, e.name, nil, e.group, e.value, int64(e.trial + 1), r.simulated()})
		if e.end != 0 {
			row[1] = e.end.Sub(e.onset).Seconds()
		}
		if e.group == "trial" {
			if reaction, ok := r.cell(e.trial, "reaction_time_ms").(float64); ok {
				row[3] = reaction / 1000
			}
			row = pick(row[:len(ours)], r.Trials[e.trial], places)
		}
		err = table.add(row)
	}
	return cmp.Or(err, table.close(), r.out.writeJSON(name+".json", describe(columns, r.eventFacts())))
}

func (r *run) eventFacts() object {
	inSeconds := func(meaning string) object { return object{"Description": meaning, "Units": "s"} }
	setup := &r.sitting.Setup
	presentation := object{"SoftwareName": "handeye", "SoftwareVersion": r.sitting.Program, "ScreenRefreshRate": units.RateOf(setup.Display.Period)}
	if screen := setup.Screen; !setup.Display.Headset {
		presentation["ScreenDistance"], presentation["ScreenSize"] = screen.DistanceCM/100, []float64{screen.WidthCM / 100, screen.HeightCM / 100}
		presentation["ScreenOrigin"], presentation["ScreenResolution"] = []string{"center", "center"}, "n/a"
		if setup.Display.WidthPx > 0 {
			presentation["ScreenResolution"] = []int{setup.Display.WidthPx, setup.Display.HeightPx}
		}
	}
	return object{
		"StimulusPresentation": presentation,
		"onset":                inSeconds("With the rig's known latencies applied. A trial begins at its key press, launch or first scene, if the task records one, and else as the last trial ends"),
		"duration":             inSeconds("Of a trial, until it was recorded; of a scene, until one of another name; 0 for an instant"),
		"response_time":        inSeconds("A trial's reaction_time_ms"),
	}
}

// description carries what a reader of any one file must know.
func (r *run) description() string {
	words := "The " + r.Header.Task + " task of handeye."
	if r.simulated() {
		words = "SIMULATED: no person made this data. " + words
	}
	if overrides := r.sitting.Overrides; len(overrides) > 0 {
		words += " The rig had failed its check of " + strings.Join(overrides, " and ") + "."
	}
	if r.Damaged {
		words += " Its journal is DAMAGED, and part of the recording is missing: see the events of type damage."
	}
	return words
}
