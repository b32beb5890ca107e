package training

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"handeye/model/features"
)

func TestTheSplitHasThePapersSharesAndKeepsPeopleApart(t *testing.T) {
	study := &Study{Throws: []Throw{{Example: features.Example{Participant: "0", LeftOut: features.Gap}}}}
	for i := range 1350 {
		study.Throws = append(study.Throws, Throw{Example: features.Example{Participant: strconv.Itoa(i % 10)}})
	}
	for byParticipant, want := range map[bool]map[string]int{
		false: {partTraining: 918, partValidation: 162, partTest: 270, "": 1},
		true:  {partTraining: 945, partValidation: 135, partTest: 270, "": 1},
	} {
		parts, err := study.split(1, byParticipant)
		counts, pairs := map[string]int{}, map[[2]string]bool{}
		for i, part := range parts {
			counts[part]++
			pairs[[2]string{study.Throws[i].Participant, part}] = true
		}
		if err != nil || !maps.Equal(counts, want) || byParticipant != (len(pairs) == 11) {
			t.Errorf("by participant %v: %v, with %d pairs of person and part, %v", byParticipant, counts, len(pairs), err)
		}
		if other, _ := study.split(2, byParticipant); slices.Equal(other, parts) {
			t.Error("another seed gives the same split")
		}
	}
}
