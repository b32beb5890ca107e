package timed

import (
	"math/rand/v2"
	"slices"
)

// firstValues returns a trial on which every variable has its first value.
func (s *Study) firstValues() values {
	trial := make(values, len(s.variables))
	for i, v := range s.variables {
		trial[i] = v.possible()[0]
	}
	return trial
}

// axis is the variables that change together, with the values of each.
type axis struct {
	leader   *variable
	members  []*variable
	possible [][]value
}

func axesOf(variables []*variable) (axes []axis) {
	for _, v := range variables {
		if v == nil {
			continue
		}
		i := slices.IndexFunc(axes, func(a axis) bool { return a.leader == v.leader })
		if i < 0 {
			i, axes = len(axes), append(axes, axis{leader: v.leader})
		}
		if a := &axes[i]; !slices.Contains(a.members, v) {
			a.members, a.possible = append(a.members, v), append(a.possible, v.possible())
		}
	}
	return axes
}

// eachCase visits every combination of the variables' values, some of which may be nil, until visit returns false.
// All others keep their first. Where there are too many, it visits a fixed sample that favours the ends of each range.
func (s *Study) eachCase(variables []*variable, visit func(trial values) bool) {
	axes, cases := axesOf(variables), 1
	for _, a := range axes {
		cases = min(cases*len(a.possible[0]), maxCases+1)
	}
	trial, random := s.firstValues(), rand.New(rand.NewPCG(1, 1))
	for index := range cases {
		for _, a := range axes {
			count := len(a.possible[0])
			level := index % count
			if index /= count; cases > maxCases {
				if level = random.IntN(count); a.leader.kind >= jittered && random.IntN(2) == 0 {
					level = random.IntN(2) * (count - 1)
				}
			}
			for i, v := range a.members {
				trial[v.index] = a.possible[i][level]
			}
		}
		if !visit(trial) {
			return
		}
	}
}
