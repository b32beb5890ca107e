package drivers

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"handeye/input"
	"handeye/input/dk2"
	"handeye/input/evdev"
	"handeye/input/hid"
)

// Survey lists what is plugged in. It reads only sysfs, so it needs no permission and disturbs no device.
func Survey() []Found { return machine("/").survey() }

// machine is the folder that holds sys and dev.
type machine string

func (m machine) survey() (found []Found) {
	for _, class := range []struct {
		pattern, nodes, links string
		mode                  uint32
		describe              func(folder string) (use, driver, name string)
	}{
		{"input/event*", "dev/input", "dev/input/by-*/*", unix.R_OK, describeEventDevice},
		{"hidraw/*", "dev", "", unix.R_OK, describeHID},
		{"tty/*", "dev", "dev/serial/by-id/*", unix.R_OK | unix.W_OK, describePort},
	} {
		for _, folder := range m.glob("sys/class/" + class.pattern) {
			if use, driver, name := class.describe(folder); use != "" {
				path := filepath.Join(string(m), class.nodes, filepath.Base(folder))
				denied := errors.Is(unix.Access(path, class.mode), fs.ErrPermission)
				found = append(found, Found{use, driver + ":" + m.steadyName(path, class.links), path, name, denied})
			}
		}
	}
	return found
}

func (m machine) glob(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(string(m), pattern)) // fails only for a bad pattern
	return paths
}

// steadyName prefers a link that outlasts a reboot, as a device's number may not.
func (m machine) steadyName(path, links string) string {
	for _, link := range m.glob(links) {
		if target, _ := filepath.EvalSymlinks(link); target == path {
			return link
		}
	}
	return path
}

// attribute returns "" for one that the device lacks.
func attribute(folder, name string) string {
	text, _ := os.ReadFile(folder + "/" + name) // not Join, which would resolve ".." before the links
	return strings.TrimSpace(string(text))
}

// attributeBits reads a bitmap that sysfs writes as hexadecimal words, the highest first.
func attributeBits(folder, name string) (bitmap []byte) {
	for _, word := range slices.Backward(strings.Fields(attribute(folder, name))) {
		value, _ := strconv.ParseUint(word, 16, 64)
		bitmap = append(bitmap, binary.LittleEndian.AppendUint64(nil, value)[:bits.UintSize/8]...)
	}
	return bitmap
}

func describeEventDevice(folder string) (use, driver, name string) {
	abilities := evdev.Abilities{
		Keys:       attributeBits(folder, "device/capabilities/key"),
		Axes:       attributeBits(folder, "device/capabilities/abs"),
		Properties: attributeBits(folder, "device/properties"),
	}
	return abilities.Role(), "evdev", attribute(folder, "device/name")
}

func describeHID(folder string) (use, driver, name string) {
	var bus, vendor, product uint16
	for line := range strings.Lines(attribute(folder, "device/uevent")) {
		_, _ = fmt.Sscanf(line, "HID_ID=%x:%x:%x", &bus, &vendor, &product) // other lines do not match
		if text, isName := strings.CutPrefix(line, "HID_NAME="); isName {
			name = strings.TrimSpace(text)
		}
	}
	if dk2.Is(vendor, product) {
		return "tracker", input.DriverDK2, name
	}
	descriptor, _ := os.ReadFile(folder + "/device/report_descriptor")
	if _, err := hid.NewDecoder(vendor, product, descriptor); err != nil {
		return "", "", ""
	}
	return input.Touch, "hid", name + " (prefer evdev: if it has that too)"
}

func describePort(folder string) (use, driver, name string) {
	const noUART = "0" // Linux makes ttyS0 to ttyS31 whether or not they exist
	if _, err := os.Stat(folder + "/device"); err != nil || attribute(folder, "type") == noUART {
		return "", "", ""
	}
	return serialPort, "elo", cmp.Or(attribute(folder, "device/../product"), attribute(folder, "device/../../product"), "built in")
}
