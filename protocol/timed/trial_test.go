package timed

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

func repeats(n int) string { return fmt.Sprintf("design.repeats = %d\n", n) }

const twoDots = `
[stimuli]
first = { shape = "disc", size_cm = 1, off_ms = 110, trigger = 1 }
second = { shape = "disc", size_cm = 2, at_cm = [5, 0], on_ms = 290, off_ms = 400, trigger = 11 }
[phases]
ready = { until = "key" }
reach = { show = ["first", "second"], until = "response" }
[response]
to = "second"
movement_deadline_ms = 700
give_up_ms = 1000
play_out = true
trigger = 2
[outcomes]
hit = { touch = "second", points = 4, tone_hz = 880 }
late = { points = -1 }
`

func pressSpace(a *actor) { a.key("space", 95) } // 5 ms before a refresh at 100 Hz

func tapAt(x, after float64) func(*actor) { return func(a *actor) { a.tap(x, 0, after) } }

func TestEveryOutcomeOfATouchIsJudgedOnItsStamp(t *testing.T) {
	b := newBench(t, repeats(8)+twoDots, nil)
	b.on["ready"] = pressSpace
	b.on["reach"] = inTurn(tapAt(5.99, 695), tapAt(6.01, 500), tapAt(5, 695.001), tapAt(5, 289.9), tapAt(5, 290), nothing, tapAt(5, 1291),
		func(a *actor) { // stamped within the window, and delivered after it
			a.do(input.Event{Kind: input.TouchDown, Arrived: a.onset.Add(1320 * time.Millisecond)}, 1280)
		})
	rows := b.run()
	expect(t, rows, "outcome", "hit miss late early hit none none late")
	expect(t, rows, "movement_time_ms", "700 505 700.001 294.9 295 - - 1285")
	expect(t, rows, "reaction_time_ms", "405 210 405.001 -0.1 0 - - 990")
	expect(t, rows, "total_points", "4 4 3 3 7 7 7 6")
	expect(t, rows, "second_off_ms", "400 400 400 400 400 400 400 400")
	expect(t, rows[:2], "error_cm", "0.99 1.01")
	if got := fmt.Sprint(b.markers[0].Code, b.markers[1].Code, b.markers[2].Code, len(b.sounds)); got != "1 11 2 2" {
		t.Errorf("the first three markers and the count of sounds are %s", got)
	}
}

func TestChangesComeOnTheNearestRefreshAndALateOneIsFlaggedAlone(t *testing.T) {
	b := newBench(t, "design.redo_spoiled = true\n"+twoDots, nil)
	b.setup, b.on["ready"], b.on["reach"] = setupAt(60), pressSpace, tapAt(5, 500)
	b.drops = func(scene *display.Scene) bool { return scene.Trigger == 11 && len(b.rows) == 0 }
	rows := b.run()
	expect(t, rows, "timing_ok", "false true")
	expect(t, rows, "attempt", "1 2")
	expect(t, rows, "first_off_ms", "116.667 116.667")
	expect(t, rows, "second_on_intended_ms", "283.333 283.333")
	expect(t, rows, "second_on_ms", "300 283.333")
	expect(t, rows, "second_off_ms", "400 400")
}

func TestAnUnsynchronisedDisplayGivesNoVerdictOnTiming(t *testing.T) {
	b := newBench(t, "design.redo_spoiled = true\n"+twoDots, nil)
	b.setup.Display.Onsets, b.on["ready"], b.drops = display.OnsetsFromSwaps, pressSpace, func(*display.Scene) bool { return true }
	if expect(t, b.run(), "timing_ok", "-"); !strings.Contains(b.task.Summary(), "The timing of 1 is not known") {
		t.Error(b.task.Summary())
	}
}

func TestTheRigsLatenciesAreAppliedAndRawTimesKept(t *testing.T) {
	b := newBench(t, twoDots, nil)
	b.setup.Latency = protocol.Latency{Display: 8 * time.Millisecond, Touch: 20 * time.Millisecond, Key: 3 * time.Millisecond}
	b.on["ready"], b.on["reach"] = pressSpace, tapAt(5, 705)
	rows := b.run()
	for name, want := range map[string]string{
		"outcome": "hit", "movement_time_ms": "693", "movement_time_raw_ms": "710", "reaction_time_ms": "387", "reaction_time_raw_ms": "415", "key_to_light_ms": "16",
	} {
		expect(t, rows, name, want)
	}
}

func TestAFeedbackStimulusSendsItsTrigger(t *testing.T) {
	text := strings.NewReplacer("tone_hz = 880", `show = ["second", "tick"]`, "[phases]", "tick = { shape = 'ring', size_cm = 1, trigger = 20 }\n[phases]").Replace(twoDots)
	b := newBench(t, text, nil)
	b.on["ready"], b.on["reach"] = pressSpace, tapAt(5, 500)
	if b.run(); len(b.markers) != 4 || b.markers[3].Code != 20 {
		t.Errorf("the markers are %v", b.markers)
	}
}

func TestATablesNumbersAreShownAsWritten(t *testing.T) {
	b := newBench(t, `design.table = "c.csv"
stimuli.label = { shape = "text", text = "{price} {change} {digits}" }
phases.answer = { show = "label", until = "response" }
response = { to = "label", keys = "a" }`, files{"c.csv": "price,change,digits\n1.50,+5,12345678901234567891\n"})
	var shown string
	b.drops = func(scene *display.Scene) bool {
		if scene.Name == "answer" {
			shown = scene.Items[0].Text
		}
		return false
	}
	rows := b.run()
	expect(t, rows, "price", "1.5")
	if expect(t, rows, "digits", "12345678901234567891"); shown != "1.50 +5 12345678901234567891" {
		t.Errorf("the participant read %q", shown)
	}
}

func TestStaleKeysAndRestingContactsDoNotCount(t *testing.T) {
	b := newBench(t, twoDots, nil)
	b.on["ready"] = func(a *actor) {
		a.do(input.Event{Kind: input.KeyDown, Name: "space", Arrived: a.onset.Add(time.Millisecond)}, -20)
		a.do(input.Event{Kind: input.TouchDown, ID: 3, Arrived: a.onset.Add(99 * time.Millisecond)}, 90)
		pressSpace(a)
	}
	b.on["reach"] = tapAt(5, 500)
	rows := b.run()
	expect(t, rows, "ready_lasted_ms", "100")
	expect(t, rows, "outcome", "hit")
}

func TestADurationDoesNotDependOnTheJitterBeforeIt(t *testing.T) {
	b := newBench(t, repeats(40)+`
variables.wait = { from = 100, to = 300 }
stimuli.dot = { shape = "disc", size_deg = 1 }
phases = { pause = { for_ms = "{wait}" }, flash = { show = "dot", for_ms = 25 }, mask = { for_frames = 3 }, answer = { until = "response" } }
response = { to = "dot", keys = "a" }`, nil)
	b.setup, b.on["answer"] = setupAt(60), func(a *actor) { a.key("a", 10) }
	for _, r := range b.run() {
		expect(t, []row{r}, "flash_lasted_ms", "33.3333")
		expect(t, []row{r}, "reaction_time_ms", "93.3333")
		near(t, "the pause", r["pause_lasted_ms"].(float64), r["wait"].(float64), 8.4)
	}
}

func TestRulesTakeKeysVariablesTimesAndSilence(t *testing.T) {
	b := newBench(t, `
design = { order = "listed", repeats = 4 }
variables.kind = ["go", "stop"]
stimuli.sign = { shape = "text", text = "{kind} {trial}" }
phases.answer = { show = "sign", until = "response" }
response = { to = "sign", keys = ["F", "j"], give_up_ms = 800, deadline_ms = 600 }
[outcomes]
withheld = { when = { kind = "stop" }, no_response = true, hit = true }
slipped = { when = { kind = "stop" } }
quick = { key = "f", before_ms = 300, hit = true, say = "{reaction_ms} ms" }
correct = { key = "f" }`, nil)
	key := func(name string, after float64) func(*actor) {
		return func(a *actor) { a.key("x", 5); a.key(name, after) }
	}
	b.on["answer"] = inTurn(key("f", 300), nothing, key("f", 301), key("j", 200), key("j", 200), key("f", 700), nothing)
	rows := b.run()
	expect(t, rows, "outcome", "quick withheld correct slipped miss late none withheld")
	expect(t, rows, "hit", "true true true false false false false true")
	expect(t, rows, "response_key", "f - f j j f - -")
	if said, sign := b.named("feedback")[0].Items[0].Text, b.named("answer")[1].Items[0].Text; said != "300 ms" || sign != "stop 2" {
		t.Errorf("the participant read %q and %q", said, sign)
	}
}

func TestAHoldMustBeUnbrokenAndItsEndStartsTheMovement(t *testing.T) {
	b := newBench(t, repeats(3)+`
[stimuli]
home = { shape = "disc", size_cm = 2 }
bar = { shape = "line", length_cm = 8, stroke_cm = 1, orientation_deg = 45, at_cm = [10, 0] }
[phases]
ready = { show = "home", until = "hold", on = "home", steady_ms = 300 }
pause = { for_ms = 200 }
reach = { show = "bar", until = "response" }
[response]
to = "bar"
[outcomes]
hit = { touch = "bar" }`, nil)
	b.on["ready"] = inTurn(func(a *actor) {
		a.finger(input.TouchDown, 0, 0, 100)
		a.finger(input.TouchMove, 1.1, 0, 350)
		a.finger(input.TouchMove, 0.9, 0, 405)
	}, func(a *actor) { a.finger(input.Hover, 0, 0, 5) }, func(a *actor) {
		a.finger(input.TouchDown, 0, 0, 5)
		a.finger(input.TouchUp, 0, 0, 400)
	})
	b.on["reach"] = inTurn(func(a *actor) {
		a.finger(input.TouchUp, 0, 0, 220)
		a.tap(12, 2, 530)
	}, func(a *actor) {
		a.finger(input.Hover, 0.5, 0, 100)
		a.finger(input.Hover, 3, 0, 250)
		a.tap(12, -2, 500)
	})
	rows := b.run()
	expect(t, rows, "outcome", "hit miss early")
	expect(t, rows, "ready_lasted_ms", "710 310 310")
	expect(t, rows, "release_time_ms", "220 250 -")
	expect(t, rows, "movement_time_ms", "310 250 -")
}

func TestGazeMustBeSteadyAndMayBlinkButNotLeave(t *testing.T) {
	b := newBench(t, repeats(2)+`
stimuli.cross = { shape = "cross", size_deg = 1 }
[phases]
ready = { show = "cross", until = "gaze", on = "cross", within_deg = 2, steady_ms = 200, keep = true }
answer = { show = "cross", until = "response" }
[response]
to = "cross"
keys = "a"`, nil)
	b.on["ready"] = func(a *actor) {
		a.look(0, 1, 150)
		a.look(math.NaN(), 151, 250)
		a.look(1.7, 251, 300)
		a.look(1.8, 301, 310) // stray samples
		a.look(0, 311, 455)
	}
	b.on["answer"] = inTurn(func(a *actor) {
		a.look(math.NaN(), 1, 200)
		a.key("a", 300)
	}, func(a *actor) {
		a.do(input.Event{Kind: input.DeviceLost, Source: "eyes"}, 100)
		a.do(input.Event{Kind: input.DeviceFound, Source: "eyes"}, 200)
	}, func(a *actor) {
		for at := 1.0; at < 100; at += 5 { // samples of doubtful time still show the look away
			a.do(input.Event{Kind: input.GazeSample, Source: input.Gaze, Vector: units.Vec3{1.8, 0, -50}, Invalid: at > 20, Uncertain: at > 20}, at)
		}
	})
	b.on[protocol.ScenePaused] = goOn
	rows := b.run()
	expect(t, rows, "repeated", "false true")
	expect(t, rows, "ready_lasted_ms", "460 460")
	expect(t, rows, "outcome", "answered looked_away")
}

const thrown = `
[stimuli]
dot = { shape = "disc", size_cm = 1, at_cm = [-10, 0], velocity_cm_s = [20, 10], gravity_cm_s2 = 20, on_ms = 100, for_ms = 1000, hide_at_ms = 400, hide_for_ms = 300, trigger = 7 }
[phases]
fly = { show = "dot", until = "response" }
[response]
to = "dot"
[outcomes]
hit = { touch = "dot", show = "dot" }
`

func TestMotionFollowsDisplayTimeThroughAnOcclusionAndADroppedFrame(t *testing.T) {
	b := newBench(t, repeats(2)+thrown, nil)
	b.on["fly"] = inTurn(func(a *actor) { a.tap(0, 2.5, 600) }, func(a *actor) { a.tap(0, 2.5, 1200) })
	b.drops = func(*display.Scene) bool { return len(b.rows) == 1 && len(b.scenes) == 60 }
	rows := b.run()
	expect(t, rows, "outcome", "hit miss")
	expect(t, rows, "missed_frames", "0 1")
	expect(t, rows, "timing_ok", "true false")
	expect(t, rows, "dot_hide_ms", "500 500")
	expect(t, rows, "dot_return_ms", "- 800")
	expect(t, rows, "dot_off_ms", "- 1100")
	var start units.Time
	seen := 0
	for i, scene := range b.scenes {
		if scene.Name == "fly" && b.scenes[i-1].Name != "fly" {
			start = b.onsets[i].Add(100 * time.Millisecond)
		}
		if elapsed := b.onsets[i].Sub(start).Seconds(); scene.Name == "fly" && len(scene.Items) > 0 && i != 60 {
			seen++
			near(t, "the dot's error", scene.Items[0].At.Sub(units.Point{X: 20*elapsed - 10, Y: 10*elapsed - 10*elapsed*elapsed}).Length(), 0, 1e-9)
		}
	}
	if seen != 40+70-2 || len(b.markers) != 2 {
		t.Errorf("the dot was seen on %d frames, with %d markers", seen, len(b.markers))
	}
	near(t, "the feedback's dot", b.named("feedback")[0].Items[0].At.Y, 2.5, 1e-9)
}

func TestALostDeviceOrAPauseCostsNoTrial(t *testing.T) {
	b := newBench(t, repeats(2)+thrown, nil)
	b.on["fly"] = inTurn(func(a *actor) {
		a.do(input.Event{Kind: input.DeviceLost, Source: input.Touch}, 300)
		a.do(input.Event{Kind: input.DeviceFound, Source: input.Touch}, 900)
	}, func(a *actor) {
		a.key(input.KeyEscape, 200)
		a.tap(0, 2.5, 600)
	}, func(a *actor) { a.tap(0, 2.5, 600) })
	b.on[protocol.ScenePaused] = goOn
	rows := b.run()
	expect(t, rows, "outcome", "hit hit")
	expect(t, rows, "repeated", "true false")
}

// idleStage counts on nothing being asked of it that takes memory.
type idleStage struct{ protocol.Stage }

func (idleStage) Show(*display.Scene, units.Time) {}
func (idleStage) DrawAhead(*display.Scene)        {}
func (idleStage) Animate(bool)                    {}
func (idleStage) SetTimer(int, units.Time)        {}
func (idleStage) CancelTimer(int)                 {}
func (idleStage) AwaitSaved()                     {}

func TestATrialAllocatesNothing(t *testing.T) {
	b := newBench(t, `text.instructions = ""
phases.ready = { show = "home", until = "hold", on = "home" }
phases.look = { show = "home", until = "gaze", on = "home", within_deg = 2, steady_ms = 0, keep = true }
phases.fly = { show = ["home", "dot"], until = "response" }
stimuli.home = { shape = "disc", size_cm = 1 }
stimuli.dot = { shape = "disc", size_deg = 1, velocity_deg_s = [1, 1], for_ms = 1000, hide_at_ms = 200, hide_for_ms = 10 }
response.to = "dot"`, nil)
	var stage protocol.Stage = idleStage{}
	var tasks []protocol.Task
	for range 50 {
		tasks = append(tasks, b.study.NewTask(b.plan))
		tasks[len(tasks)-1].Begin(1, b.setup, stage)
	}
	count := testing.AllocsPerRun(len(tasks)-1, func() {
		task, now := tasks[0], units.Time(time.Second)
		tasks = tasks[1:]
		for _, kind := range [...]input.Kind{input.Shown, input.TouchDown, input.Timer, input.Shown, input.GazeSample, input.Shown} {
			task.Handle(input.Event{Kind: kind, Source: input.Gaze, Time: now, ID: holdTimer, X: 0.5, Y: 0.5, Vector: units.Vec3{0, 0, -1}}, stage)
		}
		for range 50 {
			now = now.Add(b.setup.Display.Period)
			for _, kind := range [...]input.Kind{input.Hover, input.Frame, input.Shown} {
				task.Handle(input.Event{Kind: kind, Time: now}, stage)
			}
		}
		if shown := task.(*Task).timeline.Shown(); shown != 3 {
			t.Errorf("the trial got to cue %d", shown)
		}
	})
	if count != 0 {
		t.Errorf("a trial allocates %v times", count)
	}
}
