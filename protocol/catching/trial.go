package catching

import "handeye/units"

// identity names a throw in every table.
type identity struct {
	Participant string `column:"participant" doc:"The participant's code"`
	Practice    bool   `column:"practice" doc:"A practice throw"`
	Trial       int    `column:"trial" doc:"Counts throws from 1, repeats included; practice is counted apart"`
}

// gazeScores is gaze.Measures as columns.
type gazeScores struct {
	BallDisplacement  units.Degrees `column:"ball_displacement_deg" decimals:"3" doc:"Between the ball's directions from the head at the two ends of the blank"`
	GazeDisplacement  units.Degrees `column:"gaze_displacement_deg" decimals:"3" doc:"Between gaze's directions in the room at the two ends of the blank"`
	DisplacementRatio float64       `column:"gaze_displacement_ratio" decimals:"4" doc:"Gaze's displacement over the ball's"`
	Error             units.Degrees `column:"gaze_error_deg" decimals:"3" doc:"From gaze to the ball as it reappears"`
	BallSpeed         float64       `column:"ball_speed_deg_s" decimals:"3" doc:"The ball's angular speed as it reappears"`
	PursuitGain       float64       `column:"pursuit_gain" decimals:"4" doc:"Gaze's speed over the ball's about its reappearance, with saccades removed"`
}

// modelScores say how far the person departed from a model's prediction. With no model they are empty.
type modelScores struct {
	GazeDeparture   float64 `column:"model_gaze_rms_deg" decimals:"3" doc:"From the model's gaze to the person's: the root mean square over the blank"`
	GazeAtEnd       float64 `column:"model_gaze_end_deg" decimals:"3" doc:"The same at the furthest prediction, 493 ms ahead"`
	PaddleDeparture float64 `column:"model_paddle_rms_cm" decimals:"2" doc:"From the model's paddle to the person's: the root mean square over the blank"`
	PaddleAtEnd     float64 `column:"model_paddle_end_cm" decimals:"2" doc:"The same at the furthest prediction"`
	ModelSimulated  float64 `column:"model_simulated" decimals:"0" doc:"The model was trained on simulated throws"`
}

// trial is a row of trials.csv.
type trial struct {
	identity
	Planned   int                `column:"planned" doc:"The throw's place in the plan, which its repeats share"`
	Attempt   int                `column:"attempt" doc:"1, or more for a repeat"`
	Hand      string             `column:"hand" doc:"left or right"`
	PreBlank  units.Milliseconds `column:"pre_blank_ms" decimals:"-1" doc:"From the launch to the blank"`
	Blank     units.Milliseconds `column:"blank_ms" decimals:"-1" doc:"The blank's length"`
	PostBlank units.Milliseconds `column:"post_blank_ms" decimals:"-1" doc:"From the blank's end to the ball's arrival"`

	Caught       float64            `column:"caught" decimals:"0" doc:"The ball touched the paddle before it bounced; empty if the paddle was lost and no touch was seen"`
	MissDistance float64            `column:"miss_distance_cm" decimals:"2" doc:"The least gap between the surfaces of ball and paddle; 0 for a catch"`
	NearestTime  units.Milliseconds `column:"nearest_ms" decimals:"3" doc:"From the launch to the touch or the least gap"`
	OffsetX      float64            `column:"offset_x_cm" decimals:"2" doc:"From the paddle's centre to the ball's at that moment, rightward"`
	OffsetY      float64            `column:"offset_y_cm" decimals:"2" doc:"The same, upward"`
	OffsetZ      float64            `column:"offset_z_cm" decimals:"2" doc:"The same, backward"`
	gazeScores
	Calibration int `column:"calibration" doc:"The calibration that corrected gaze; 0 for none"`
	modelScores

	TrackingOK    bool               `column:"tracking_ok" doc:"No stream had a gap in flight"`
	Lost          string             `column:"lost" doc:"The streams that had one, or interrupted"`
	Repeated      bool               `column:"repeated" doc:"Another attempt was put into the plan"`
	TimingOK      bool               `column:"timing_ok" doc:"The launch and both ends of the blank each came on its nearest refresh"`
	ShownPreBlank units.Milliseconds `column:"shown_pre_blank_ms" decimals:"3" doc:"From the launch's onset to the blank's"`
	ShownBlank    units.Milliseconds `column:"shown_blank_ms" decimals:"3" doc:"From the blank's onset to the reappearance's"`
	MissedFrames  int                `column:"missed_frames" doc:"Refreshes missed between the launch and the time of the first bounce"`

	LaunchTime float64 `column:"launch_time_s" decimals:"6" doc:"The launch on the sitting's clock, which the journal shares"`
	LaunchX    float64 `column:"launch_x_m" decimals:"4" doc:"Where the ball started, rightward"`
	LaunchY    float64 `column:"launch_y_m" decimals:"4" doc:"The same, above the floor"`
	LaunchZ    float64 `column:"launch_z_m" decimals:"4" doc:"The same, backward"`
	ArrivalX   float64 `column:"arrival_x_m" decimals:"4" doc:"Where it was aimed, rightward"`
	ArrivalY   float64 `column:"arrival_y_m" decimals:"4" doc:"The same, above the floor"`
	ArrivalZ   float64 `column:"arrival_z_m" decimals:"4" doc:"The same, backward"`
	HeadX      float64 `column:"head_x_m" decimals:"4" doc:"Where the head was at the launch, rightward"`
	HeadY      float64 `column:"head_y_m" decimals:"4" doc:"The same, above the floor"`
	HeadZ      float64 `column:"head_z_m" decimals:"4" doc:"The same, backward"`
}
