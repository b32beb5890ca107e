// Package drivers finds the driver that a device string names.
package drivers

import (
	"fmt"
	"slices"
	"strings"

	"handeye/input"
	"handeye/input/elo"
	"handeye/internal/tomlfile"
)

// kind is one driver of touchscreens, keyboards, response boxes or photodiodes.
type kind struct {
	name    string
	example string
	roles   []string
	new     func(address, role string, options input.Options) input.Driver
}

func kinds() []kind {
	touch := []string{input.Touch}
	return []kind{
		{"elo", "/dev/ttyS0", touch, func(address, _ string, o input.Options) input.Driver { return elo.New(address, o.Baud) }},
	}
}

// New returns the unopened driver for "driver:address" in a role: input.Touch, Keyboard, Buttons or Photodiode.
func New(spec, role string, options input.Options) (input.Driver, error) {
	name, address, _ := strings.Cut(spec, ":")
	name, address = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(address)
	var suitable []string
	for _, k := range kinds() {
		if !slices.Contains(k.roles, role) {
			continue
		}
		if k.name == name && address == "" {
			return nil, fmt.Errorf("the device %q needs an address, as in %s:%s", spec, k.name, k.example)
		} else if k.name == name {
			return k.new(address, role, options), nil
		}
		suitable = append(suitable, k.name)
	}
	return nil, fmt.Errorf("%q names no %s driver: %s (a device is written driver:address; `handeye devices` lists them)",
		spec, role, tomlfile.Suggest(name, suitable))
}
