package training

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"handeye/model/features"
)

// The parts of a split, as throws.csv names them.
const (
	partTraining   = "training"
	partValidation = "validation"
	partTest       = "test"
)

// The paper's shares. The rest is the training part.
const (
	validationShare = 0.12
	testShare       = 0.20
)

// split returns each throw's part, or "" for one that is left out.
func (s *Study) split(seed uint64, byParticipant bool) ([]string, error) {
	unitOf, kind := strconv.Itoa, "usable throws"
	if byParticipant {
		unitOf, kind = func(i int) string { return s.Throws[i].Participant }, "participants with usable throws, to split by participant"
	}
	var units []string
	partOf := map[string]string{}
	for i, t := range s.Throws {
		if unit := unitOf(i); t.LeftOut == "" && partOf[unit] == "" {
			units, partOf[unit] = append(units, unit), partTraining
		}
	}
	if len(units) < 3 {
		return nil, fmt.Errorf("training needs at least 3 %s, and there are %d: add data", kind, len(units))
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	count := func(share float64) int { return max(1, int(math.Round(share*float64(len(units))))) }
	for i, unit := range units[:count(testShare)+count(validationShare)] {
		if partOf[unit] = partValidation; i < count(testShare) {
			partOf[unit] = partTest
		}
	}
	parts := make([]string, len(s.Throws))
	for i, t := range s.Throws {
		if t.LeftOut == "" {
			parts[i] = partOf[unitOf(i)]
		}
	}
	return parts, nil
}

// part returns those of a part's throws that were seen for a window's length, and how many were not.
func (j *job) part(name string, frames int) (examples []features.Example, tooShort int) {
	for i, t := range j.study.Throws {
		if j.parts[i] == name && len(t.Seen) >= frames {
			examples = append(examples, t.Example)
		} else if j.parts[i] == name {
			tooShort++
		}
	}
	return examples, tooShort
}

// fingerprint differs if the weights would, whatever the window and the number of epochs.
func (j *job) fingerprint() string {
	hash := sha256.New()
	fmt.Fprint(hash, j.Schedule, j.study.Streams, j.study.Simulated)
	var bytes []byte
	for i, t := range j.study.Throws {
		if j.parts[i] == "" {
			continue
		}
		bytes = append(bytes[:0], j.parts[i]...)
		add := func(row []float32) {
			for _, value := range row {
				bytes = appendFloat(bytes, value)
			}
			bytes = append(bytes, make([]byte, 4*(features.Count-len(row)))...) // as in stored checkpoints' fingerprints
		}
		for _, row := range t.Seen {
			add(row[:])
		}
		for _, row := range t.Targets {
			add(row[:])
		}
		hash.Write(bytes)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
