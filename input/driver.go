package input

import "strings"

// Driver reads one device. One goroutine makes all the calls: Open, Read until it fails, Close, and perhaps Open again.
type Driver interface {
	// Open connects and sets the device up. Its error names the cause and the remedy.
	Open() (Info, error)
	// Read waits for the device, and passes what came to emit with both stamps set. It returns within about a
	// tenth of a second, with nil if the device was merely quiet. io.EOF means that a recording has ended; any
	// other error, that the device is lost.
	Read(emit func(Event)) error
	// Close releases the device.
	Close() error
}

// SplitDevice splits driver:address.
func SplitDevice(device string) (driver, address string) {
	driver, address, _ = strings.Cut(device, ":")
	return strings.ToLower(strings.TrimSpace(driver)), strings.TrimSpace(address)
}

// Noisy is a Driver whose line can carry bytes that make no packet.
type Noisy interface {
	// Noise returns how many the last Read skipped, or found to be lost.
	Noise() int
}

// Info describes an opened device. It is stored with each sitting.
type Info struct {
	// Name is what the device calls itself.
	Name string `json:"name"`
	// Stamps says where its times come from, such as "kernel" or "arrival less time on the wire".
	Stamps string `json:"stamps"`
	// OwnClock is set if those times hold however late the device is read.
	OwnClock bool `json:"-"`
	// Simulated is set for a recording or anything else that is not a person acting now.
	Simulated bool `json:"simulated,omitempty"`
	// Details holds its settings, as read back from it.
	Details map[string]string `json:"details,omitempty"`
	// Faults lists what harms its timing without stopping it.
	Faults []Fault `json:"faults,omitempty"`
}

// Fault is something wrong with a rig, and what to do about it.
type Fault struct {
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}
