package pointing

import (
	"slices"
	"strings"

	"handeye/model/sequence"
	"handeye/protocol"
)

// Each use of chance has its own stream, so that changing the practice leaves the main targets as they were.
const (
	targetStream = iota
	shuffleStream
	blockOrderStream
	practiceStream
)

// slot is one planned trial.
type slot struct {
	condition string
	// block is 0 for the practice and the tailoring that follows it. Main blocks count from 1.
	block, inBlock int
	target         int
	tailoring      bool
}

func (s slot) practice() bool { return s.block == 0 }

func (s *Settings) schedule(plan protocol.Plan) []slot {
	d := s.Design
	var slots []slot
	if plan.Trials == 0 {
		count := d.PracticeTrials
		if s.Tailoring.HitRate > 0 {
			count += s.Tailoring.Trials
		}
		for i, target := range sequence.Markov(plan.Random(practiceStream), count, 0, d.Weights) {
			slots = append(slots, slot{condition: Independent, inBlock: i + 1, target: target, tailoring: i >= d.PracticeTrials})
		}
	}

	sequential := sequence.Markov(plan.Random(targetStream), d.Blocks*d.TrialsPerBlock, d.Repeat, d.Weights)
	if s.given != nil {
		sequential = s.given
	}
	blockOrder := plan.Random(blockOrderStream)
	blocks := map[string][][]int{}
	for i, targets := range [][]int{sequential, sequence.Shuffled(plan.Random(shuffleStream), sequential)} {
		blocks[conditions()[i]] = sequence.Shuffled(blockOrder, slices.Collect(slices.Chunk(targets, d.TrialsPerBlock)))
	}
	order := slices.Clone(d.Conditions)
	if !strings.HasPrefix(plan.Order, order[0]) && plan.Order != "" {
		slices.Reverse(order)
	}
	if s.given != nil { // the order is the experimenter's own, so its blocks are not shuffled
		blocks[Sequential] = slices.Collect(slices.Chunk(s.given, d.TrialsPerBlock))
	}
	block := 0
	for _, condition := range order {
		for _, targets := range blocks[condition] {
			block++
			for i, target := range targets {
				slots = append(slots, slot{condition: condition, block: block, inBlock: i + 1, target: target})
			}
		}
	}
	if plan.Trials > 0 {
		slots = slots[:min(plan.Trials, len(slots))]
	}
	return slots
}

// conditions gives the order in which the belief model numbers them.
func conditions() []string { return []string{Sequential, Independent} }
