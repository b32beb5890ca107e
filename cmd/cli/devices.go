package cli

import (
	"fmt"
	"os"

	"handeye/input/drivers"
)

type devicesCommand struct {
	UdevRule bool `help:"Print the udev rule that gives access to touchscreens and serial ports, and nothing else."`
}

func (c *devicesCommand) Run() error {
	if c.UdevRule {
		_, err := fmt.Print(drivers.UdevRule)
		return err
	}
	fmt.Println("Screens")
	monitors, err := listMonitors()
	if err != nil {
		fmt.Println("  none:", err)
	}
	for _, m := range monitors {
		fmt.Printf("  monitor = %q  %d x %d px; it claims %.1f x %.1f cm and %d Hz", m.Name, m.WidthPx, m.HeightPx, m.WidthCM, m.HeightCM, m.RefreshHz)
		if m.Primary {
			fmt.Print("; primary")
		}
		fmt.Println()
	}
	fmt.Println()
	return drivers.WriteSurvey(os.Stdout, drivers.Survey())
}
