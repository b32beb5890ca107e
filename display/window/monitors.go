//go:build cgo

package window

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/display"
)

// Monitors lists the screens, the primary one first.
func (d *Desktop) Monitors() (monitors []display.Monitor) {
	d.onMainThread(func() {
		all := glfw.GetMonitors()
		for i, name := range monitorNames(all) {
			monitor := all[i]
			mode := monitor.GetVideoMode()
			if mode == nil {
				continue // it has just gone
			}
			widthMM, heightMM := monitor.GetPhysicalSize()
			monitors = append(monitors, display.Monitor{
				Name: name, Primary: i == 0, WidthPx: mode.Width, HeightPx: mode.Height,
				WidthCM: float64(widthMM) / 10, HeightCM: float64(heightMM) / 10, RefreshHz: max(mode.RefreshRate, 0),
			})
		}
	})
	return monitors
}

// Monitor returns the screen of that name, or the primary one if the name is empty.
func (d *Desktop) Monitor(name string) (display.Monitor, error) {
	var names []string
	for _, monitor := range d.Monitors() {
		if name == "" || strings.EqualFold(name, monitor.Name) {
			return monitor, nil
		}
		names = append(names, monitor.Name)
	}
	return display.Monitor{}, fmt.Errorf("no monitor is named %q: plug it in, or set screen.monitor to one of %q", name, names)
}

// findMonitor returns nils if there is none of that name. Only the main thread may call it.
func findMonitor(name string) (*glfw.Monitor, *glfw.VidMode) {
	all := glfw.GetMonitors()
	if i := slices.Index(monitorNames(all), name); i >= 0 {
		return all[i], all[i].GetVideoMode()
	}
	return nil, nil
}

func monitorNames(monitors []*glfw.Monitor) []string {
	names := make([]string, len(monitors))
	for i, monitor := range monitors {
		names[i] = monitor.GetName()
	}
	return numberRepeats(names)
}

// numberRepeats tells apart screens of one name. Windows calls nearly all "Generic PnP Monitor".
func numberRepeats(names []string) []string {
	seen := map[string]int{}
	for i, name := range names {
		if seen[name]++; seen[name] > 1 {
			names[i] = fmt.Sprint(name, " ", seen[name])
		}
	}
	return names
}
