package input

import (
	"maps"
	"slices"
	"strings"

	"handeye/internal/serialport"
	"handeye/internal/tomlfile"
)

// Options are the settings that a rig file can give a touchscreen, keyboard, response box or photodiode.
// The zero value means each driver's defaults.
type Options struct {
	// Baud is the rate of a serial device.
	Baud int `toml:"baud,omitempty" json:"baud,omitempty"`
	// Bytes gives the byte that a single-byte box sends when each named button goes down and, if it sends one, when
	// it comes up. The name Light stands for a photodiode.
	Bytes map[string][]int `toml:"bytes,omitempty" json:"bytes,omitempty"`
	// Light is the name of the button that is really a photodiode, such as "button3".
	Light string `toml:"light,omitempty" json:"light,omitempty"`
	// Shared leaves an evdev device to the desktop too, which otherwise sees nothing of it.
	Shared bool `toml:"shared,omitempty" json:"shared,omitempty"`
}

// Light is the name of a photodiode among a box's buttons.
const Light = "light"

// Check notes each impossible value in the table that the options were read from.
func (o Options) Check(f *tomlfile.File, table string) {
	serialport.CheckBaud(f, table+".baud", o.Baud)
	f.Require(o.Light == strings.ToLower(o.Light), table+".light", "is %q: write it in lower case, as `handeye listen` prints it", o.Light)
	owners := map[int]string{}
	for _, name := range slices.Sorted(maps.Keys(o.Bytes)) {
		key, codes := table+".bytes."+name, o.Bytes[name]
		f.Require(name == strings.ToLower(name), key, "has capitals: buttons are named in lower case")
		f.Require(len(codes) == 1 || len(codes) == 2, key, "needs the byte for down and perhaps the byte for up, like [65, 97]")
		for _, code := range codes {
			tomlfile.Between(f, key, code, 0, 255)
			owner, taken := owners[code]
			f.Require(!taken, key, "uses the byte %d, which %s already has: give each byte one meaning", code, owner)
			owners[code] = name
		}
	}
}
