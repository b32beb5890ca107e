package catching

import (
	"slices"

	"handeye/protocol"
	"handeye/units"
)

// Random streams. Each attempt at a throw has its own, so a repeat or a pause changes no other throw.
const (
	streamPractice = iota
	streamMain
	streamRepeats
	streamTargets
	streamFirstThrow

	maxRepeats = 20
)

type condition struct{ pre, post units.Milliseconds }

func (s *settings) conditions() (all []condition) {
	for _, pre := range s.Timing.PreBlank {
		for _, post := range s.Timing.PostBlank {
			all = append(all, condition{pre, post})
		}
	}
	return all
}

// planned is an attempt at one of the plan's throws. Practice and main throws are each numbered from 1.
type planned struct {
	condition
	practice        bool
	number, attempt int
}

func (p planned) stream() uint64 {
	throw := p.number
	if p.practice {
		throw += maxThrows
	}
	return uint64(streamFirstThrow + throw*(maxRepeats+1) + p.attempt)
}

// schedule returns the practice, which goes through all conditions before it repeats one, then the main throws.
func (s *settings) schedule(plan protocol.Plan) (queue []planned) {
	add := func(conditions []condition, practice bool) {
		for i, c := range conditions {
			queue = append(queue, planned{c, practice, i + 1, 1})
		}
	}
	shuffled := func(conditions []condition, shuffle func(int, func(i, j int))) []condition {
		shuffle(len(conditions), func(i, j int) { conditions[i], conditions[j] = conditions[j], conditions[i] })
		return conditions
	}
	main := shuffled(slices.Repeat(s.conditions(), s.Plan.Repetitions), plan.Random(streamMain).Shuffle)
	if plan.Trials > 0 {
		main = main[:min(plan.Trials, len(main))]
	} else {
		var practice []condition
		for random := plan.Random(streamPractice); len(practice) < s.Plan.Practice; {
			practice = append(practice, shuffled(s.conditions(), random.Shuffle)...)
		}
		add(practice[:s.Plan.Practice], true)
	}
	add(main, false)
	return queue
}

// repeatLater puts another attempt at a random place in the queue, and not next unless nothing else is left.
func (t *task) repeatLater(p planned) {
	p.attempt++
	place := 0
	if len(t.queue) > 0 {
		place = 1 + t.repeats.IntN(len(t.queue))
	}
	t.queue = slices.Insert(t.queue, place, p)
}
