package sessions

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/station"
	"handeye/units"
)

const (
	// A longer session's length is worked out from so many trials, or so long.
	rehearsedTrials = 2500
	rehearsedTime   = 3 * time.Hour
	mostMoments     = 18
)

// Rehearsal is what a simulated session shows of a protocol. Nothing of it is stored.
type Rehearsal struct {
	Practice, Main int
	// Length is at the simulated person's pace, with the shortest rests.
	Length time.Duration
	// Moments are the scenes up to the end of the first main trial's feedback.
	Moments []Moment
}

// Moment is a scene, and how long it stayed much the same.
type Moment struct {
	Scene display.Scene
	Lasts time.Duration
	// Moves is set if the scene changed meanwhile. It is then as it was half way through.
	Moves bool

	onset  units.Time
	frames []display.Scene
}

// Rehearse plays a design with its simulated person on an imagined rig.
func (l *Lab) Rehearse(ctx context.Context, design *Design, setup *protocol.Setup) (*Rehearsal, error) {
	description := design.Protocol.Describe()
	if err := l.Covers(design.Files[description.Font], description.Texts); err != nil {
		return nil, err
	}
	r := &Rehearsal{Main: description.Trials}
	practice := slices.IndexFunc(description.Columns, func(c protocol.Column) bool { return c.Name == "practice" })
	var first, elapsed units.Time
	done := 0
	err := l.rehearse(ctx, design.Protocol, setup, 0, func(step *journal.Step) bool {
		for _, cells := range step.Trials {
			if done++; practice >= 0 && cells[practice] == true {
				r.Practice++
			}
		}
		if first == 0 {
			first = step.Event.Arrived
		}
		elapsed = step.Event.Arrived - first
		return done < rehearsedTrials && time.Duration(elapsed) < rehearsedTime
	})
	if err != nil {
		return nil, err
	}
	if r.Main == 0 {
		r.Main = done - r.Practice
	}
	r.Length = time.Duration(float64(elapsed) * max(1, float64(r.Practice+r.Main)/float64(max(done, 1))))
	return r, l.rehearse(ctx, design.Protocol, setup, 1, r.watch)
}

// watch keeps each scene that differs from the last in more than where things are.
func (r *Rehearsal) watch(step *journal.Step) bool {
	const mostFrames = 1000
	if step.Scene == nil {
		return true
	}
	var scene display.Scene
	scene.CopyFrom(step.Scene)
	if len(r.Moments) > 0 {
		last := &r.Moments[len(r.Moments)-1]
		last.Lasts = step.Event.Time.Sub(last.onset)
		if isContinued(&last.Scene, &scene) {
			if last.Moves = last.Moves || !last.Scene.Equal(&scene); len(last.frames) < mostFrames {
				last.frames = append(last.frames, scene)
			}
			last.Scene = last.frames[len(last.frames)/2]
			return true
		}
	}
	if scene.Name == protocol.SceneFinished || len(r.Moments) == mostMoments {
		return false
	}
	r.Moments = append(r.Moments, Moment{Scene: scene, onset: step.Event.Time})
	return true
}

// isContinued reports whether two scenes have the same name and the same things in them.
func isContinued(a, b *display.Scene) bool {
	return a.Name == b.Name && len(a.World.Solids) == len(b.World.Solids) && slices.EqualFunc(a.Items, b.Items, func(x, y display.Item) bool {
		x.At, x.Wave.Phase = y.At, y.Wave.Phase
		return x == y
	})
}

// watcher is a recorder that keeps nothing, and stops the session once watch returns false.
type watcher struct {
	watch   func(*journal.Step) bool
	queue   *input.Queue
	stopped bool
}

func (w *watcher) Add(step *journal.Step) {
	if step.Event != nil && !w.stopped && !w.watch(step) {
		w.stopped = true
		w.queue.Push(input.Event{Kind: input.Stop})
	}
}

func (*watcher) Await() error { return nil }

func (l *Lab) rehearse(ctx context.Context, p protocol.Protocol, setup *protocol.Setup, trials int, watch func(*journal.Step) bool) error {
	header := &journal.Session{Task: p.Describe().Task, Plan: protocol.Plan{Participant: "rehearsal", Seed: 1, Trials: trials}, Simulated: &journal.Simulation{}}
	if orders := p.Describe().Orders; len(orders) > 0 {
		header.Plan.Order = orders[0]
	}
	task := p.NewTask(header.Plan)
	participant, err := l.Cast(task, header)
	if err != nil {
		return err
	}
	st := station.Virtual(*setup)
	_, err = st.Play(ctx, loop.New(task, loop.Options{Participant: participant, Columns: len(p.Describe().Columns)}), st.Ends.Clock.Now(), &watcher{watch: watch, queue: st.Ends.Queue}, io.Discard)
	if err != nil {
		return fmt.Errorf("a rehearsal with a simulated person failed: %w", err)
	}
	return ctx.Err()
}

// String gives the number of trials and the length.
func (r *Rehearsal) String() string {
	return fmt.Sprintf("%d main trials, after %d of practice. At a simulated person's pace, with the shortest rests, they take %.0f min.\n",
		r.Main, r.Practice, max(r.Length.Minutes(), 1))
}

// Caption says what part a moment plays.
func (m *Moment) Caption() string {
	caption := fmt.Sprintf("%s: %.0f ms", m.Scene.Name, units.InMilliseconds(m.Lasts))
	if m.Moves {
		caption += ", moving (shown half way)"
	}
	return caption
}
