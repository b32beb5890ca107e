package cli

// setupCommands get a rig ready.
type setupCommands struct {
	Devices   devicesCommand   `cmd:"" help:"List the screens and input devices, with the strings for a rig file."`
	Listen    listenCommand    `cmd:"" help:"Print a device's events as CSV, until its source ends."`
	Calibrate calibrateCommand `cmd:"" help:"Calibrate a device, and save the result in the rig file."`
}

type calibrateCommand struct {
	Touch   calibrateTouchCommand   `cmd:"" default:"withargs" help:"Fit the touchscreen to the picture. This is the default."`
	Tracker calibrateTrackerCommand `cmd:"" help:"Align a motion tracker to the screen, the room or the headset."`
	Gamma   gammaCommand            `cmd:"" help:"Measure the screen's greys with a photometer."`
}
