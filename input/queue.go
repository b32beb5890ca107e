package input

import (
	"sync"
	"sync/atomic"

	"handeye/units"
)

const (
	queueLength = 1 << 15
	// sampleLimit keeps room for keys and touches, however hard a tracker floods.
	sampleLimit = queueLength * 3 / 4
)

// Queue carries events from any number of drivers to the loop.
type Queue struct {
	events chan Event
	urgent chan struct{}

	mutex   sync.Mutex
	dropped map[string]int

	// Admit keeps these.
	roll         []Callable
	timer        units.Time
	timerIsShort bool
	lastLoss     atomic.Int64 // when the latest DeviceLost arrived
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{events: make(chan Event, queueLength), urgent: make(chan struct{}, 1), dropped: map[string]int{}}
}

// Events returns the end that the loop reads.
func (q *Queue) Events() <-chan Event { return q.events }

// Urgent is signalled by each event that is not a sample. Samples can wait, and waking for each would waste a core.
func (q *Queue) Urgent() <-chan struct{} { return q.urgent }

// Push never blocks. What does not fit is counted, and reported as an Overflow ahead of that source's next event.
func (q *Queue) Push(e Event) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	limit := queueLength - 1
	if e.IsSample() {
		limit = sampleLimit
	}
	if len(q.events) >= limit {
		q.dropped[e.Source]++
		return
	}
	if count := q.dropped[e.Source]; count > 0 {
		delete(q.dropped, e.Source)
		q.events <- Event{Kind: Overflow, Source: e.Source, Time: e.Arrived, Arrived: e.Arrived, ID: count}
	}
	q.events <- e
	if e.Kind == DeviceLost {
		q.lastLoss.Store(int64(e.Arrived))
	}
	if !e.IsSample() {
		select {
		case q.urgent <- struct{}{}:
		default:
		}
	}
}
