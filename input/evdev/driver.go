package evdev

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/devicefile"
	"handeye/units"
)

const (
	// An event is two words of time, then a type, a code and a value.
	wordSize  = bits.UintSize / 8
	eventSize = 2*wordSize + 8
	// releaseLimit is how long a grab waits for keys to come up.
	releaseLimit = 2 * time.Second
)

// Driver reads an event device, with the kernel's own stamps.
type Driver struct {
	finder devicefile.Finder
	role   string
	grab   bool

	device  device
	decoder decoder
	// opening is set until the contacts found at Open have been reported.
	opening bool
}

// New returns the driver of the device at a path. With no role, it reports whatever the device is made for. A
// grabbed device is hidden from the desktop. Real devices are opened with devicefile.Open.
func New(path, role string, grab bool, open devicefile.Opener) *Driver {
	return &Driver{finder: devicefile.Finder{Path: path, Others: nodes, Open: open, Identify: identify}, role: role, grab: grab}
}

// Open implements input.Driver.
func (d *Driver) Open() (input.Info, error) {
	node, err := d.finder.Find()
	if err != nil {
		return input.Info{}, err
	}
	d.device = device{node}
	info, err := d.start()
	if err != nil {
		_ = node.Close()
	}
	return info, err
}

func (d *Driver) start() (input.Info, error) {
	const monotonic = 1
	path := d.finder.Path
	info := input.Info{Name: devicefile.Text(d.device, getName), Stamps: "kernel", OwnClock: true, Details: map[string]string{"path": path}}
	if d.device.Control(setClock, binary.NativeEndian.AppendUint32(nil, monotonic)) != nil {
		return info, fmt.Errorf("%s is not an event device: see `handeye devices` for those that are", path)
	}
	abilities := d.device.abilities()
	state, err := abilities.newState(d.role)
	if err != nil {
		return info, fmt.Errorf("%s (%s) cannot be used, as %w: see `handeye devices`", path, info.Name, err)
	}
	// A grab leaves every other reader with silence, and the kernel tells neither side.
	if err := d.device.Lock(d.grab); err != nil {
		return info, devicefile.Explain(path, err)
	}
	if d.grab {
		d.awaitRelease()
		if err := d.device.Set(setGrab, 1); err != nil {
			return info, devicefile.Explain(path, err)
		}
	}
	d.decoder = decoder{state: state}
	if err := d.reload(); err != nil {
		return info, err
	}
	if _, d.opening = state.(*touches); d.opening {
		d.describeAxes(abilities, &info)
	} else {
		state.report(input.Event{}, func(input.Event) {}) // a key held from before is no response
	}
	return info, nil
}

// awaitRelease keeps the desktop from missing a key's release, such as that of the Enter that started this program,
// and repeating it for ever.
func (d *Driver) awaitRelease() {
	for deadline := clock.Now().Add(releaseLimit); clock.Now() < deadline; time.Sleep(10 * time.Millisecond) {
		if held, err := d.device.heldKeys(); err != nil || !anySet(held) {
			return
		}
	}
}

func (d *Driver) describeAxes(abilities Abilities, info *input.Info) {
	codes := map[string]int{"x": axisX, "y": axisY}
	if abilities.slotted() {
		codes = map[string]int{"x": axisSlotX, "y": axisSlotY}
	}
	for name, code := range codes {
		if a, err := d.device.axis(code); err == nil {
			info.Details[name+"_range"], info.Details[name+"_fuzz"] = fmt.Sprint(a.Minimum, " to ", a.Maximum), fmt.Sprint(a.Fuzz)
		}
	}
}

func (d *Driver) reload() error {
	d.decoder.current, d.decoder.stale = clock.Now(), false
	if err := d.decoder.state.reload(d.device); err != nil {
		return fmt.Errorf("%s does not give its state (%w): plug it in again", d.finder.Path, err)
	}
	return nil
}

func (d *Driver) reportReloaded(emit func(input.Event)) {
	d.decoder.state.report(input.Event{Time: d.decoder.current, Arrived: clock.Now(), Uncertain: true}, emit)
}

// Read implements input.Driver.
func (d *Driver) Read(emit func(input.Event)) error {
	if d.opening {
		d.opening = false
		d.reportReloaded(emit)
	}
	data, arrived, err := d.device.Read()
	for ; len(data) >= eventSize; data = data[eventSize:] {
		e := unpack(data[2*wordSize:])
		e.at = units.Time(word(data)*1e9 + word(data[wordSize:])*1e3)
		if d.decoder.decode(e, arrived, emit); d.decoder.stale {
			if err := d.reload(); err != nil {
				return err
			}
			d.reportReloaded(emit)
		}
	}
	return err
}

// Close implements input.Driver. It also ends the grab.
func (d *Driver) Close() error { return d.device.Close() }

func word(data []byte) uint64 {
	if wordSize == 4 {
		return uint64(binary.NativeEndian.Uint32(data))
	}
	return binary.NativeEndian.Uint64(data)
}

// unpack reads an event's type, code and value.
func unpack(data []byte) raw {
	order := binary.NativeEndian
	return raw{kind: order.Uint16(data), code: order.Uint16(data[2:]), value: int32(order.Uint32(data[4:]))}
}

func pack(into []byte, e raw) []byte {
	order := binary.NativeEndian
	return order.AppendUint32(order.AppendUint16(order.AppendUint16(into, e.kind), e.code), uint32(e.value))
}
