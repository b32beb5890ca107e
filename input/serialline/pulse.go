package serialline

import (
	"cmp"
	"fmt"
	"time"

	"handeye/input"
)

const (
	// ReplyLimit is how long a device may take to answer.
	ReplyLimit = time.Second
	// pingAfter is longer than a trial, since an answer on the wire would hold a response back.
	pingAfter = 5 * time.Second
)

// Pulse is a Watcher that pings a device after a long silence. A device that has never answered is left alone. One
// that has is lost when it stops, and stays lost until it answers again.
type Pulse struct {
	// Name is what the device is called in messages.
	Name string
	Ping []byte
	// After is the silence that prompts a ping. 0 means five seconds.
	After time.Duration

	answers, pinged bool
}

// Greet sends a first command, and waits for the decoder's count of answers to rise.
func (p *Pulse) Greet(line *Line, command []byte, answers *int) error {
	answered, err := line.Ask(command, ReplyLimit, answers)
	if err != nil {
		return err
	}
	if p.answers && !answered {
		return p.Silent(line)
	}
	p.answers, p.pinged = answered, false
	return nil
}

// Answers reports whether the device answered its greeting.
func (p *Pulse) Answers() bool { return p.answers }

// Unanswered returns the fault of a device that did not.
func (p *Pulse) Unanswered(line *Line) input.Fault {
	return input.Fault{
		Problem: fmt.Sprintf("the %s on %s does not answer, so its settings are unknown", p.Name, line.Path),
		Remedy:  "some never do, and work all the same; if `handeye listen` shows nothing from it, check its power, cable and baud rate",
	}
}

// Watch implements Watcher.
func (p *Pulse) Watch(line *Line, silence time.Duration) error {
	switch after := cmp.Or(p.After, pingAfter); {
	case !p.answers || silence < after:
		p.pinged = false
	case !p.pinged:
		p.pinged = true
		return line.Write(p.Ping)
	case silence > after+ReplyLimit:
		return p.Silent(line)
	}
	return nil
}

// Silent returns the error of a device that shows no sign of life.
func (p *Pulse) Silent(line *Line) error {
	return fmt.Errorf("the %s on %s has fallen silent: check its power and its cable", p.Name, line.Path)
}

// Ask sends a command, and reports whether the decoder's count of answers rose in time.
func (l *Line) Ask(command []byte, limit time.Duration, answers *int) (bool, error) {
	before := *answers
	if err := l.Write(command); err != nil {
		return false, err
	}
	return l.Await(limit, func() bool { return *answers > before })
}
