// Package pointer is a simulated person for the pointing task. It follows the belief model: it plans a reach to a
// place drawn from its beliefs, and corrects toward the real target with a chance that falls with the distance.
package pointer

import (
	"math"
	"math/rand/v2"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/model/belief"
	"handeye/model/sequence"
	"handeye/units"
)

const (
	readingTime = 1500 * time.Millisecond
	holdTime    = 70 * time.Millisecond
	// The parameters hold at the paper's target onset. Correcting gets e times harder for each onsetScale later.
	paperOnset = 290 * time.Millisecond
	onsetScale = 70 * time.Millisecond
)

// Briefing is what a person knows from the instructions and the practice, and from counting the trials.
type Briefing struct {
	Screen    units.Screen
	StartKey  string
	Targets   []units.Point
	Spacing   units.Degrees
	HitRadius units.Degrees
	Deadline  time.Duration

	Block, Trial int
	// Phi and Lambda are the person's own parameters in this block.
	Phi, Lambda float64
}

// Person learns where targets appear only by seeing them.
type Person struct {
	brief  func() Briefing
	seed   uint64
	source *rand.PCG
	random *rand.Rand

	briefing Briefing
	layout   belief.Layout
	history  *belief.History
	beliefs  []float64
	seen     int // this trial's target, or -1

	key, firstDot units.Time
}

// New returns a person who asks brief before each trial.
func New(random *rand.Rand, brief func() Briefing) *Person {
	source := rand.NewPCG(0, 0)
	return &Person{brief: brief, seed: random.Uint64(), source: source, random: rand.New(source), seen: -1}
}

// See shows the person a scene.
func (p *Person) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	switch scene.Name {
	case "instructions", "finished":
		p.press(p.brief().StartKey, onset.Add(readingTime), act)
	case "fixation":
		p.prepare()
		p.key = onset.Add(time.Duration((0.3 + 0.2*p.random.Float64()) * float64(time.Second)))
		p.press(p.briefing.StartKey, p.key, act)
	case "intermediate":
		p.firstDot = onset
	case "target":
		p.reach(scene.Items[0].At, onset, act)
	}
}

// prepare takes in the last target and seeds the next trial by its number, so that an interruption changes nothing.
func (p *Person) prepare() {
	next := p.brief()
	switch {
	case p.history == nil || next.Block != p.briefing.Block:
		p.layout = belief.Arc(len(next.Targets), next.Spacing)
		p.history = belief.NewHistory(len(next.Targets), belief.Alpha, next.Lambda)
		p.beliefs = make([]float64, len(next.Targets))
	case next.Trial != p.briefing.Trial && p.seen >= 0:
		p.history.Observe(p.seen)
	}
	p.briefing, p.seen = next, -1
	p.source.Seed(p.seed, uint64(next.Trial))
}

func (p *Person) press(key string, at units.Time, act func(input.Event)) {
	e := input.Event{Kind: input.KeyDown, Source: input.Keyboard, Name: key, Time: at, Arrived: at}
	act(e)
	act(release(e, input.KeyUp))
}

func release(e input.Event, kind input.Kind) input.Event {
	e.Kind, e.Time, e.Arrived = kind, e.Time.Add(holdTime), e.Time.Add(holdTime)
	return e
}

func (p *Person) reach(dot units.Point, onset units.Time, act func(input.Event)) {
	b := p.briefing
	p.seen = 0
	for i, target := range b.Targets {
		if target.Sub(dot).Length() < b.Targets[p.seen].Sub(dot).Length() {
			p.seen = i
		}
	}
	p.history.Belief(p.beliefs)
	planned := sequence.Draw(p.random, p.beliefs)
	phi := b.Phi * math.Exp(float64(onset.Sub(p.firstDot)-paperOnset)/float64(onsetScale))
	corrected := p.random.Float64() < math.Exp(-phi*p.layout.Distance(planned, p.seen))

	// The finger comes down late in the time that is left, as people's do under this deadline.
	left := max(p.key.Add(b.Deadline).Sub(onset), time.Millisecond)
	share := min(max(0.75+0.08*p.random.NormFloat64(), 0.4), 0.98)
	at := onset.Add(time.Duration(share * float64(left)))
	x, y := b.Screen.Fraction(p.land(dot, b.Targets[planned], corrected))
	touch := input.Event{Kind: input.TouchDown, Source: input.Touch, Time: at, Arrived: at, X: x, Y: y}
	act(touch)
	act(release(touch, input.TouchUp))
}

// land scatters a corrected reach within the hit zone, and an uncorrected one around its plan but outside that zone.
func (p *Person) land(target, planned units.Point, corrected bool) units.Point {
	b := p.briefing
	aim, scatter := planned, 0.35*b.Screen.Size(b.HitRadius)
	if corrected {
		aim = target
	}
	for tries := 1; ; tries++ {
		if !corrected && tries%10_000 == 0 { // far from the centre, a zone covers much more of the glass
			scatter *= 2
		}
		place := units.Point{X: aim.X + scatter*p.random.NormFloat64(), Y: aim.Y + scatter*p.random.NormFloat64()}
		if (b.Screen.Angle(place, target) <= b.HitRadius) == corrected {
			return place
		}
	}
}
