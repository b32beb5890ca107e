package elo_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"handeye/input"
	"handeye/input/elo"
	"handeye/input/elo/elotest"
	"handeye/input/inputtest"
	"handeye/input/link"
	"handeye/internal/clock"
	"handeye/internal/shareddata"
)

func TestStartUpSendsTheManualsBytes(t *testing.T) {
	panel := elotest.New(t)
	info := inputtest.Open(t, elo.New(panel.Path, 0))
	want := "[55690000000000000068 55670000000000000066 554531340000000000a9 554d00870000000000d3 55420001000000000042]"
	if got := fmt.Sprintf("%x", panel.Commands()); got != want {
		t.Errorf("sent %s", got)
	}
	if info.Name != "Elo IntelliTouch 2500S, firmware 1.4" || len(info.Faults) > 0 {
		t.Errorf("info is %+v", info)
	}
}

func TestARealControllersSettingsAreKept(t *testing.T) {
	dump, err := os.ReadFile(shareddata.Path(t, "devices/captures/elo-2216_config-dump.bin"))
	if err != nil {
		t.Fatal(err)
	}
	panel := elotest.New(t)
	panel.Store(dump)
	panel.Send(elotest.Touch(elo.FirstContact, 1, 1)) // in the stored scale, so it must not come out
	driver := elo.New(panel.Path, 0)
	info := inputtest.Open(t, driver)
	if info.Details["found_mode"] != "00 05 08 00 00 00 00" || info.Details["found_format"] != "31 36 00 00 00 00 00" {
		t.Errorf("details are %v", info.Details)
	}
	panel.Tap(5, 6)
	inputtest.Expect(t, inputtest.Read(t, driver, 3), "down 0 5 6; move 0 5 6; up 0 5 6")
}

func TestATouchIsStampedBeforeItsTimeOnTheWire(t *testing.T) {
	panel := elotest.New(t)
	driver := elo.New(panel.Path, 0)
	inputtest.Open(t, driver)
	began := panel.Tap(0x0D11, 0x0A13) // XON, XOFF and line ends must pass unchanged
	events := inputtest.Read(t, driver, 3)
	inputtest.Expect(t, events, "down 0 3345 2579; move 0 3345 2579; up 0 3345 2579")
	if down := events[0]; down.Time < began || down.Arrived.Sub(down.Time).Microseconds() < 10416 {
		t.Errorf("began at %d, but got %+v", began, down)
	}
}

func TestAUnitThatNeverAnswersWorksFromTheFirstMoment(t *testing.T) {
	t.Parallel()
	panel := elotest.New(t)
	panel.Mute(true)
	panel.Tap(7, 8)
	driver := elo.New(panel.Path, 0)
	if info := inputtest.Open(t, driver); len(info.Faults) != 1 {
		t.Errorf("faults are %v", info.Faults)
	}
	inputtest.Expect(t, inputtest.Read(t, driver, 3), "down 0 7 8; move 0 7 8; up 0 7 8")
}

func TestUnpluggingIsReportedAndMendsItself(t *testing.T) {
	t.Parallel()
	panel, queue := elotest.New(t), input.NewQueue()
	connection, err := link.Open(elo.New(panel.Path, 0), input.Touch, queue.Push)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	panel.Unplug()
	if e := <-queue.Events(); e.Kind != input.DeviceLost || !strings.Contains(e.Name, "check its cable") {
		t.Fatalf("got %+v", e)
	}
	panel.Plug()
	if e := <-queue.Events(); e.Kind != input.DeviceFound {
		t.Fatalf("got %+v", e)
	}
	panel.Tap(1, 2)
	inputtest.Expect(t, []input.Event{<-queue.Events()}, "down 0 1 2")
}

func TestAUnitThatStopsAnsweringIsLostUntilItAnswers(t *testing.T) {
	t.Parallel()
	panel := elotest.New(t)
	driver := elo.New(panel.Path, 0)
	if _, err := driver.Open(); err != nil {
		t.Fatal(err)
	}
	callable, called := driver.(input.Callable), clock.Now()
	for callable.Call(); callable.Heard() < called; {
		if err := driver.Read(func(e input.Event) { t.Errorf("got %+v", e) }); err != nil {
			t.Fatal(err)
		}
	}
	panel.Mute(true)
	callable.Call()
	if err := inputtest.ReadUntilError(t, driver); !strings.Contains(err.Error(), "fallen silent") {
		t.Fatal(err)
	}
	_ = driver.Close()
	if _, err := driver.Open(); err == nil {
		t.Fatal("a silent unit was taken as found")
	}
	panel.Mute(false)
	inputtest.Open(t, driver)
}
