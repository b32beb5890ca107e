package catching

import (
	"time"

	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/units"
)

// finalScores is a throw's gaze scored again, with the correction interpolated between two calibrations.
type finalScores struct {
	identity
	PreBlank   units.Milliseconds `column:"pre_blank_ms" decimals:"-1" doc:"From the launch to the blank"`
	PostBlank  units.Milliseconds `column:"post_blank_ms" decimals:"-1" doc:"From the blank's end to the ball's arrival"`
	Caught     float64            `column:"caught" decimals:"0" doc:"As in trials.csv"`
	TrackingOK bool               `column:"tracking_ok" doc:"As in trials.csv"`
	TimingOK   bool               `column:"timing_ok" doc:"As in trials.csv"`
	gazeScores
	Before int     `column:"calibration_before" doc:"The calibration before the throw; 0 for none"`
	After  int     `column:"calibration_after" doc:"The one after it; 0 if the sitting ended or the headset may have moved first, which leaves the live scores"`
	Share  float64 `column:"calibration_share" decimals:"4" doc:"How far the launch lay, in time, from the one to the other"`
}

// frameRow is one tick of the analysis clock. Gaps are empty.
type frameRow struct {
	identity
	Frame   int     `column:"frame" doc:"Counts 75ths of a second from the launch"`
	Time    float64 `column:"time_s" decimals:"5" doc:"Since the launch"`
	Visible bool    `column:"ball_visible" doc:"0 in the blank, as planned; timing_ok says whether it was shown so"`

	BallX float64 `column:"ball_x" decimals:"4" doc:"The ball's centre in free flight, in metres, rightward"`
	BallY float64 `column:"ball_y" decimals:"4" doc:"The same, above the floor"`
	BallZ float64 `column:"ball_z" decimals:"4" doc:"The same, backward"`

	HeadX  float64 `column:"head_x" decimals:"4" doc:"The head's place"`
	HeadY  float64 `column:"head_y" decimals:"4" doc:"The head's place"`
	HeadZ  float64 `column:"head_z" decimals:"4" doc:"The head's place"`
	HeadQX float64 `column:"head_qx" decimals:"6" doc:"The quaternion that turns the head's frame into the room's"`
	HeadQY float64 `column:"head_qy" decimals:"6" doc:"The same"`
	HeadQZ float64 `column:"head_qz" decimals:"6" doc:"The same"`
	HeadQW float64 `column:"head_qw" decimals:"6" doc:"The same"`

	PaddleX  float64 `column:"paddle_x" decimals:"4" doc:"The paddle's centre"`
	PaddleY  float64 `column:"paddle_y" decimals:"4" doc:"The paddle's centre"`
	PaddleZ  float64 `column:"paddle_z" decimals:"4" doc:"The paddle's centre"`
	PaddleQX float64 `column:"paddle_qx" decimals:"6" doc:"The quaternion that turns the paddle's frame, whose z is its axis, into the room's"`
	PaddleQY float64 `column:"paddle_qy" decimals:"6" doc:"The same"`
	PaddleQZ float64 `column:"paddle_qz" decimals:"6" doc:"The same"`
	PaddleQW float64 `column:"paddle_qw" decimals:"6" doc:"The same"`

	RawX float64 `column:"raw_eye_x" decimals:"6" doc:"The tracker's own gaze, a unit vector in the head's frame"`
	RawY float64 `column:"raw_eye_y" decimals:"6" doc:"The same"`
	RawZ float64 `column:"raw_eye_z" decimals:"6" doc:"The same"`
	EyeX float64 `column:"eye_x" decimals:"6" doc:"Gaze in the head's frame, corrected as for the final scores"`
	EyeY float64 `column:"eye_y" decimals:"6" doc:"The same"`
	EyeZ float64 `column:"eye_z" decimals:"6" doc:"The same"`
}

// Tables implements protocol.Tabulator.
func (t *task) Tables() []protocol.Table {
	return []protocol.Table{
		{Name: "final_scores", Columns: protocol.Columns(finalScores{}), Rows: t.finalRows},
		{Name: "calibrations", Columns: protocol.Columns(calibration{HomographyByRow: gaze.Uncorrected().ByRow()}), Rows: t.calibrationRows},
		{Name: "frames", Columns: protocol.Columns(frameRow{}), Rows: t.frameRows},
	}
}

func (t *task) finalRows(yield func(any) bool) {
	for i := range t.results {
		r := &t.results[i]
		correction, after := t.calibrator.interpolated(r.Calibration, r.launched)
		if !yield(&finalScores{r.identity, r.PreBlank, r.PostBlank, r.Caught, r.TrackingOK, r.TimingOK, t.measure(r, correction), r.Calibration, after, correction.Share}) {
			return
		}
	}
}

func (t *task) calibrationRows(yield func(any) bool) {
	for i := range t.calibrator.all {
		if !yield(&t.calibrator.all[i].calibration) {
			return
		}
	}
}

func (t *task) frameRows(yield func(any) bool) {
	var row frameRow
	for i := range t.results {
		r := &t.results[i]
		correction, _ := t.calibrator.interpolated(r.Calibration, r.launched)
		for n, f := range r.frames {
			at := resample.FrameTime(n)
			row = frameRow{identity: r.identity, Frame: n, Time: at.Seconds(), HeadQW: f.head.Orientation.W, PaddleQW: f.paddle.Orientation.W}
			// The margin keeps a frame that coincides with an end of the blank on the right side of it.
			const margin = 100 * time.Microsecond
			row.Visible = at+margin < r.starts[inBlank] || at+margin >= r.starts[postBlank]
			row.BallX, row.BallY, row.BallZ = r.ball.At(row.Time).Elem()
			row.HeadX, row.HeadY, row.HeadZ = f.head.Position.Elem()
			row.HeadQX, row.HeadQY, row.HeadQZ = f.head.Orientation.V.Elem()
			row.PaddleX, row.PaddleY, row.PaddleZ = f.paddle.Position.Elem()
			row.PaddleQX, row.PaddleQY, row.PaddleQZ = f.paddle.Orientation.V.Elem()
			row.RawX, row.RawY, row.RawZ = f.eye.Elem()
			row.EyeX, row.EyeY, row.EyeZ = correction.Apply(f.eye).Elem()
			if !yield(&row) {
				return
			}
		}
	}
}
