package protocol

// GazeUser is a Task that calibrates an eye tracker.
type GazeUser interface {
	// ForgetGaze makes the next Begin calibrate afresh. It is called when the experimenter asks, and when the gaze,
	// the head or the display is lost, as the headset may then have moved. That can be in a trial or in a pause.
	ForgetGaze()
}
