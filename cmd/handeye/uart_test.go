//go:build cgo && linux

package main

import (
	"strings"
	"testing"

	"handeye/input/elo/elotest"
)

func TestASerialPortIsAskedForLowLatencyAndItsOverrunsAreCounted(t *testing.T) {
	l, panel := newTestLab(t), elotest.New(t)
	l.needKernel()
	p := l.start("listen", "elo:"+panel.Path)
	p.says("Listening to", 1)
	p.says("UART: low latency", 1)
	l.write("overrun", "")
	p.says("input was dropped (7 or more", 1)
	if strings.Count(p.stderr.String(), "input was dropped") != 1 {
		t.Errorf("an earlier user's overruns were counted:\n%s", &p.stderr)
	}
}
