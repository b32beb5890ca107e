//go:build cgo && linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"handeye/input/elo"
	"handeye/input/elo/elotest"
	"handeye/internal/ptytest"
	"handeye/internal/robot"
)

// mishap is a fault that the session reports with a remedy, and outlives.
type mishap struct {
	remedy string
	begin  func() (mend func())
}

type pluggable interface {
	Plug()
	Unplug()
}

const cableRemedy = "check its cable"

func unplugging(remedy string, cable pluggable) mishap {
	return mishap{remedy, func() func() {
		cable.Unplug()
		return cable.Plug
	}}
}

// pouring sends the same bytes as fast as they are taken.
func pouring(remedy string, cable *ptytest.Cable, data []byte) mishap {
	return mishap{remedy, func() func() {
		return keepDoing(func() { cable.Send(bytes.Repeat(data, 1+4000/len(data))) })
	}}
}

func keepDoing(act func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for act(); ; act() {
			select {
			case <-stopping:
				return
			default:
			}
		}
	}()
	return func() {
		time.Sleep(300 * time.Millisecond)
		close(stopping)
		<-stopped
	}
}

func (b *booth) noise(cable *ptytest.Cable) mishap {
	data := make([]byte, 4000)
	for i := range data {
		data[i] = byte(b.Uint32())
	}
	return pouring("it sends noise: check its cable", cable, data)
}

const floodRemedy = "look for something resting on it"

// residentMB is the memory that the session holds.
func (b *booth) residentMB() (megabytes int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", b.Process.Pid))
	var all, resident int
	if _, err := fmt.Sscan(string(text), &all, &resident); err != nil {
		b.lab.t.Fatal(err)
	}
	return resident * os.Getpagesize() >> 20
}

// suffer has a device meet each mishap in turn, at seeded moments of one sitting.
func (b *booth) suffer(device string, mishaps ...mishap) {
	b.sit(time.Minute)
	b.finishTrial()
	memory := b.residentMB()
	b.try("faults of the "+device, len(mishaps), 6*len(mishaps), func(round int) {
		m, mend := mishaps[round%len(mishaps)], func() {}
		b.goToAMoment()
		journalled := len(b.read(boothSession + "/journal"))
		b.comesToSay(m.remedy, func() { mend = m.begin() })
		b.comesToSay(device+" is back", mend)
		b.finishTrial()
		if grown := len(b.read(boothSession+"/journal")) - journalled; grown > 1<<20 || b.residentMB() > memory+64 {
			b.lab.t.Errorf("the journal grew by %d bytes, and memory from %d to %d MB", grown, memory, b.residentMB())
		}
	})
	b.end()
}

func TestFaultsOfAPanel(t *testing.T) {
	b := newBooth(t)
	cable := b.panel.Cable
	b.suffer("touch", unplugging(cableRemedy, cable), b.noise(cable), pouring(floodRemedy, cable, elotest.Touch(elo.FirstContact, 9, 9)))
}

func TestFaultsOfAResponseBox(t *testing.T) {
	b := newBooth(t)
	b.suffer("buttons", unplugging(cableRemedy, b.box), b.noise(b.box), pouring(floodRemedy, b.box, []byte{boxSpace}))
}

func TestFaultsOfAPhotodiode(t *testing.T) {
	b := newBooth(t)
	b.suffer("photodiode", unplugging(cableRemedy, b.photodiode), b.noise(b.photodiode), pouring(floodRemedy, b.photodiode, []byte{boxLight}))
}

func TestFaultsOfAKeyboard(t *testing.T) {
	b := newBooth(t)
	b.suffer("window", mishap{"click on it", b.person.TakeFocus}, mishap{floodRemedy, func() func() {
		return keepDoing(func() {
			for digit := range 10 {
				b.person.Hold(robot.Digit(digit))
				b.person.Release(robot.Digit(digit))
			}
		})
	}})
}

func TestFaultsOfATriggerBox(t *testing.T) {
	b := newBooth(t)
	flow := func(action int) {
		if err := unix.IoctlSetInt(int(b.trigger.Near().Fd()), unix.TCXONC, action); err != nil {
			t.Fatal(err)
		}
	}
	b.suffer("trigger", unplugging(cableRemedy, b.trigger), mishap{"has stopped taking bytes: unplug", func() func() {
		stopChatter := b.noise(b.trigger).begin()
		b.finishTrial() // what a trigger box says is of no account
		stopChatter()
		flow(unix.TCOOFF)
		b.repeat("a marker", func() int { return strings.Count(b.stderr.String(), "LOST trigger") }, func() {
			b.person.Press(robot.Space)
			b.touch()
		})
		return func() { flow(unix.TCOON) }
	}})
}

func TestFaultASilentPanelCostsNoTrial(t *testing.T) {
	b := newBooth(t)
	b.sit(3 * time.Second)
	b.try("a panel falling silent on a three-wire cable", 1, 10, func(int) {
		b.goToAMoment()
		b.comesToSay("has fallen silent: check its power", func() {
			b.panel.Mute(true)
			b.repeat("the loss", func() int { return strings.Count(b.stderr.String(), "LOST touch") }, func() { b.person.Press(robot.Space) })
		})
		b.comesToSay("touch is back", func() { b.panel.Mute(false) })
	})
	b.end()
}

func TestALivePanelThatIsNotTouchedGivesAMiss(t *testing.T) {
	b := newBooth(t)
	b.sit(2 * time.Second)
	b.beginTrial()
	b.until("the trial's row", func() bool { return len(b.rows()) > 0 })
	if r := b.rows()[0]; r["outcome"] != "none" {
		t.Errorf("the trial is %v", r)
	}
}

func TestFaultABurstOfNoisePassesForNoGoodResponse(t *testing.T) {
	b := newBooth(t)
	b.sit(time.Minute)
	b.try("a short burst of noise that holds a button's byte", 2, 20, func(int) {
		b.repeat("a first dot", b.trialsBegun, func() {
			burst := []byte{byte(b.IntN(10)), byte(100 + b.IntN(100)), boxSpace}
			b.Shuffle(len(burst), func(i, j int) { burst[i], burst[j] = burst[j], burst[i] })
			b.box.Send(burst)
		})
		b.repeat("a trial's row", func() int { return len(b.rows()) }, b.touch)
		if rows := b.rows(); rows[len(rows)-1]["input_uncertain"] != "1" || rows[len(rows)-1]["in_likelihood"] != "0" {
			t.Errorf("noise began the trial %v", rows[len(rows)-1])
		}
	})
	b.end()
}

func TestFaultAResponseDuringAStallIsNoMiss(t *testing.T) {
	b := newBooth(t)
	b.sit(3 * time.Second)
	b.try("the program held up past the end of a trial that was answered", 1, 8, func(int) {
		b.beginTrial()
		time.Sleep(time.Duration(b.IntN(800)) * time.Millisecond)
		b.comesToSay("touch is back", func() {
			_ = b.Process.Signal(syscall.SIGSTOP)
			b.until("the stop", b.isStopped)
			b.touch()
			time.Sleep(3200 * time.Millisecond)
			_ = b.Process.Signal(syscall.SIGCONT)
		})
	})
	b.end()
}

// isStopped reports whether a signal has stopped every thread.
func (b *booth) isStopped() bool {
	folder := fmt.Sprintf("/proc/%d/task/", b.Process.Pid)
	threads, _ := os.ReadDir(folder)
	for _, thread := range threads {
		if state, _ := os.ReadFile(folder + thread.Name() + "/stat"); !bytes.Contains(state, []byte(") T ")) {
			return false
		}
	}
	return true
}

func TestFaultASecondRunTakesNoBytesFromTheFirst(t *testing.T) {
	b := newBooth(t)
	b.sit(time.Minute)
	cables := []*ptytest.Cable{b.panel.Cable, b.box, b.photodiode, b.trigger}
	b.try("a second program on a port that is in use", 2, 20, func(round int) {
		b.goToAMoment()
		if round%2 == 0 {
			b.refuses("is in use", "run", "pointing", "--participant", "Q", "--data", "data", "--override", "sync")
		} else {
			realName, _ := os.Readlink(cables[b.IntN(len(cables))].Path)
			b.refuses("is in use", "listen", "bytes:"+realName, "--baud", "300")
		}
		b.finishTrial()
	})
	if b.end(); strings.Contains(b.stderr.String(), "skipped") {
		t.Errorf("the first run missed bytes:\n%s", &b.stderr)
	}
}
