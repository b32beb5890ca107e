package serialport

import (
	"errors"
	"io"
	"sync"

	"golang.org/x/sys/windows"
)

// timedLine ends a read that the port's driver has failed to time out, as Wine's does. tarm/serial would wait for
// ever, and a quiet device could then be neither probed nor closed.
type timedLine struct {
	io.WriteCloser
	handle windows.Handle

	reading sync.Mutex
	request windows.Overlapped
}

func newTimedLine(line io.WriteCloser, handle windows.Handle) (io.ReadWriteCloser, error) {
	event, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return nil, errors.Join(err, line.Close())
	}
	return &timedLine{WriteCloser: line, handle: handle, request: windows.Overlapped{HEvent: event}}, nil
}

func (l *timedLine) Read(buffer []byte) (int, error) {
	l.reading.Lock()
	defer l.reading.Unlock()
	var count uint32
	if err := windows.ReadFile(l.handle, buffer, &count, &l.request); !errors.Is(err, windows.ERROR_IO_PENDING) {
		return int(count), err
	}
	// A wait that fails leaves the read to the driver.
	waited, _ := windows.WaitForSingleObject(l.request.HEvent, uint32(Timeout.Milliseconds()*3/2))
	overdue := waited == uint32(windows.WAIT_TIMEOUT)
	if overdue {
		_ = windows.CancelIoEx(l.handle, &l.request) // if it has just ended, its bytes are taken below
	}
	err := windows.GetOverlappedResult(l.handle, &l.request, &count, true)
	if overdue && errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
		err = nil
	}
	return int(count), err
}

func (l *timedLine) Close() error {
	l.reading.Lock()
	defer l.reading.Unlock()
	event := l.request.HEvent
	l.handle, l.request.HEvent = windows.InvalidHandle, 0
	return errors.Join(l.WriteCloser.Close(), windows.CloseHandle(event))
}
