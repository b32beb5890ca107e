package cli

import "github.com/alecthomas/kong"

// commands is the whole command line. The help, the man page and the completions are all made from it.
type commands struct {
	Demo     demoCommand     `cmd:"" group:"sessions" help:"Try ten trials with the mouse. Begin here."`
	New      newCommand      `cmd:"" group:"sessions" help:"Write a protocol or rig file to edit."`
	Run      runCommand      `cmd:"" group:"sessions" help:"Run a session."`
	Resume   resumeCommand   `cmd:"" group:"sessions" help:"Go on with a session at its next trial."`
	Simulate simulateCommand `cmd:"" group:"sessions" help:"Run a session with a simulated person, no window and a virtual clock."`
	Verify   verifyCommand   `cmd:"" group:"sessions" help:"Prove a session's results from its journal."`
	Repair   repairCommand   `cmd:"" group:"sessions" help:"Mend a damaged session, or recover its trials, and write its tables afresh."`

	Check     checkCommand     `cmd:"" group:"rig" help:"Say whether the rig, or a protocol, is fit to run."`
	Devices   devicesCommand   `cmd:"" group:"rig" help:"List the screens and input devices, with the strings for a rig file."`
	Listen    listenCommand    `cmd:"" group:"rig" help:"Print a device's events as CSV, until its source ends."`
	Calibrate calibrateCommand `cmd:"" group:"rig" help:"Calibrate a device, and save the result in the rig file."`

	viewCommands `group:"data"`
	Report       reportCommand `cmd:"" group:"data" help:"Write one HTML page on a session or a study."`
	Export       exportCommand `cmd:"" group:"data" help:"Write tidy CSV or Parquet, BIDS, or the journals as JSON Lines."`
	Fit          fitCommand    `cmd:"" group:"data" help:"Fit the belief model to a study, or to a table of trials."`
	Plan         planCommand   `cmd:"" group:"data" help:"Show how well a number of trials recovers the belief model's parameters."`
	Train        trainCommand  `cmd:"" group:"data" help:"Train the LSTM model of catching on a study."`

	Completion completionCommand `cmd:"" group:"shell" help:"Print the script that completes handeye's commands in a shell."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:"" passthrough:""`
	ManPage    manPageCommand    `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

type calibrateCommand struct {
	Touch   calibrateTouchCommand   `cmd:"" default:"withargs" help:"Fit the touchscreen to the picture. Plain 'calibrate' does this."`
	Tracker calibrateTrackerCommand `cmd:"" help:"Align a motion tracker to the screen, the room or the headset."`
	Gamma   gammaCommand            `cmd:"" help:"Measure the screen's greys with a photometer."`
}

func commandGroups() []kong.Group {
	return []kong.Group{
		{Key: "sessions", Title: "Running a study:"},
		{Key: "rig", Title: "Getting a rig ready:"},
		{Key: "data", Title: "Working with the data:"},
		{Key: "shell", Title: "Your shell:"},
	}
}
