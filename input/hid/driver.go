package hid

import (
	"fmt"

	"handeye/input"
	"handeye/internal/devicefile"
	"handeye/internal/hidraw"
)

// Driver reads a touchscreen through hidraw.
type Driver struct {
	path    string
	port    *hidraw.Port
	device  *hidraw.Device
	decoder Decoder
}

// New returns the driver of the device at a path. Real devices are opened with devicefile.Open.
func New(path string, open devicefile.Opener) *Driver {
	return &Driver{path: path, port: hidraw.NewPort(path, open)}
}

// Open implements input.Driver.
func (d *Driver) Open() (info input.Info, err error) {
	if d.device, err = d.port.Open(); err != nil {
		return info, err
	}
	if d.decoder, err = NewDecoder(d.device.Vendor, d.device.Product, d.device.Descriptor); err != nil {
		_ = d.device.Close()
		return info, fmt.Errorf("%s (%s) cannot be used, as %w: see `handeye devices`", d.path, d.device.Name, err)
	}
	info = describe(d.device.Name, d.device.Vendor, d.device.Product, d.decoder)
	info.Stamps = "arrival"
	info.Faults = []input.Fault{{
		Problem: "hidraw gives no kernel timestamps, and cannot keep the touches on " + d.path + " from the desktop",
		Remedy:  "use the panel's evdev: device if `handeye devices` lists one",
	}}
	if p, ok := d.decoder.(*panel); ok {
		if err := p.descriptor.askForMultiTouch(d.device); err != nil {
			info.Faults = append(info.Faults, input.Fault{
				Problem: fmt.Sprintf("%s could not be put in multi-touch mode (%v), and may send no touches", d.path, err),
				Remedy:  "check with `handeye listen`; if nothing comes, " + devicefile.PermissionRemedy(d.path),
			})
		}
	}
	return info, nil
}

// askForMultiTouch sets Input Mode. Until that is done, a panel may send only its mouse report.
func (d *descriptor) askForMultiTouch(device *hidraw.Device) error {
	const multiTouch = 2
	mode, declared := d.feature(usageInputMode)
	if !declared {
		return nil
	}
	report := make([]byte, 1+(d.bits[mode.report]+7)/8)
	report[0] = mode.report.id
	mode.write(report[1:], multiTouch)
	return device.SetFeature(report)
}

func describe(name string, vendor, product uint16, decoder Decoder) input.Info {
	details := map[string]string{"usb_id": fmt.Sprintf("%04x:%04x", vendor, product)}
	if p, ok := decoder.(*panel); ok {
		for _, l := range p.layouts {
			if l != nil {
				x, y := l.blocks[0].x, l.blocks[0].y
				details["x_range"], details["y_range"] = fmt.Sprint(x.minimum, " to ", x.maximum), fmt.Sprint(y.minimum, " to ", y.maximum)
			}
		}
	}
	return input.Info{Name: name, Details: details}
}

// Read implements input.Driver.
func (d *Driver) Read(emit func(input.Event)) error {
	report, arrived, err := d.device.Read()
	switch {
	case err != nil:
		return err
	case len(report) == 0:
		d.decoder.Quiet(arrived, emit)
	default:
		d.decoder.Decode(report, arrived, emit)
	}
	return nil
}

// Close implements input.Driver.
func (d *Driver) Close() error { return d.device.Close() }
