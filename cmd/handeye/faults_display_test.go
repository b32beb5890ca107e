//go:build cgo && linux

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// loseTheScreen ends one sitting after another by a fault, at a seeded moment, and resumes each on a new screen.
func (b *booth) loseTheScreen(what string, long int, reason string, status int, inject func() (undo func())) {
	t := b.lab.t
	b.try(what, 1, long, func(round int) {
		b.sit(3 * time.Second)
		b.finishTrial()
		b.goToAMoment()
		before := b.read(boothSession + "/trials.csv")
		undo := inject()
		if got := b.wait(); got != status || !strings.Contains(b.stderr.String(), reason) || !strings.Contains(b.stderr.String(), "To go on: handeye resume") {
			t.Errorf("it exited with %d:\n%s", got, &b.stderr)
		}
		if undo != nil {
			undo()
		}
		if !strings.HasPrefix(b.read(boothSession+"/trials.csv"), before) || strings.Count(b.read(boothSession+"/session.json"), reason) <= round {
			t.Errorf("a trial is lost, or the reason is not recorded:\n%s", b.read(boothSession+"/session.json"))
		}
		b.ok("verify", boothSession)
		b.newScreen()
	})
	b.sit(0)
	b.end()
}

func TestFaultTheDesktopIsKilled(t *testing.T) {
	b := newBooth(t)
	b.usePointer()
	b.loseTheScreen("the X server killed", 12, "the desktop has ended", 1, func() func() {
		_ = b.server.Kill()
		return nil
	})
}

func TestFaultTheDesktopFreezes(t *testing.T) {
	b := newBooth(t)
	b.usePointer()
	b.loseTheScreen("the X server frozen", 4, " has stopped ", 1, func() func() {
		server := b.server
		thaw := func() { _ = server.Signal(syscall.SIGCONT) }
		t.Cleanup(thaw)
		_ = server.Signal(syscall.SIGSTOP)
		return thaw
	})
}

func TestFaultASwapHangs(t *testing.T) {
	b := newBooth(t)
	b.preloadDriver()
	b.loseTheScreen("a swap that never returns", 4, "has stopped showing frames", 1, func() func() {
		b.write("hang", "")
		b.box.Send([]byte{boxSpace})
		b.touch()
		b.person.TakeFocus() // whatever the moment, this brings a new scene
		return func() { _ = os.Remove(b.path("hang")) }
	})
}

func TestFaultTheWindowIsClosed(t *testing.T) {
	b := newBooth(t)
	b.loseTheScreen("the window closed", 12, "the window was closed", 0, func() func() {
		b.person.CloseWindow()
		b.touch() // the trial in progress is played out
		return nil
	})
}

func TestFaultTheWindowIsDestroyed(t *testing.T) {
	b := newBooth(t)
	b.loseTheScreen("the window destroyed", 12, "has destroyed the window", 1, func() func() {
		b.person.DestroyWindow()
		return nil
	})
}

func TestFaultTheWindowIsResized(t *testing.T) {
	b := newBooth(t)
	b.loseTheScreen("the window resized", 12, "the window has become 160 x 240 pixels", 1, func() func() {
		b.person.ShrinkWindow()
		return nil
	})
}

func TestFaultTheModeIsChanged(t *testing.T) {
	b := newBooth(t)
	b.loseTheScreen("the screen's mode changed", 12, "is now 160 x 120 pixels at 75 Hz: put it back", 1, func() func() {
		b.person.ChangeMode()
		return nil
	})
}

func TestTheScreenSaverIsHeldOffUntilTheEnd(t *testing.T) {
	b := newBooth(t)
	b.person.SetSaver(1)
	b.sit(time.Minute)
	resets, last := 0, time.Duration(0)
	b.until("the idle time to start again, with no input", func() bool {
		on, idle := b.person.Saver()
		if on && resets > 0 {
			t.Fatalf("the saver is on after %v", idle)
		}
		if idle < last && last > 2*time.Second || resets == 0 && !on {
			resets++
		}
		last = idle
		return resets == 2
	})
	b.end()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if on, _ := b.person.Saver(); on {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("the saver was left off")
		}
	}
}
