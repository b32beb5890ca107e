//go:build cgo && linux

package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"handeye/internal/ptytest"
)

// usePanel puts another touch device in the place of the booth's Elo.
func (b *booth) usePanel(device string, tap func()) {
	b.write("rig.toml", strings.Replace(b.read("rig.toml"), "elo:"+b.panel.Path, device, 1))
	b.touch = tap
}

// sufferOnUSB has a panel that the kernel drives be unplugged, and flood.
func (b *booth) sufferOnUSB(device string, panel *node, tap func()) {
	b.usePanel(device, func() {
		tap()
		time.Sleep(30 * time.Millisecond) // as long as an Elo's tap takes, which is what keeps the booth from flooding
	})
	b.suffer("touch", unplugging("plug it back into the same socket", panel), mishap{floodRemedy, func() func() { return keepDoing(tap) }})
}

func TestFaultsOfAnEvdevPanel(t *testing.T) {
	b := newBooth(t)
	b.needKernel()
	panel := b.newNode("event", 0, 0, "")
	b.sufferOnUSB("evdev:event", panel, func() { panel.Send(evdevTap(3000, 1000)) })
}

func TestFaultsOfAHIDPanel(t *testing.T) {
	// A touchscreen whose report is a tip, x and y, of 16 bits each.
	const descriptor = "\x05\x0D\x09\x04\xA1\x01\x75\x10\x95\x01\x09\x42\x81\x02\x05\x01\x09\x30\x81\x02\x09\x31\x81\x02\xC0"
	b := newBooth(t)
	b.needKernel()
	panel := b.newNode("hidraw", 0x1234, 0x5678, descriptor)
	b.sufferOnUSB("hid:hidraw", panel, func() {
		for _, tip := range []byte{1, 0} {
			panel.Send([]byte{tip, 0, 3000 & 0xFF, 3000 >> 8, 1000 & 0xFF, 1000 >> 8})
		}
	})
}

func TestFaultsOfAPanelsPower(t *testing.T) {
	for _, driver := range []string{"elo", "elo-6byte"} {
		t.Run(driver, func(t *testing.T) {
			b := newBooth(t)
			b.needKernel()
			if driver == "elo-6byte" {
				cable := ptytest.New(t, nil)
				b.usePanel(driver+":"+cable.Path, func() {
					for _, pressure := range []byte{9, 9, 0} {
						cable.Pace([]byte{0xC0 | 3000>>6, 0x80 | 3000&0x3F, 0x40 | 1000>>6, 1000 & 0x3F, 0, pressure}, 2*time.Millisecond)
					}
				})
			}
			b.write("powered", "")
			b.suffer("touch", mishap{"check its power", func() func() {
				_ = os.Remove(b.path("powered")) // its DSR falls
				return func() { b.write("powered", "") }
			}})
		})
	}
}
