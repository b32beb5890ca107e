package drivers

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSurveyNamesEachUsableDeviceSteadily(t *testing.T) {
	root := t.TempDir()
	const touchKey = "400 0 0 0 0 0"
	for name, text := range map[string]string{
		"input/event0/device/name": "AT keyboard", "input/event0/device/capabilities/key": "402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe",
		"input/event1/device/name": "Power Button", "input/event1/device/capabilities/key": "10000000000000 0",
		"input/event2/device/name": "Panel\x1b[2J", "input/event2/device/capabilities/key": touchKey,
		"input/event2/device/capabilities/abs": "260800000000003", "input/event2/device/properties": "2",
		"input/event3/device/name": "Touchpad", "input/event3/device/capabilities/key": touchKey,
		"input/event3/device/capabilities/abs": "260800000000003", "input/event3/device/properties": "5",
		"hidraw/hidraw0/device/uevent": "DRIVER=elo\nHID_ID=0003:000004E7:00000009\nHID_NAME=Elo 2500U\n",
		"hidraw/hidraw1/device/uevent": "HID_ID=0003:00002833:00000021\nHID_NAME=Rift DK2\n",
		"hidraw/hidraw2/device/uevent": "HID_ID=0003:0000046D:0000C077\nHID_NAME=Mouse\n",
		"tty/tty1/dev":                 "4:1",
		"tty/ttyS0/device/uevent":      "", "tty/ttyS0/type": "4",
		"tty/ttyS1/device/uevent": "", "tty/ttyS1/type": "0",
		"../../dev/input/event2": "", "../../dev/input/by-id/other": "",
	} {
		path := filepath.Join(root, "sys/class", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text+"\n"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("../event2", root+"/dev/input/by-id/panel"); err != nil {
		t.Fatal(err)
	}
	found := machine(root).survey()
	found[0].Denied, found[0].Path = true, "/dev/input/event0"
	var page strings.Builder
	if err := WriteSurvey(&page, found); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(strings.ReplaceAll(page.String(), root, "")), " ")
	want := `keyboard device = "evdev:/dev/input/event0" AT keyboard (no permission: see 1 below) ` +
		`touch device = "evdev:/dev/input/by-id/panel" Panel [2J ` +
		`touch device = "hid:/dev/hidraw0" Elo 2500U (prefer evdev: if it has that too) ` +
		`tracker device = "dk2:/dev/hidraw1" Rift DK2 ` +
		`serial port device = "elo:/dev/ttyS0" built in A serial port`
	if !strings.Contains(got, want) || !strings.Contains(got, "1. For permission, run `handeye devices --udev-rule") {
		t.Errorf("got\n%s", &page)
	}
}
