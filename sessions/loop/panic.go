package loop

import (
	"fmt"
	"runtime/debug"
)

// Panic is a task's bug. It is an error like any other, so that the trials before it are still saved.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("the task crashed: %v", p.Value) }

func catchPanic(err *error) {
	if value := recover(); value != nil {
		*err = &Panic{value, debug.Stack()}
	}
}
