//go:build shipped && linux

package main

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"handeye/input/elo/elotest"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/input/vrpn"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
)

// underWine makes the lab's handeye the Windows one, and returns its screen.
// Wine is Debian 13's, since Go's programs do not start under Debian 12's.
func (l *lab) underWine() string {
	d := l.cachedDebian("wine", "trixie", "wine", "wine64", "libgl1", "libgl1-mesa-dri", "libxcursor1", "libxi6", "libxinerama1", "libxrandr2", "libxxf86vm1")
	screen := xvfb.Start(l.t, 800, 600)
	wine := func(words ...string) []string {
		return d.command([]string{l.dir}, slices.Concat([]string{
			"env", "-C", l.dir, "HOME=" + l.dir, "XDG_RUNTIME_DIR=" + l.dir, "LC_ALL=C.UTF-8", "DISPLAY=" + screen, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=",
		}, words)...)
	}
	l.t.Cleanup(func() { l.shell(wine("sh", "-c", "wineserver --kill; wineserver --wait")...) })
	// Wine's services keep the output of whoever starts them open, so they are started first, with none.
	l.shell(wine("sh", "-ec", `exec >wine.log 2>&1; mkdir .wine; wineserver --persistent; wineboot --init`)...)
	l.use(wine("wine", l.unpack("windows-amd64.zip")+"/handeye.exe")...)
	return screen
}

// One test, since making Wine's folder takes longer than any step.
func TestShippedWindowsBuildUnderWine(t *testing.T) {
	whole := newTestLab(t)
	screen := whole.underWine()
	step := func(name string, try func(*lab)) {
		t.Run(name, func(t *testing.T) { try(&lab{t: t, dir: whole.dir, env: whole.env}) })
	}
	step("analysis", func(l *lab) {
		l.expectThisCommit("windows/amd64")
		l.analyse()
		l.ok("report", `data\P01\pointing-01`, "--out", "Zoë's report.html")
		expectText(l.t, l.read("Zoë's report.html"), "SIMULATED")
		l.ok("export", "data", "--format", "bids", "--out", "bids")
		expectText(l.t, l.read("bids/participants.tsv"), "sub-P01")
	})
	step("kill", resumeAfterAKill)
	step("window", func(l *lab) {
		l.ok("demo", "--simulate", "--trials", "2")
		expectText(l.t, l.ok("verify", "demo-data/demo/pointing-01"), "Trials: 2")
	})
	step("serial", func(l *lab) { touchASerialPanel(l, robot.New(l.t, screen)) })
	// Only TCP: Go sets an option on every UDP socket that Wine refuses.
	step("network", func(l *lab) {
		p := l.start("listen", "vrpn:"+trackingtest.Serving(l.t)(vrpn.StandIn(standin.AnyPort, standin.Script{Rate: 100, Bodies: 1})))
		p.until("valid poses", func() bool { return strings.Count(p.stdout.String(), ",Body0,1,") > 50 })
	})
	step("openxr", func(l *lab) {
		l.write("headset.toml", "[headset]\n")
		check := func() string {
			p := l.start("check", "--rig", "headset.toml")
			p.wait() // a loaded machine may fail the check
			return p.stdout.String() + p.stderr.String()
		}
		expectText(l.t, check(), "put openxr_loader.dll")
		folder, _ := filepath.Glob(l.path("handeye-*"))
		l.shell("x86_64-w64-mingw32-gcc-win32", "-shared", "-idirafter", "/usr/include", "-o", folder[0]+"/openxr_loader.dll",
			built(l.t, "cmd/handeye/testdata/windows_headset.c"), "-lopengl32")
		expectText(l.t, check(), "50.000 Hz", "The stand-in was given frames.")
	})
}

func resumeAfterAKill(l *lab) {
	simulate := func(data string) []string {
		return []string{"simulate", "pointing", "--participant", "P", "--data", data, "--seed", "1"}
	}
	const session = "killed/P/pointing-01"
	p := l.start(simulate("killed")...)
	p.until("some trials", func() bool {
		table, err := os.Stat(l.path(session + "/trials.csv"))
		return err == nil && table.Size() > 5000
	})
	p.kill()
	l.ok("resume", session)
	expectText(l.t, l.ok("verify", session), "sittings: 2")
	l.ok(simulate("whole")...)
	sameTrial := func(a, b row) bool { return a["target"] == b["target"] && a["outcome"] == b["outcome"] }
	if !slices.EqualFunc(l.table(session+"/trials.csv"), l.table("whole/P/pointing-01/trials.csv"), sameTrial) {
		l.t.Error("the resumed session's trials are not those of an unbroken one")
	}
}

// touchASerialPanel plays one trial by hand: a key in the window, then a touch on an Elo.
func touchASerialPanel(l *lab, person *robot.Robot) {
	panel := elotest.New(l.t)
	l.shell("ln", "-sf", "--", strings.TrimSpace(l.shell("realpath", panel.Path)), ".wine/dosdevices/com7")
	l.write("elo.toml", "[screen]\nwidth_cm = 32\nheight_cm = 24\ndistance_cm = 40\n"+
		"[touch]\ndevice = 'elo:COM7'\nrange = { left = 0, right = 4000, top = 0, bottom = 4000 }\ndrift_tolerance_deg = 0\n")
	p := l.start("run", "pointing", "--participant", "P", "--data", "touched", "--rig", "elo.toml", "--trials", "1",
		"--override", "sync", "--set", "timeline.give_up_ms=30000")
	p.says("Session ", 1)
	dot := person.PressUntil(robot.Space, "the fixation dot", func(lit image.Rectangle) bool { return !lit.Empty() && lit.Dx() < 20 })
	person.PressUntil(robot.Space, "the start of a trial", func(lit image.Rectangle) bool { return lit != dot })
	panel.Tap(3000, 1000)
	const trials = "touched/P/pointing-01/trials.csv"
	p.until("the trial's row", func() bool { return len(l.table(trials)) > 0 })
	p.kill()
	if trial := l.table(trials)[0]; trial.number(l.t, "touch_x_cm") != 8 || trial.number(l.t, "touch_y_cm") != 6 {
		l.t.Errorf("the touch was at 8, 6 cm, and the trial is %v", trial)
	}
	l.ok("verify", "touched/P/pointing-01")
}
