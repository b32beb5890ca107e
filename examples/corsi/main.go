// Command corsi is handeye with one more task, which needs logic that no protocol file has: a trial takes as many
// responses as it showed squares. docs/go-tasks.md explains each part.
package main

import (
	_ "embed"
	"fmt"

	"handeye/cmd/cli"
	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/units"
)

//go:embed corsi.toml
var template []byte

func main() {
	cli.Main(catalog.Own("corsi", template, func() protocol.Protocol { return &settings{} }))
}

// settings is the protocol file.
type settings struct {
	Task      string             `toml:"task"`
	Trials    int                `toml:"trials"`
	FirstSpan int                `toml:"first_span"`
	Flash     units.Milliseconds `toml:"flash_ms"`
}

// Check implements catalog.Checker.
func (s *settings) Check(require func(ok bool, key, format string, args ...any)) {
	require(s.Trials >= 1, "trials", "is %d: use 1 or more", s.Trials)
	require(s.FirstSpan >= 1 && s.FirstSpan <= squares, "first_span", "is %d: use 1 to %d", s.FirstSpan, squares)
	require(s.Flash <= 10_000, "flash_ms", "is %v: use at most 10000", s.Flash)
}

// Describe implements protocol.Protocol.
func (s *settings) Describe() protocol.Description {
	return protocol.Description{Task: "corsi", Rules: 1, Trials: s.Trials, Columns: protocol.Columns(trial{}), Texts: []string{prompt}}
}

// Suit implements protocol.Protocol.
func (s *settings) Suit(setup *protocol.Setup) (string, error) {
	frames := protocol.Frames(s.Flash.Duration(), setup.Display.Period)
	if frames < 1 {
		return "", fmt.Errorf("flash_ms = %v leaves no frame on this display: raise it", s.Flash)
	}
	return fmt.Sprintf("Each square is lit for %d frames.\n", frames), nil
}

// NewTask implements protocol.Protocol.
func (s *settings) NewTask(plan protocol.Plan) protocol.Task {
	return &task{settings: s, plan: plan, span: s.FirstSpan}
}
