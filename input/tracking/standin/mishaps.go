package standin

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Mishap is what is wrong with a stand-in.
type Mishap struct {
	// Step is added to its clock.
	Step   time.Duration
	Silent bool
	// Haste, if over 1, multiplies its rate.
	Haste float64
	// Noise is the share of its messages that get random bytes put into them.
	Noise float64
}

// Mishaps lets a test change a stand-in's Mishap while it plays.
type Mishaps struct {
	mutex   sync.Mutex
	current Mishap
	random  *rand.Rand
}

// NewMishaps returns those of a sound device, with a seed for its noise.
func NewMishaps(seed uint64) *Mishaps { return &Mishaps{random: rand.New(rand.NewPCG(seed, 0))} }

// Change alters the mishap.
func (m *Mishaps) Change(change func(*Mishap)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	change(&m.current)
}

func (m *Mishaps) now() (mishap Mishap) {
	if m != nil {
		m.Change(func(current *Mishap) { mishap = *current })
	}
	return mishap
}

// Garble returns a message as it is to be sent.
func (m *Mishaps) Garble(message []byte) []byte {
	if m.now().Noise == 0 {
		return message
	}
	m.Change(func(current *Mishap) {
		if m.random.Float64() < current.Noise {
			noise := make([]byte, 9+m.random.IntN(100))
			for i := range noise {
				noise[i] = byte(m.random.Uint32())
			}
			at := m.random.IntN(len(message) + 1)
			message = slices.Concat(message[:at], noise, message[at:])
		}
	})
	return message
}
