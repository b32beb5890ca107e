//go:build !linux && !windows

package drivers

import "path/filepath"

// Survey lists the serial ports, which are all that these drivers reach on this system.
func Survey() (found []Found) {
	ports, _ := filepath.Glob("/dev/cu.*") // fails only for a bad pattern
	for _, port := range ports {
		found = append(found, Found{Use: serialPort, Device: "elo:" + port, Path: port})
	}
	return found
}
