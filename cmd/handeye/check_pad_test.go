//go:build cgo && linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"handeye/internal/ptytest"
)

func TestCheckMeasuresDisplayLagWithAPadsOwnSensor(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	pad := ptytest.New(t, func(far *os.File) {
		answers := map[string]string{"_c1": "_xid0", "_d2": "2", "_d3": "1", "_d4": "2"}
		for last, one := "   ", make([]byte, 1); ; {
			if _, err := far.Read(one); err != nil {
				return
			}
			last = last[1:] + string(one)
			_, _ = far.WriteString(answers[last])
		}
	})
	l.write("rig.toml", plainRig+fmt.Sprintf("patch.corner = 'top-left'\n[buttons]\ndevice = 'xid:%s'", pad.Path))
	p, wasLit := l.start("check"), false
	p.until("the page", func() bool {
		if lit := person.Look().GrayAt(10, 10).Y > 128; lit != wasLit {
			wasLit = lit
			pad.Send([]byte(map[bool]string{true: "k\x72\x00\x00\x00\x00", false: "k\x62\x00\x00\x00\x00"}[lit]))
		}
		return strings.Contains(p.stdout.String(), "fit to run")
	})
	// A loaded machine can make this sensor miss flashes, which is reported too.
	if page := p.stdout.String(); !regexp.MustCompile(`ms, from .* over \d+ flashes|the photodiode saw [1-9]`).MatchString(page) {
		t.Errorf("the page is:\n%s", page)
	}
}
