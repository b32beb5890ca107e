package drivers

import "golang.org/x/sys/windows/registry"

// Survey lists the serial ports, which are all that these drivers reach on Windows.
func Survey() (found []Found) {
	ports, err := registry.OpenKey(registry.LOCAL_MACHINE, `HARDWARE\DEVICEMAP\SERIALCOMM`, registry.QUERY_VALUE)
	if err != nil {
		return nil // the key exists only while there is a port
	}
	defer func() { _ = ports.Close() }()
	names, _ := ports.ReadValueNames(0)
	for _, name := range names {
		if port, _, err := ports.GetStringValue(name); err == nil {
			found = append(found, Found{Use: serialPort, Device: "elo:" + port, Path: port, Name: name})
		}
	}
	return found
}
