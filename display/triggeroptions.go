package display

import (
	"strings"

	"handeye/internal/serialport"
	"handeye/internal/tomlfile"
	"handeye/units"
)

// TriggerOptions describe a box that turns serial bytes into TTL levels. Zeros mean the defaults.
type TriggerOptions struct {
	// Device is "ttl:" and a serial port, or empty for a rig with no trigger line.
	Device string `toml:"device,omitempty" json:"device,omitempty"`
	Baud   int    `toml:"baud,omitempty" json:"baud,omitempty"`
	// Pulse is how long a code stays on the lines.
	Pulse units.Milliseconds `toml:"pulse_ms,omitempty" json:"pulse_ms,omitempty"`
	// SelfClearing marks a box that ends each pulse itself, and so is sent no zeros.
	SelfClearing bool `toml:"self_clearing,omitempty" json:"self_clearing,omitempty"`
	// Startup is how long the box needs after its port is opened. That reboots many Arduinos.
	Startup units.Milliseconds `toml:"startup_ms,omitempty" json:"startup_ms,omitempty"`
	// ClosingByte, unless 0, is sent last of all.
	ClosingByte int `toml:"closing_byte,omitempty" json:"closing_byte,omitempty"`
}

// Port returns the serial port that Device names, or "" if it names none.
func (o TriggerOptions) Port() string {
	if driver, port, _ := strings.Cut(o.Device, ":"); strings.EqualFold(strings.TrimSpace(driver), "ttl") {
		return strings.TrimSpace(port)
	}
	return ""
}

// Check notes each impossible value in the table that the options were read from.
func (o TriggerOptions) Check(f *tomlfile.File, table string) {
	f.Require(o == TriggerOptions{} || o.Port() != "", table+".device", `is %q: write "ttl:" and the box's serial port, like "ttl:/dev/ttyUSB0"`, o.Device)
	serialport.CheckBaud(f, table+".baud", o.Baud)
	if f.Has(table + ".pulse_ms") {
		tomlfile.Between(f, table+".pulse_ms", o.Pulse, 1, 100)
	}
	tomlfile.Between(f, table+".startup_ms", o.Startup, 0, 10000)
	tomlfile.Between(f, table+".closing_byte", o.ClosingByte, 0, 255)
}
