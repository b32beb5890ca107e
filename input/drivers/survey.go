package drivers

import (
	_ "embed" // for the udev rule
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"handeye/input"
	"handeye/internal/devicefile"
)

// UdevRule gives a rig's user access to its devices, and lowers the latency of its serial ports.
//
//go:embed 70-handeye.rules
var UdevRule string

// Found is a device that is plugged in.
type Found struct {
	// Use is the rig table that it belongs in, or serialPort.
	Use string
	// Device is the string for a rig file, and Path the file behind it.
	Device, Path string
	Name         string
	// Denied is set if this user may not open it.
	Denied bool
}

const serialPort = "serial port"

// WriteSurvey lists devices for a person to choose from, with the remedy for each that is denied.
func WriteSurvey(out io.Writer, found []Found) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Input devices")
	var remedies []string
	for _, f := range append([]Found{{Use: input.Touch, Device: "pointer", Name: "the mouse, or a touchscreen acting as one"}}, found...) {
		name := strings.Map(printable, f.Name)
		if f.Denied {
			remedy := devicefile.PermissionRemedy(f.Path)
			if !slices.Contains(remedies, remedy) {
				remedies = append(remedies, remedy)
			}
			name += fmt.Sprintf(" (no permission: see %d below)", 1+slices.Index(remedies, remedy))
		}
		fmt.Fprintf(table, "  %s\tdevice = %q\t%s\n", f.Use, f.Device, name)
	}
	if slices.ContainsFunc(found, func(f Found) bool { return f.Use == serialPort }) {
		fmt.Fprintln(table, "\nA serial port cannot say what is on it. Try `handeye listen` with elo: or, in its place,\n"+
			"  elo-6byte: elo-4byte: elo-3byte: 3m: egalax: (touch), xid: bytes: (buttons, photodiode). A trigger box is ttl:.")
	}
	fmt.Fprintln(table, "\nTrackers, which are not searched for, are written")
	for _, kind := range TrackerKinds() {
		fmt.Fprintf(table, "  %s\t%s\n", kind.Form, kind.What)
	}
	for i, remedy := range remedies {
		fmt.Fprintf(table, "\n%d. For permission, %s.\n", i+1, remedy)
	}
	return table.Flush()
}

// printable keeps a device's own name from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
