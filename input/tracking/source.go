// Package tracking does for every tracker what is not particular to its protocol: it maps the device's clock to ours,
// converts units and axes, aligns, notices silence, drops stale samples, limits the rate and keeps counts.
package tracking

import (
	"time"

	"handeye/input"
	"handeye/units"
)

// PollWait is how long a Source waits on a quiet device, if it has the choice.
const PollWait = 20 * time.Millisecond

// Source speaks one tracker's protocol. One goroutine makes all the calls.
type Source interface {
	// Open connects and starts the stream. Its error names the cause and the remedy. It may add samples to out.
	Open(out *Batch) (Device, error)
	// Poll waits briefly for the device, and adds what came to out. io.EOF means that it hung up in good order.
	Poll(out *Batch) error
	// Close stops the stream and releases the device.
	Close() error
}

// Device describes an opened tracker.
type Device struct {
	input.Info
	// Metres is the length of its unit, and Axes its axes, unless the rig says otherwise.
	Metres float64
	Axes   input.Axes
	// Sporadic is set for a stream of events, whose silence means nothing.
	Sporadic bool
	// Unhurried is set if the samples' times do not depend on when they are read.
	Unhurried bool
	// TellsJumps is set if the source follows the jumps of the device's clock itself, and reports each in a Batch.
	TellsJumps bool
	// Hint says what to check when it sends no samples.
	Hint string
}

// Batch is what one read of a device gave.
type Batch struct {
	// Arrived is when it was read, and Waited how long the system is known to have held it before that.
	Arrived units.Time
	Waited  time.Duration
	Samples []Sample
	// Garbled counts messages that could not be read.
	Garbled int
	// JumpedAfter, unless 0, says that the device has told a time which shows its clock to have jumped since then.
	JumpedAfter units.Time
	// Notice is something that the device has said for the experimenter.
	Notice string
	// Complaint says what to do about the garbled messages, should nothing else ever come.
	Complaint string
}

// Add appends a sample.
func (b *Batch) Add(s Sample) { b.Samples = append(b.Samples, s) }

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() { *b = Batch{Samples: b.Samples[:0]} }

// Sample is one measurement, in the device's own units, axes and time.
type Sample struct {
	Kind input.Kind
	// Body names what was measured. A rig may call it by its Alias too.
	Body, Alias string

	// Stamp is the device's time in nanoseconds, unwrapped, unless the device is Clockless.
	Stamp     int64
	Clockless bool
	// Stale means that what its time rests on, its arrival if it is Clockless or else an exchange, was held up.
	Stale bool
	// Age is how much of the time from measurement to arrival is known, such as time on a serial wire.
	Age time.Duration
	// Exchanged, unless 0, is Stamp on our clock, as found by asking the device the time.
	Exchanged units.Time
	// Number rises by one with each of the body's samples, if the device is one that has Numbered them.
	Number   int64
	Numbered bool

	Invalid      bool
	Pose         units.Pose
	Vector, Spin units.Vec3
	// X and Y place gaze in a picture, from its top left corner. They count as pixels or fractions if InPicture.
	X, Y      float64
	InPicture bool
	// Values or Texts hold the channels of an input.ValueSample, until the next Poll.
	Values []float64
	Texts  []string
}

// Counter unwraps a 16 or 32 bit counter. A step of over half its range counts as a step back.
type Counter[T uint16 | uint32] struct {
	total   int64
	started bool
}

// Unwrap returns the full value of the counter's next reading.
func (c *Counter[T]) Unwrap(reading T) int64 {
	step := int64(reading - T(c.total))
	if span := int64(^T(0)) + 1; c.started && step >= span/2 {
		step -= span
	}
	c.total, c.started = c.total+step, true
	return c.total
}

// MaxBodies is the most bodies that one device may have. More are counted as garbled.
const MaxBodies = 1024

// Names makes each body's name once, so that decoding allocates nothing.
type Names[K comparable] struct{ known map[K][2]string }

// Label sets a sample's Body and Alias, from spell if the key is new. It fails once there are too many bodies.
func (n *Names[K]) Label(s *Sample, key K, spell func(K) (body, alias string)) bool {
	names, known := n.known[key]
	if !known {
		if len(n.known) >= MaxBodies {
			return false
		}
		if n.known == nil {
			n.known = map[K][2]string{}
		}
		names[0], names[1] = spell(key)
		n.known[key] = names
	}
	s.Body, s.Alias = names[0], names[1]
	return true
}
