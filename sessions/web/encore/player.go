package encore

import (
	"fmt"
	"math"
	"sort"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/web/archive"
	"handeye/units"
)

// player is a task that shows journalled scenes. It is never verified, so unlike other tasks it may read a file.
type player struct {
	session  *archive.Archive
	overview *archive.Overview
	setup    *protocol.Setup

	at, speed float64
	held      bool
	lastFrame units.Time
	// clips holds the second of the session that is on screen and the next, by their starts.
	clips   map[float64]*loading
	scene   display.Scene
	failure error
}

// loading is a clip that is read off the loop. Its fields are set before done is closed.
type loading struct {
	done chan struct{}
	clip *archive.Clip
	err  error
}

func newPlayer(session *archive.Archive, overview *archive.Overview, at, speed float64) *player {
	return &player{session: session, overview: overview, at: at, speed: speed, clips: map[float64]*loading{}}
}

func (p *player) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	p.setup, p.lastFrame = setup, 0
	stage.Animate(true)
	p.show(protocol.Soonest, stage)
}

func (*player) InTrial() bool { return false }

func (p *player) Handle(e input.Event, stage protocol.Stage) {
	switch e.Kind {
	case input.KeyDown:
		p.press(e.Name, stage)
	case input.Frame:
		if p.lastFrame != 0 && !p.held {
			p.at += p.speed * e.Time.Sub(p.lastFrame).Seconds()
		}
		if p.lastFrame = e.Time; p.at > p.overview.Duration {
			stage.End(true, "the session is over")
		}
		p.show(e.Time, stage)
	}
}

func (p *player) press(key string, stage protocol.Stage) {
	trials := p.overview.Trials
	next := sort.Search(len(trials), func(i int) bool { return trials[i].Start > p.at })
	switch key {
	case "q":
		stage.End(true, "stopped")
	case input.KeySpace:
		p.held = !p.held
	case "up":
		p.speed = min(2*p.speed, fastest)
	case "down":
		p.speed = max(p.speed/2, slowest)
	case "right":
		if next < len(trials) {
			p.at = trials[next].Start
		}
	case "left":
		if p.at = 0; next >= 2 {
			p.at = trials[next-2].Start
		}
	}
	stage.Tell(fmt.Sprintf("%.1f of %.1f s, at %gx", p.at, p.overview.Duration, p.speed), true)
}

// show asks for the scene that was on screen, less its trigger and patch: nothing is being recorded.
func (p *player) show(due units.Time, stage protocol.Stage) {
	second := math.Floor(p.at)
	current, ahead := p.load(second), p.load(second+1)
	clear(p.clips)
	p.clips[second], p.clips[second+1] = current, ahead
	if <-current.done; current.err != nil {
		p.failure = current.err
		stage.End(false, current.err.Error())
		return
	}
	frames := current.clip.Frames
	p.scene.CopyFrom(&display.Scene{})
	if i := sort.Search(len(frames), func(i int) bool { return frames[i].Time > p.at }); i > 0 {
		p.scene.CopyFrom(frames[i-1].Scene)
	}
	p.scene.Trigger, p.scene.Patch = 0, false
	if p.overview.Simulated {
		screen := p.setup.Screen
		p.scene.Items = append(p.scene.Items, display.Item{
			Shape: display.Text, Text: "SIMULATED", At: screen.FromFraction(0.5, 0.97), Size: screen.HeightCM / 45, Color: display.Color{0.2, 0.12, 0.01, 1},
		})
	}
	stage.Show(&p.scene, due)
}

func (p *player) load(second float64) *loading {
	if l := p.clips[second]; l != nil {
		return l
	}
	l := &loading{done: make(chan struct{})}
	go func() {
		defer close(l.done)
		l.clip, l.err = p.session.Clip(second, second+1)
	}()
	return l
}
