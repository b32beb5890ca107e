//go:build linux

// Package monado runs tests against Monado's simulated headset, in the folder that install.sh builds.
package monado

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Files is where a sandboxed test finds what it prepared.
const Files = "/mnt"

const (
	insideVariable = "HANDEYE_IN_MONADO"
	// enter gives the folder empty temporary ones, so that runs can overlap and leave nothing behind.
	enter = `root=$1 files=$2; shift 2
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/tmp"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind "$files" "$root/mnt"
exec chroot "$root" sh -ec 'ip link set lo up; "$@"' sh "$@"`
)

// Sandbox runs the calling test or benchmark again inside Monado's folder, in namespaces of its own: Monado's remote driver
// listens on every interface with no password, and must find only a private loopback. It returns true in that
// second run, where the test's body belongs. Before it, prepare fills the folder that will be Files. The test is
// skipped where the folder is absent.
func Sandbox(t testing.TB, prepare func(files string)) (inside bool) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		return true
	}
	cache, _ := os.UserCacheDir() // with none, nothing is found
	root := filepath.Join(cache, "handeye", "monado")
	if _, err := os.Stat(filepath.Join(root, "complete")); err != nil {
		t.Skip("needs a simulated headset: run internal/monado/install.sh as root")
	}
	namespaces := []string{"--net", "--ipc", "--mount", "--pid", "--fork", "--kill-child"}
	if messages, err := exec.Command("unshare", append(namespaces, "true")...).CombinedOutput(); err != nil {
		t.Skipf("needs root, to give the simulated headset namespaces of its own: %s", messages)
	}

	files := t.TempDir()
	self, err := os.ReadFile("/proc/self/exe")
	if err == nil {
		err = os.WriteFile(filepath.Join(files, "test"), self, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	prepare(files)
	run := exec.Command("unshare", append(namespaces, "sh", "-ec", enter, "sh", root, files,
		Files+"/test", "-test.run", "^"+t.Name()+"$", "-test.bench", "^"+t.Name()+"$", "-test.v", "-test.timeout", "8m")...)
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") {
			run.Args = append(run.Args, "-"+f.Name+"="+f.Value.String())
		}
	})
	run.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	run.Env = []string{
		insideVariable + "=1", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/tmp", "XDG_RUNTIME_DIR=/tmp",
		"MESA_SHADER_CACHE_DIR=/var/cache/mesa", "LD_LIBRARY_PATH=" + Files,
		"XR_RUNTIME_JSON=/usr/share/openxr/1/openxr_monado.json", "OXR_NO_PRINTING=1",
	}
	output, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%s", output)
	return false
}
