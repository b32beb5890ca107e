// Package responder is a simulated person for any task that can say what it asks for: keys, touches, a hold or a
// steady gaze. It is mostly right, its reaches obey Fitts's law, and under a staircase it has a threshold.
package responder

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/model/quest"
	"handeye/units"
)

const (
	usualAccuracy = 0.9
	lapses        = 0.02
	// exponent is the Weibull slope on a logarithmic ladder. linearSlope is that over the whole of a linear one.
	exponent    = 3.5
	linearSlope = 16

	pressTime = 70 * time.Millisecond
	gazeStep  = 4 * time.Millisecond
	// A reach takes reachBase, and reachPerBit for each bit of its index of difficulty.
	reachBase   = 100 * time.Millisecond
	reachPerBit = 90 * time.Millisecond
	homeContact = 1
)

// Person does as briefed.
type Person struct {
	brief     func(onset units.Time) input.Briefing
	threshold float64
	seed      uint64
	source    *rand.PCG
	random    *rand.Rand

	home    units.Point
	holding bool
}

// New returns a person with the given threshold. With NaN, it is half way along the staircase.
func New(random *rand.Rand, threshold float64, brief func(onset units.Time) input.Briefing) *Person {
	source := rand.NewPCG(0, 0)
	return &Person{brief: brief, threshold: threshold, seed: random.Uint64(), source: source, random: rand.New(source)}
}

// See shows the person a scene.
func (p *Person) See(_ *display.Scene, onset units.Time, act func(input.Event)) {
	b := p.brief(onset)
	if b.Act == "" {
		return
	}
	// Chance is seeded by the trial, so that an interruption changes nothing.
	p.source.Seed(p.seed, uint64(b.Trial)<<8+uint64(b.Act[0]))
	soon := onset.Add(p.about(400 * time.Millisecond))
	switch b.Act {
	case "key":
		press(b.Key, soon, act)
	case "touch":
		tap(&b, b.Where(0), soon, act)
	case "hold":
		p.home, p.holding = b.Where(0), true
		act(touch(&b, input.TouchDown, homeContact, p.home, soon))
	case "gaze":
		place := b.Where(0)
		for at := soon; at.Sub(soon) <= b.Steady+gazeStep; at = at.Add(gazeStep) {
			act(input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at, Arrived: at, Vector: units.Vec3{place.X, place.Y, -b.Screen.DistanceCM}.Normalize()})
		}
	default:
		p.respond(&b, onset, act)
	}
}

func (p *Person) about(usual time.Duration) time.Duration {
	return time.Duration(float64(usual) * math.Exp(0.15*p.random.NormFloat64()))
}

// accuracy returns the chance of doing the right thing.
func (p *Person) accuracy(b *input.Briefing) float64 {
	if b.Easy == b.Hard {
		return usualAccuracy
	}
	scale, slope := func(level float64) float64 { return level }, linearSlope/math.Abs(b.Easy-b.Hard)
	if b.Logarithmic {
		scale, slope = func(level float64) float64 { return math.Log(math.Abs(level)) }, exponent
	}
	threshold := scale(p.threshold)
	if math.IsNaN(threshold) {
		threshold = (scale(b.Easy) + scale(b.Hard)) / 2
	}
	ease := math.Copysign(slope, scale(b.Easy)-scale(b.Hard)) * (scale(b.Level) - threshold)
	return quest.WeibullRate(ease, b.Chance, b.Rate, lapses)
}

func (p *Person) respond(b *input.Briefing, onset units.Time, act func(input.Event)) {
	right := p.random.Float64() < p.accuracy(b)
	wrongKeys := slices.DeleteFunc(slices.Clone(b.Keys), func(key string) bool { return strings.EqualFold(key, b.Key) })
	if b.Withhold && right || !b.Withhold && !right && b.Key != "" && len(wrongKeys) == 0 {
		return
	}
	reach := p.about(200 * time.Millisecond)
	if p.holding && b.Radius > 0 {
		bits := math.Log2(1 + b.Where(0).Sub(p.home).Length()/(2*b.Radius))
		reach = p.about(reachBase + time.Duration(bits*float64(reachPerBit)))
	}
	reach = min(reach, b.Movement*9/10)
	after := max(p.about(250*time.Millisecond)+reach, b.Earliest+p.about(100*time.Millisecond))
	if after > b.Latest {
		after = b.Earliest + time.Duration((0.6+0.35*p.random.Float64())*float64(max(b.Latest-b.Earliest, 0)))
	}
	if p.holding {
		act(touch(b, input.TouchUp, homeContact, p.home, onset.Add(max(after-reach, after/4))))
		p.holding = false
	}
	switch {
	case b.Key == "":
		tap(b, p.land(b.Where(after), b.Radius, right), onset.Add(after), act)
	case right || len(wrongKeys) == 0:
		press(b.Key, onset.Add(after), act)
	default:
		press(wrongKeys[p.random.IntN(len(wrongKeys))], onset.Add(after), act)
	}
}

// land scatters a good reach within the radius, and puts a bad one well outside it.
func (p *Person) land(aim units.Point, radius float64, right bool) units.Point {
	distance := radius * 0.85 * math.Sqrt(p.random.Float64())
	if !right {
		distance = radius * (1.5 + p.random.Float64())
	}
	sin, cos := math.Sincos(2 * math.Pi * p.random.Float64())
	return units.Point{X: aim.X + distance*cos, Y: aim.Y + distance*sin}
}

func press(key string, at units.Time, act func(input.Event)) {
	e := input.Event{Kind: input.KeyDown, Source: input.Keyboard, Name: strings.ToLower(key), Time: at, Arrived: at}
	act(e)
	e.Kind, e.Time, e.Arrived = input.KeyUp, at.Add(pressTime), at.Add(pressTime)
	act(e)
}

func tap(b *input.Briefing, place units.Point, at units.Time, act func(input.Event)) {
	act(touch(b, input.TouchDown, 0, place, at))
	act(touch(b, input.TouchUp, 0, place, at.Add(pressTime)))
}

func touch(b *input.Briefing, kind input.Kind, contact int, place units.Point, at units.Time) input.Event {
	x, y := b.Screen.Fraction(place)
	return input.Event{Kind: kind, Source: input.Touch, ID: contact, Time: at, Arrived: at, X: x, Y: y}
}
