package lsl

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/lsl/lsltest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/clock"
	"handeye/units"
)

func newDriver(settings input.Tracker) *tracking.Driver {
	settings.Silence = 3000
	return tracking.NewDriver(&Source{Settings: settings}, settings, units.Screen{})
}

func labels(text string) (list []input.Label) {
	for word := range strings.FieldsSeq(text) {
		list = append(list, input.Label(word))
	}
	return list
}

// One test holds all that uses the library, which reads its configuration at whichever use comes first.
func TestAgainstLiblsl(t *testing.T) {
	t.Setenv(lsltest.Variable, lsltest.Configuration(t))
	if _, err := Version(); err != nil {
		t.Skip(err)
	}
	for name, test := range map[string]func(*testing.T){
		"poses come in until the sender goes": posesComeIn, "markers go out with their own times": markersGoOut, "two of a name are refused": rivalsAreRefused,
	} {
		t.Run(name, test)
	}
}

func send(t *testing.T, name string, script standin.Script) (stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- StandIn(ctx, name, script) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return stop
}

// open tries more than once, as liblsl's first clock probes time out on a loaded machine.
func open(t *testing.T, driver input.Driver) {
	t.Helper()
	var err error
	for range 10 {
		if _, err = driver.Open(); err == nil {
			t.Cleanup(func() { _ = driver.Close() })
			return
		}
	}
	t.Fatal(err)
}

func posesComeIn(t *testing.T) {
	stop := send(t, "mocap", standin.Script{Rate: 500, Bodies: 2})
	driver := newDriver(input.Tracker{
		Device: "lsl:mocap", Paddle: &input.Stream{Position: labels("9 10 11"), Orientation: labels("12 13 14 15"), Confidence: "16"},
	})
	open(t, driver)
	samples := trackingtest.Samples(t, driver, input.Paddle, 100)
	trackingtest.ExpectCircling(t, samples, 1)
	// On one machine the sender's stamps are the truth, and what remains is the error of liblsl's correction.
	if wrong := samples[50].Time.Sub(units.Time(samples[50].DeviceTime)); wrong.Abs() > 20*time.Millisecond {
		t.Errorf("a time is %v out", wrong)
	}
	stop()
	// liblsl mostly reports the loss at once. Now and then it does not, and silence shows it.
	if err := inputtest.ReadUntilError(t, driver); !strings.Contains(err.Error(), "lsl:mocap") {
		t.Errorf("got %v", err)
	}
	_ = driver.Close()
	send(t, "mocap", standin.Script{Rate: 500, Bodies: 2})
	open(t, driver)
	trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Paddle, 10), 1)
}

func markersGoOut(t *testing.T) {
	markers, err := OpenMarkers("out")
	if err != nil {
		t.Fatal(err)
	}
	names, codes := newDriver(input.Tracker{Device: "lsl:out"}), newDriver(input.Tracker{Device: "lsl:name=out-codes", Extra: map[string]input.Stream{"eeg": {}}})
	open(t, names)
	open(t, codes)
	// A sender greets an inlet before it starts to queue samples for it.
	for !markers.names.isHeard() || !markers.codes.isHeard() {
		time.Sleep(time.Millisecond)
	}
	onset := clock.Now().Add(-2 * time.Second)
	sent := []display.Marker{{Code: 7, Name: "première", Time: onset}, {Code: 9, Time: onset}, {Code: 200, Name: "touch", Time: onset.Add(-time.Second)}}
	for _, marker := range sent {
		markers.Send(marker)
	}
	gotNames, gotCodes := trackingtest.Samples(t, names, "out", 3), trackingtest.Samples(t, codes, "eeg", 3)
	for i, name := range []string{"première", "9", "touch"} {
		stamped := markers.names.lib.ourTime(float64(gotNames[i].DeviceTime) / 1e9)
		if gotNames[i].Name != name || gotCodes[i].X != float64(sent[i].Code) || stamped.Sub(sent[i].Time).Abs() > time.Microsecond ||
			gotCodes[i].Time.Sub(sent[i].Time).Abs() > 20*time.Millisecond {
			t.Errorf("%+v came back as %+v and %+v", sent[i], gotNames[i], gotCodes[i])
		}
	}
	if err := markers.Close(); err != nil {
		t.Error(err)
	}
}

func rivalsAreRefused(t *testing.T) {
	for range 2 {
		markers, err := OpenMarkers("twin")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = markers.Close() })
	}
	// On a loaded machine the second may miss its turn to answer.
	for range 10 {
		driver := newDriver(input.Tracker{Device: "lsl:twin"})
		if _, err := driver.Open(); err != nil && strings.Contains(err.Error(), "several LSL streams") {
			return
		} else if err == nil {
			_ = driver.Close()
		}
	}
	t.Error("one of them was taken")
}

func TestSendNeverWaitsOrAllocates(t *testing.T) {
	m := Markers{queue: make(chan display.Marker, 1)}
	if inputtest.NoAllocation(t, func() { m.Send(display.Marker{Name: "dot"}) }); m.dropped.Load() == 0 {
		t.Error("what did not fit was not counted")
	}
}

func TestAMissingLibraryNamesTheRemedy(t *testing.T) {
	t.Setenv(LibraryVariable, t.TempDir()+"/liblsl.so")
	if _, err := OpenMarkers("x"); err == nil || !strings.Contains(err.Error(), LibraryVariable) {
		t.Errorf("got %v", err)
	}
}

func description(format string, names ...string) string {
	return fmt.Sprintf("<info><name>eyes</name><channel_count>%d</channel_count><channel_format>%s</channel_format><desc><channels><channel><label>%s"+
		"</label></channel></channels></desc></info>", len(names), format, strings.Join(names, "</label></channel><channel><label>"))
}

func TestChannelsAreFoundByLabelOrNumber(t *testing.T) {
	decoder, err := NewDecoder(description("float32", "Y", "X", "ok", "pupil"), input.Tracker{
		Gaze: &input.Stream{Screen: labels("x 1"), Confidence: "OK"}, Extra: map[string]input.Stream{"size": {Values: labels("pupil")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var out tracking.Batch
	numbers := []float64{0.25, 0.75, 0.5, 3.5}
	inputtest.NoAllocation(t, func() { out.Reset(); decoder.Decode(numbers, nil, 1, 1, &out) })
	if gaze, size := out.Samples[0], out.Samples[1]; gaze.X != 0.75 || gaze.Y != 0.25 || !gaze.Invalid || size.Values[0] != 3.5 {
		t.Errorf("got %+v", out.Samples)
	}
}

func TestWrongChannelsAreExplained(t *testing.T) {
	for want, c := range map[string][2]string{
		`no channel "3": use a number from 1 to 2`: {description("int16", "a", "b"), "1 3"},
		`one of its labels ["a" "b"]`:              {description("int16", "a", "b"), "a c"},
		`several channels are labelled "a"`:        {description("int16", "a", "A"), "a 2"},
		"too much to take in":                      {strings.Replace(description("int16", "a", "b"), "<name>", "<nominal_srate>1e12</nominal_srate><name>", 1), "1 2"},
		"hold text":                                {description("string", "a", "b"), "1 2"},
		"too many to journal":                      {description("int16", make([]string, 33)...), ""},
	} {
		if _, err := NewDecoder(c[0], input.Tracker{Gaze: &input.Stream{Screen: labels(c[1])}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(description("float32", "x", "y", "z"), "x")
	f.Fuzz(func(t *testing.T, description, label string) {
		for _, settings := range []input.Tracker{{}, {Finger: &input.Stream{Position: []input.Label{input.Label(label), "1", "2"}}}} {
			if d, err := NewDecoder(description, settings); err == nil {
				var out tracking.Batch
				if d.Decode(make([]float64, d.Channels), make([]string, d.Channels), 1, 1, &out); len(out.Samples) != 1 {
					t.Fatalf("got %+v", out)
				}
			}
		}
	})
}
