//go:build shipped && linux

package main

import (
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var tryReadme = flag.Bool("shipped.readme", false, "run the README's commands in a clean Debian, which takes as long as all the tests")

// debian is the folder of a Debian system.
type debian string

// cachedDebian is shared between runs, and must be left as it is.
func (l *lab) cachedDebian(nameSuitePackages ...string) debian {
	l.t.Helper()
	lines := strings.SplitN(l.shell(append([]string{built(l.t, ".ci/debian-root")}, nameSuitePackages...)...), "\n", 2)
	return debian(lines[0])
}

// cleanDebian has only what every Debian has, and a user named lab.
func (l *lab) cleanDebian(suite string) debian {
	l.t.Helper()
	l.shell("cp", "-a", string(l.cachedDebian(suite, suite)), "debian")
	d := debian(l.path("debian"))
	l.shell(d.command(nil, "useradd", "--create-home", "--shell", "/bin/bash", "lab")...)
	return d
}

// command runs inside the system, with some of this machine's folders in their own places. The mounts end with it.
func (d debian) command(folders []string, words ...string) []string {
	const enter = `root=$1 folders=$2; shift 2
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
echo "$folders" | while read -r folder; do [ -z "$folder" ] || mount --mkdir --bind "$folder" "$root$folder"; done
exec chroot "$root" env DEBIAN_FRONTEND=noninteractive "$@"`
	return slices.Concat([]string{"unshare", "--mount", "sh", "-ec", enter, "sh", string(d), strings.Join(folders, "\n")}, words)
}

// login runs a line as the user, through PAM, which is what sets a user's limits.
func (d debian) login(line string) []string {
	return d.command(nil, "su", "--login", "--whitelist-environment=DISPLAY", "--command", line, "--", "lab", "sh")
}

func (l *lab) apt(d debian, arguments ...string) {
	l.t.Helper()
	l.shell(d.command(nil, append([]string{"apt-get", "--yes", "--no-install-recommends", "-oDpkg::Options::=--force-unsafe-io"}, arguments...)...)...)
}

func TestShippedPackagePassesLintian(t *testing.T) {
	newTestLab(t).shell("lintian", "--allow-root", "--fail-on", "error,warning", built(t, "dist/*.deb"))
}

func TestShippedPackageInstallsRunsAndGoes(t *testing.T) {
	l := newTestLab(t)
	d := l.cleanDebian("bookworm")
	l.shell("cp", built(t, "dist/*.deb"), "debian/handeye.deb")
	l.apt(d, "update")
	l.apt(d, "install", "/handeye.deb")
	l.use(d.login(`exec handeye "$@"`)...)
	l.expectThisCommit("linux/amd64")
	// Nothing else is installed yet, so this shows that the package's dependencies are enough.
	l.playDemo()
	if l.ok("devices", "--udev-rule") != l.read("debian/usr/lib/udev/rules.d/70-handeye.rules") {
		t.Error("the installed udev rule is not the program's")
	}
	l.ok("simulate", "/usr/share/doc/handeye/examples/choice.toml", "--participant", "P01", "--data", "data", "--trials", "5")

	l.apt(d, "install", "man-db", "bash-completion", "zsh", "fish")
	expectText(t, l.shell(d.login("man handeye")...), "handeye calibrate gamma", "--participant=ID")
	expectCompletions(l, d)

	l.shell(d.command(nil, "usermod", "-aG", "handeye", "lab")...)
	t.Run("real-time", func(t *testing.T) {
		if exec.Command("prlimit", "--rtprio=20", "true").Run() != nil {
			t.Skip("not even root may raise a limit on this machine")
		}
		expectText(t, l.shell(d.login("ulimit -r && chrt --rr 20 echo granted")...), "20\ngranted")
	})

	const limits = "debian/etc/security/limits.d/handeye.conf"
	l.apt(d, "remove", "handeye")
	expectText(t, l.read(limits), "rtprio")
	l.apt(d, "purge", "handeye")
	if left := l.shell("find", "debian/etc", "debian/usr", "debian/var/lib", "-iname", "*handeye*"); left != "" {
		t.Errorf("purging left\n%s", left)
	}
	expectText(t, l.read("debian/home/lab/demo-data/demo/pointing-01/trials.csv"), "participant")
}

// expectCompletions presses Tab in each shell, on a terminal, and lets it run what that gave.
func expectCompletions(l *lab, d debian) {
	l.write("debian/home/lab/.zshrc", "autoload -U compinit && compinit\n")
	for _, shell := range []string{"bash", "zsh"} {
		command := d.login("script --quiet --command " + shell + " /dev/null")
		typing := exec.Command(command[0], command[1:]...)
		keys, err := typing.StdinPipe()
		if err != nil {
			l.t.Fatal(err)
		}
		p := (&lab{t: l.t, dir: l.dir}).startCommand(typing)
		p.until("a prompt", func() bool {
			return strings.Contains(p.stdout.String(), "$ ") || strings.Contains(p.stdout.String(), "% ")
		})
		_, _ = keys.Write([]byte("handeye devi\t--ud\t; exit\n")) // if it fails, so does what follows
		expectText(l.t, p.succeeds(), "handeye_end")
	}
	expectText(l.t, l.shell(d.login(`fish --command 'complete --do-complete "handeye devices --ud"'`)...), "--udev-rule")
}

func TestShippedReadmeWorksOnACleanDebian(t *testing.T) {
	if !*tryReadme {
		t.Skip("needs -shipped.readme")
	}
	l := newTestLab(t)
	d := l.cleanDebian("bookworm")
	l.apt(d, "update")
	l.apt(d, "install", "make")
	l.shell("git", "clone", "--quiet", "file://"+built(t, "."), "debian/root/handeye")
	// Go comes from this machine, with its caches.
	shared := strings.Fields(l.shell("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE"))
	settings := []string{
		"env", "-i", "-C", "/root/handeye", "HOME=/root", "PATH=/usr/sbin:/usr/bin:" + shared[0] + "/bin",
		"GOMODCACHE=" + shared[1], "GOCACHE=" + shared[2], "GOPROXY=off",
	}
	for _, target := range []string{"demo", "test"} {
		t.Logf("make %s:\n%s", target, l.shell(d.command(shared, append(settings, "make", target)...)...))
	}
}
