package evdev

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/recording"
	"handeye/internal/clock"
	"handeye/internal/devicefile"
	"handeye/internal/devicefile/nodetest"
	"handeye/units"
)

// kernel keeps a device's state as Linux does, and answers its ioctls.
type kernel struct {
	*nodetest.Device
	abilities       map[uint][]int
	keys            [keyCount / 8]byte
	axes            [axisCount]int32
	slots           [2][axisCount]int32
	monotonic, busy bool
	grabbed         bool
}

func newKernel(t *testing.T, keys, axes []int) *kernel {
	k := &kernel{abilities: map[uint][]int{getAbilities + typeKey: keys, getAbilities + typeAbsolute: axes}}
	k.slots[0][axisTrackingID], k.slots[1][axisTrackingID] = -1, -1
	k.Device = nodetest.New(t, k.control)
	return k
}

func newPanel(t *testing.T) *kernel {
	return newKernel(t, []int{buttonTouch}, []int{axisX, axisY, axisSlot, axisSlotX, axisSlotY, axisTrackingID})
}

func (k *kernel) control(request uint, buffer []byte) error {
	order := binary.NativeEndian
	switch unsized := request &^ (0x3FFF << 16); {
	case request == 0x400445A0:
		k.monotonic = order.Uint32(buffer) == 1
	case request == 0x40044590 && k.busy:
		return syscall.EBUSY
	case request == 0x40044590:
		k.grabbed = buffer[0] == 1
	case request&^0x3F == 0x80184540:
		order.PutUint32(buffer, uint32(k.axes[request&0x3F]))
		order.PutUint32(buffer[8:], uint32(len(k.slots)-1))
	case unsized == 0x80004518:
		copy(buffer, k.keys[:])
	case unsized == 0x8000450A:
		for i, slot := range k.slots {
			order.PutUint32(buffer[4+4*i:], uint32(slot[order.Uint32(buffer)]))
		}
	default:
		for _, code := range k.abilities[unsized] {
			buffer[code/8] |= 1 << (code % 8)
		}
	}
	return nil
}

// happen changes the state, and returns the frame as it would be read.
func (k *kernel) happen(at units.Time, events ...raw) (frame []byte) {
	for _, e := range append(events, raw{}) {
		switch {
		case e.kind == typeKey:
			k.keys[e.code/8] = k.keys[e.code/8]&^(1<<(e.code%8)) | byte(min(e.value, 1))<<(e.code%8)
		case e.kind == typeAbsolute && e.code > axisSlot:
			k.slots[k.axes[axisSlot]][e.code] = e.value
		case e.kind == typeAbsolute:
			k.axes[e.code] = e.value
		}
		frame = binary.NativeEndian.AppendUint64(binary.NativeEndian.AppendUint64(frame, uint64(at/1e9)), uint64(at%1e9/1e3))
		frame = pack(frame, e)
	}
	return frame
}

func abs(code uint16, value int32) raw { return raw{kind: typeAbsolute, code: code, value: value} }
func key(code uint16, value int32) raw { return raw{kind: typeKey, code: code, value: value} }

func finger(slot, id, x, y int32) []raw {
	return []raw{abs(axisSlot, slot), abs(axisTrackingID, id), abs(axisSlotX, x), abs(axisSlotY, y), key(buttonTouch, 1), abs(axisX, x)}
}

// soon is a whole microsecond that no reload can have overtaken.
func soon() units.Time { return (clock.Now()/1e3 + 1) * 1e3 }

func TestATouchCarriesTheKernelsStampAndOnlyChanges(t *testing.T) {
	k := newPanel(t)
	k.happen(0, append(finger(1, 5, 10, 20), abs(axisTrackingID, -1), key(buttonTouch, 0))...)
	driver := New("event", input.Touch, true, k.Open)
	if info := inputtest.Open(t, driver); !k.monotonic || !k.grabbed || info.Stamps != "kernel" {
		t.Errorf("set up as %+v, %+v", k, info)
	}
	at := soon()
	k.Send(slices.Concat(k.happen(at, abs(axisTrackingID, 6), abs(axisSlotX, 11)), k.happen(at, abs(axisTrackingID, 7)), k.happen(at, abs(axisTrackingID, -1))))
	events := inputtest.Read(t, driver, 4)
	inputtest.Expect(t, events, "down 1 11 20; up 1 11 20; down 1 11 20; up 1 11 20")
	if events[0].Time != at {
		t.Errorf("stamped %d, not %d", events[0].Time, at)
	}
	k.Unplug()
	if err := inputtest.ReadUntilError(t, driver); !strings.Contains(err.Error(), "same socket") {
		t.Error(err)
	}
}

func TestDroppedEventsAreMadeGoodAndFlagged(t *testing.T) {
	k := newPanel(t)
	k.happen(0, finger(0, 1, 1, 1)...)
	driver := New("event", input.Touch, false, k.Open)
	inputtest.Open(t, driver)
	inputtest.Expect(t, inputtest.Read(t, driver, 1), "down 0 1 1?")

	at := soon()
	k.happen(at, abs(axisTrackingID, -1)) // lost
	k.Send(slices.Concat(k.happen(at, raw{code: syncDropped}, abs(axisSlotX, 9)), k.happen(at, finger(1, 2, 3, 3)...), k.happen(at, finger(1, 3, 4, 4)...)))
	time.Sleep(time.Microsecond)
	inputtest.Expect(t, inputtest.Read(t, driver, 3), "overflow; up 0 1 1?; down 1 4 4?")
	k.Send(k.happen(soon(), abs(axisSlotY, 5)))
	inputtest.Expect(t, inputtest.Read(t, driver, 1), "move 1 4 5")
}

func TestAKeyboardIgnoresRepeatsAndKeysHeldFromBefore(t *testing.T) {
	const enter, q, f10 = 28, 16, 68
	k := newKernel(t, []int{keySpace}, nil)
	k.happen(0, key(enter, 1))
	driver := New("event", input.Keyboard, false, k.Open)
	inputtest.Open(t, driver)
	k.Send(k.happen(soon(), key(enter, 2), key(keySpace, 1), key(keySpace, 2), key(keySpace, 0), key(1, 1), key(q, 1), key(f10, 1), key(82, 1), key(111, 1), key(0x121, 1)))
	inputtest.Expect(t, inputtest.Read(t, driver, 1),
		"key_down space; key_up space; key_down escape; key_down q; key_down f10; key_down 0; key_down delete; key_down button2")
}

func TestTheWrongOrABusyDeviceIsRefused(t *testing.T) {
	mouse, busy := newKernel(t, []int{buttonLeft}, nil), newPanel(t)
	busy.busy = true
	for want, k := range map[string]*kernel{"no touchscreen": mouse, "is in use": busy} {
		if _, err := New("event", input.Touch, true, k.Open).Open(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}

func TestAGrabNeverLeavesAnotherReaderWithSilence(t *testing.T) {
	for _, grabs := range [][2]bool{{true, false}, {false, true}, {false, false}} {
		k, file := newPanel(t), filepath.Join(t.TempDir(), "event")
		open := func(path string) (devicefile.Node, error) {
			node, _ := k.Open(path)
			lockable, err := devicefile.Open(path)
			t.Cleanup(func() { _ = lockable.Close() })
			return sharedNode{node, lockable}, err
		}
		if err := os.WriteFile(file, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		inputtest.Open(t, New(file, input.Touch, grabs[0], open))
		if _, err := New(file, input.Touch, grabs[1], open).Open(); strings.Contains(fmt.Sprint(err), "is in use") != (grabs[0] || grabs[1]) {
			t.Errorf("with grabs %v, the second got %v", grabs, err)
		}
	}
}

// sharedNode locks a real file, as readers of one device do.
type sharedNode struct {
	devicefile.Node
	file devicefile.Node
}

func (n sharedNode) Lock(exclusive bool) error { return n.file.Lock(exclusive) }

func TestReadingAllocatesNothing(t *testing.T) {
	k := newPanel(t)
	driver := New("event", input.Touch, false, k.Open)
	inputtest.Open(t, driver)
	frames := slices.Concat(k.happen(soon(), finger(0, 1, 1, 1)...), k.happen(soon(), abs(axisTrackingID, -1)))
	inputtest.NoAllocation(t, func() {
		k.Send(frames)
		_ = driver.Read(inputtest.Discard)
	})
}

// evemu writes events given as "type code value" and separated by commas.
func evemu(events string) []byte {
	return []byte("E: 1.0 " + strings.ReplaceAll(events, ",", "\nE: 1.0") + "\n")
}

func TestHabitsOfRecordedDevices(t *testing.T) {
	for events, want := range map[string]string{
		"1 14a 1, 3 0 0010, 3 1 -001, 0 0 0, 1 14a 0, 0 0 1":                                   "down 0 10 -1; up 0 10 -1",
		"3 39 1, 3 35 5, 0 2 0, 3 39 2, 3 35 9, 0 2 0, 1 14a 1, 3 0 5, 3 1 6, 0 0 0":           "down 0 5 6",
		"3 39 1, 3 35 5, 3 3b 1, 0 0 0, 3 35 6, 3 3b 0, 0 0 0, 3 3b 1, 0 0 0, 3 39 -1, 0 0 0":  "down 0 6 0; up 0 6 0",
		"3 2f 1, 3 39 1, 3 35 5, 3 2f 0, 3 39 2, 0 0 0":                                        "down 1 5 0; down 0 0 0",
		"3 35 1, 0 3 0, 3 35 2, 0 0 0, 3 39 1, 0 0 0, 3 35 3, 0 0 0, 3 2f 9999, 3 39 4, 0 0 0": "overflow; down 0 1 0?; move 0 3 0",
		"1 39 1, 0 0 0": "key_down space",
	} {
		tape, err := recording.Parse("file", bytes.NewReader(evemu(events)), &Recording{})
		if err != nil {
			t.Fatal(err)
		}
		var got inputtest.Log
		for i := range tape.Len() {
			tape.Play(i, 0, got.Add)
		}
		inputtest.Expect(t, got, want)
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(evemu("3 2f 1, 3 39 1, 3 35 5, 0 0 0, 0 3 0, 0 0 0, 1 14a 1, 3 0 5, 0 2 0, 0 0 0"))
	f.Add(evemu("1 39 1, 0 0 0"))
	f.Fuzz(func(t *testing.T, text []byte) {
		tape, err := recording.Parse("file", bytes.NewReader(text), &Recording{})
		for i, orderly := 0, inputtest.Orderly(t); err == nil && i < tape.Len(); i++ {
			tape.Play(i, 0, orderly)
		}
	})
}

func FuzzDecoder(f *testing.F) {
	f.Add([]byte{3, axisTrackingID, 1, 0, 0, 0, 1, keySpace, 1, 0, syncDropped, 0}, true)
	f.Fuzz(func(t *testing.T, data []byte, slotted bool) {
		for _, s := range []state{newTouches(slotted), &keys{names: &[keyCount]string{}}} {
			d, orderly := decoder{state: s}, inputtest.Orderly(t)
			for i := 0; i+3 <= len(data); i += 3 {
				d.decode(raw{kind: uint16(data[i] & 3), code: uint16(data[i]>>6)<<8 | uint16(data[i+1]), value: int32(int8(data[i+2]))}, 0, orderly)
			}
		}
	})
}

func BenchmarkKeyboard(b *testing.B) {
	d := decoder{state: newKeys()}
	inputtest.Rate(b, 2, func() {
		for _, e := range [...]raw{key(keySpace, 1), {}, key(keySpace, 0), {}} {
			d.decode(e, 0, inputtest.Discard)
		}
	})
}
