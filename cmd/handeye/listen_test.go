package main

import (
	"os"
	"strings"
	"testing"

	"handeye/input/elo/elotest"
	"handeye/internal/shareddata"
)

func TestListenPrintsTheKernelsTouchDownsForEveryCapture(t *testing.T) {
	l, folder := newTestLab(t), shareddata.Path(t, "devices/captures")
	answers, err := os.ReadFile(folder + "/expected_downs.csv")
	if err != nil {
		t.Fatal(err)
	}
	l.write("answers.csv", string(answers))
	want := map[string]string{}
	for _, down := range l.table("answers.csv") {
		want["hid-recording:"+folder+"/"+down["device"]+".hid"] += down["x"] + "," + down["y"] + " "
		want["evemu:"+folder+"/"+down["device"]+".ev"] += down["x"] + "," + down["y"] + " "
	}
	for device, downs := range want {
		l.write("events.csv", l.ok("listen", device))
		got := ""
		for _, e := range l.table("events.csv") {
			if e["kind"] == "down" {
				got += e["x"] + "," + e["y"] + " "
			}
		}
		if got != downs {
			t.Errorf("%s gave %s", device, got)
		}
	}
}

func TestListenFollowsALiveDeviceUntilItIsUnplugged(t *testing.T) {
	l, panel := newTestLab(t), elotest.New(t)
	p := l.start("listen", "elo:"+panel.Path)
	p.says("Listening to Elo IntelliTouch", 1)
	began := panel.Tap(100, 200)
	p.until("the lift", func() bool { return strings.Contains(p.stdout.String(), ",up,0,100,200\n") })
	l.refuses("is in use", "listen", "3m:"+panel.Path)
	panel.Unplug()
	if p.wait() == 0 || !strings.Contains(p.stderr.String(), "check its cable") {
		t.Errorf("an unplugging was taken for the end:\n%s", &p.stderr)
	}
	l.write("events.csv", p.stdout.String())
	rows := l.table("events.csv")
	if !strings.HasPrefix(p.stdout.String(), "time_s,kind,contact,x,y\n") || len(rows) != 3 || rows[0].number(t, "time_s") < began.Seconds()-1e-6 {
		t.Errorf("a touch at %f gave\n%s", began.Seconds(), &p.stdout)
	}
}

func TestListenPrintsKeysWithTheRecordingsOwnTimes(t *testing.T) {
	l := newTestLab(t)
	l.write("keys.ev", "E: 1357228463.999999 0001 0039 1\nE: 1357228463.999999 0000 0000 0\n")
	if got := l.ok("listen", "EVEMU: keys.ev"); got != "time_s,kind,contact,x,y\n1357228463.999999,key_down,space,,\n" {
		t.Error(got)
	}
}

func TestSetUpCommandsRefuseWithARemedy(t *testing.T) {
	l := newTestLab(t)
	l.refuses(`did you mean "evdev"?`, "listen", "evdew:nothing")
	l.refuses("needs an address", "listen", "elo")
	l.refuses("keys.hid", "listen", "hid-recording:keys.hid")
	l.refuses("handeye new rig", "calibrate")
	l.ok("new", "rig")
	l.refuses("fill in width_cm", "calibrate")
	l.refuses("--tolerance must be", "calibrate", "--tolerance", "0")
	l.write("rig.toml", "[screen]\nwidth_cm = 32\nheight_cm = 24\ndistance_cm = 40\n")
	l.refuses("set touch.device", "calibrate", "touch")
}

func TestDevicesWorksWithNoScreenAndPrintsItsRule(t *testing.T) {
	l := newTestLab(t)
	if page := l.ok("devices"); !strings.Contains(page, `device = "pointer"`) || !strings.Contains(page, "vrpn:HOST") {
		t.Error(page)
	}
	if rule := l.ok("devices", "--udev-rule"); !strings.HasPrefix(rule, "# handeye") || !strings.Contains(rule, `TAG+="uaccess"`) {
		t.Error(rule)
	}
}
