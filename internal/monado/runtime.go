//go:build linux

package monado

import (
	"encoding/binary"
	"image"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/xvfb"
)

// The compositor's window is at the top left of its screen, with the left eye first.
const (
	EyeWidth  = 480
	EyeHeight = 540
)

const (
	desktopWidth, desktopHeight = 1024, 768

	socket        = "/tmp/monado_comp_ipc"
	remoteAddress = "127.0.0.1:4242"
	// patience is how long a very slow machine may take over anything.
	patience = 2 * time.Minute
)

// Runtime is a running Monado, whose head and controllers a test moves.
type Runtime struct {
	// State is sent to Monado by Send.
	State State

	t                              testing.TB
	display, folder, desktopFolder string
	service                        *exec.Cmd
	remote                         net.Conn
	validated                      bool
}

// Start runs Monado until the test ends, and points DISPLAY at another screen, for the program's mirror. It turns
// on the validation layer, and fails the test if that has anything to say. Call it inside the Sandbox.
func Start(t testing.TB) *Runtime {
	t.Helper()
	if os.Getenv(insideVariable) == "" {
		t.Fatal("Monado must not run outside the sandbox")
	}
	r := &Runtime{t: t, folder: t.TempDir(), desktopFolder: t.TempDir()}
	r.display = xvfb.Start(t, 2*EyeWidth, EyeHeight, "-fbdir", r.folder, "-nocursor")
	r.setenv("DISPLAY", xvfb.Start(t, desktopWidth, desktopHeight, "-fbdir", r.desktopFolder, "-nocursor"))
	r.setenv("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation")
	r.setenv("XR_CORE_VALIDATION_EXPORT_TYPE", "text")
	r.setenv("XR_CORE_VALIDATION_FILE_NAME", filepath.Join(r.folder, "validation"))
	t.Cleanup(func() {
		r.Kill()
		if messages := r.TakeValidation(); messages != "" {
			t.Errorf("the validation layer says:\n%.3000s", messages)
		}
		if !r.validated {
			t.Error("the validation layer was never loaded")
		}
		if t.Failed() {
			log, _ := os.ReadFile(filepath.Join(r.folder, "log"))
			t.Logf("Monado's log ends:\n%s", log[max(len(log)-500, 0):])
		}
	})
	r.Restart()
	return r
}

// setenv is safe even for a parallel test, which t.Setenv would refuse: the sandbox runs no other.
func (r *Runtime) setenv(name, value string) { r.must(os.Setenv(name, value)) }

// TakeValidation returns the validation layer's messages, and forgets them.
func (r *Runtime) TakeValidation() (messages string) {
	path := filepath.Join(r.folder, "validation")
	text, _ := os.ReadFile(path) // it is made by the first message
	_ = os.Remove(path)
	for line := range strings.Lines(string(text)) {
		switch {
		case strings.Contains(line, "VUID-CoreValidation-Initialize"): // the layer's own greeting and farewell
			r.validated = true
		case !strings.Contains(line, "VUID-CoreValidation-Destroy"):
			messages += line
		}
	}
	return messages
}

// Restart starts the service after Kill, with the State that it had.
func (r *Runtime) Restart() {
	r.t.Helper()
	log, err := os.Create(filepath.Join(r.folder, "log"))
	r.must(err)
	defer func() { _ = log.Close() }()
	// Without setpriv it takes real-time priority, and starves the program on a small machine.
	r.service = exec.Command("setpriv", "--bounding-set=-sys_nice", "monado-service")
	r.service.Stdout, r.service.Stderr = log, log
	r.service.Env = append(os.Environ(), "DISPLAY="+r.display, "P_OVERRIDE_ACTIVE_CONFIG=remote", "XRT_NO_STDIN=1",
		"XRT_COMPOSITOR_FORCE_XCB=1", "XRT_COMPOSITOR_SCALE_PERCENTAGE=25", "XRT_COMPOSITOR_DEFAULT_FRAMERATE=60")
	r.must(r.service.Start())
	Await(r.t, "Monado to start", func() bool {
		if _, err := os.Stat(socket); err != nil {
			return false
		}
		r.remote, err = net.Dial("tcp", remoteAddress)
		return err == nil
	})
	// It sends its defaults, then its present state.
	var states [2]State
	r.must(binary.Read(r.remote, binary.LittleEndian, &states))
	if r.State.Magic == [8]byte{} {
		r.State = states[1]
		copy(r.State.Magic[:], "mndrmt3")
	}
	r.Send()
}

// Kill ends the service as a crash would.
func (r *Runtime) Kill() {
	if r.service == nil || r.service.Process == nil {
		return
	}
	_ = r.service.Process.Kill()
	_ = r.service.Wait()
	if r.remote != nil {
		_ = r.remote.Close()
	}
	r.service, r.remote = nil, nil
	_ = os.Remove(socket)
}

// Freeze stops the service where it is, as a hung graphics driver would, or lets it go on.
func (r *Runtime) Freeze(frozen bool) {
	r.t.Helper()
	r.must(r.service.Process.Signal(map[bool]os.Signal{true: syscall.SIGSTOP, false: syscall.SIGCONT}[frozen]))
}

// Send passes State to Monado. A program sees it a frame or so later.
func (r *Runtime) Send() {
	r.t.Helper()
	r.must(binary.Write(r.remote, binary.LittleEndian, &r.State))
}

// Eyes returns what the compositor now shows to the left and the right eye.
func (r *Runtime) Eyes() (eyes [2]*image.RGBA) {
	r.t.Helper()
	both := r.screen(r.folder, 2*EyeWidth, EyeHeight)
	for eye := range eyes {
		eyes[eye] = &image.RGBA{Pix: both.Pix[eye*EyeWidth*4:], Stride: both.Stride, Rect: image.Rect(0, 0, EyeWidth, EyeHeight)}
	}
	return eyes
}

// Desktop returns what the program's own screen now shows.
func (r *Runtime) Desktop() *image.RGBA {
	r.t.Helper()
	return r.screen(r.desktopFolder, desktopWidth, desktopHeight)
}

func (r *Runtime) screen(folder string, width, height int) *image.RGBA {
	r.t.Helper()
	file, err := os.Open(filepath.Join(folder, "Xvfb_screen0"))
	r.must(err)
	defer func() { _ = file.Close() }()
	// The file ends with the screen's pixels: blue, green, red and a spare byte.
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	pixels := picture.Pix
	_, err = file.Seek(-int64(len(pixels)), io.SeekEnd)
	r.must(err)
	_, err = io.ReadFull(file, pixels)
	r.must(err)
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 255
	}
	return picture
}

func (r *Runtime) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Await tries a condition until it holds.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
