package serialport

import (
	"math"
	"reflect"

	"golang.org/x/sys/windows"
)

// control is the handle that tarm/serial hides. Windows allows no second one.
type control struct{ handle windows.Handle }

func (control) close() error { return nil }

func (p *Port) open() (err error) {
	if p.line, err = openLine(p.Path, p.Baud); err != nil {
		return err
	}
	p.control.handle = windows.Handle(reflect.ValueOf(p.line).Elem().FieldByName("fd").Uint())
	// tarm/serial leaves RTS low, which silences a handshaking controller, and asks for a queue of only 64 bytes.
	// A virtual port may refuse both, and needs neither.
	_ = windows.EscapeCommFunction(p.control.handle, windows.SETRTS)
	_ = windows.SetupComm(p.control.handle, 1<<16, 1<<12)
	// By default a write waits for ever. The other three numbers are tarm/serial's own, which make a read return at the first byte.
	_ = windows.SetCommTimeouts(p.control.handle, &windows.CommTimeouts{
		ReadIntervalTimeout: math.MaxUint32, ReadTotalTimeoutMultiplier: math.MaxUint32, ReadTotalTimeoutConstant: uint32(Timeout.Milliseconds()),
		WriteTotalTimeoutConstant: 1000,
	})
	p.line, err = newTimedLine(p.line, p.control.handle)
	return err
}

// write returns a short count if its time runs out.
func (p *Port) write(data []byte) (int, error) { return p.line.Write(data) }

// Overruns returns 1 if input was lost since the last call: Windows does not say how much.
func (p *Port) Overruns() int {
	const queueFull, overrun, deformed = 1, 2, 8
	var faults uint32
	if windows.ClearCommError(p.control.handle, &faults, nil) == nil && faults&(queueFull|overrun|deformed) != 0 {
		return 1
	}
	return 0
}

// Powered reports whether the device holds DSR high.
func (p *Port) Powered() bool {
	const dataSetReady = 0x20
	var lines uint32
	return windows.GetCommModemStatus(p.control.handle, &lines) == nil && lines&dataSetReady != 0
}
