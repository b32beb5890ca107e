package drivers

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// madeUpMachine is a folder with a sys, a dev and a folder of rules, for udev to work on.
type madeUpMachine struct {
	t    *testing.T
	root string
}

// add makes a device under sys/devices. Its attributes are written name=value.
func (m madeUpMachine) add(path, subsystem, driver string, attributes ...string) string {
	folder := filepath.Join(m.root, "sys/devices", path)
	err := errors.Join(os.MkdirAll(folder+"/capabilities", 0o777), os.Symlink("/sys/class/"+subsystem, folder+"/subsystem"))
	if driver != "" {
		err = errors.Join(err, os.Symlink("/sys/bus/drivers/"+driver, folder+"/driver"))
	}
	for _, attribute := range append([]string{"uevent="}, attributes...) {
		name, value, _ := strings.Cut(attribute, "=")
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(value+"\n"), 0o666))
	}
	if err != nil {
		m.t.Fatal(err)
	}
	return path
}

// plug has udev handle a device, in a mount namespace where it sees only this machine, and returns what it says.
func (m madeUpMachine) plug(path string) (string, error) {
	const script = `mount --bind sys /sys && mount --bind rules /etc/udev/rules.d && mount -t tmpfs none /run && mount -t tmpfs none /dev &&
		SYSTEMD_DEVICE_VERIFY_SYSFS=0 udevadm test --action=add "/sys/devices/$0"`
	command := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, path)
	command.Dir = m.root
	said, err := command.CombinedOutput()
	return string(said), err
}

func TestUdevAppliesTheRuleToTheRightDevices(t *testing.T) {
	m := madeUpMachine{t, t.TempDir()}
	const name = "70-handeye.rules"
	if err := errors.Join(os.Mkdir(m.root+"/rules", 0o777), os.WriteFile(m.root+"/rules/"+name, []byte(UdevRule), 0o644)); err != nil {
		t.Fatal(err)
	}
	if said, err := m.plug(m.add("plain", "platform", "")); err != nil {
		t.Skipf("needs udev, and the right to make a mount namespace: %v: %s", err, said)
	}
	event := func(device string, abilities ...string) string {
		return m.add(m.add(device, "input", "", abilities...)+"/event0", "input", "")
	}
	usb := func(device, vendor, product string) string {
		return m.add(device, "usb", "usb", "idVendor="+vendor, "idProduct="+product)
	}
	adapter := m.add(usb("ftdi", "0403", "6001")+"/ttyUSB0", "usb-serial", "ftdi_sio", "latency_timer=8")
	uart := m.add("ttyS0", "tty", "", "rx_trig_bytes=8")
	const access, none = ":uaccess:", ""
	for _, c := range [][2]string{
		{event("panel", "capabilities/ev=b", "capabilities/abs=260800000000003", "capabilities/key=400 0 0 0 0 0", "properties=2"), access},
		{event("absolute-mouse", "capabilities/ev=b", "capabilities/abs=3", "capabilities/key=10000 0 0 0 0"), access},
		{event("keyboard", "capabilities/ev=3", "capabilities/abs=0", "capabilities/key=fffffffffffffffe"), none},
		{event("keyboard-with-axes", "capabilities/ev=b", "capabilities/abs=3", "capabilities/key=fffffffffffffffe"), none},
		{event("keyboard-with-panel", "capabilities/ev=b", "capabilities/abs=3", "capabilities/key=400 0 0 0 0 fffffffffffffffe", "properties=2"), none},
		{m.add(m.add("multitouch", "hid", "hid-multitouch")+"/hidraw0", "hidraw", ""), access},
		{m.add(usb("elo", "04e7", "0020")+"/hidraw1", "hidraw", ""), access},
		{m.add(usb("other", "046d", "c31c")+"/hidraw2", "hidraw", ""), none},
		{uart, access},
		{adapter, none},
		{m.add(adapter+"/ttyUSB0", "tty", ""), "ID_MM_DEVICE_IGNORE=1"},
		{m.add("tty1", "tty", ""), none},
		{usb("cedrus", "0403", "f228"), "echo 0403 f228"},
	} {
		said, err := m.plug(c[0])
		if err != nil || !strings.Contains(said, c[1]) || c[1] == none && strings.Contains(said, access) {
			t.Errorf("%s should get %q (%v):\n%s", c[0], c[1], err, said)
		}
		for line := range strings.Lines(said) {
			if strings.HasPrefix(line, "/etc/udev/rules.d/"+name+":") {
				t.Errorf("udev finds fault: %s", line)
			}
		}
	}
	if timer, level := attribute(m.root+"/sys/devices/"+adapter, "latency_timer"), attribute(m.root+"/sys/devices/"+uart, "rx_trig_bytes"); timer != "1" || level != "1" {
		t.Errorf("the adapter's timer is %s, and the UART's level %s", timer, level)
	}
}
