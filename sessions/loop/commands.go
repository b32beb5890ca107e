package loop

import (
	"cmp"

	"handeye/input"
	"handeye/protocol"
	"handeye/protocol/calibration"
	"handeye/units"
)

// The topics of the notes that commands lead to.
const (
	RemarkTopic           = "note"
	TouchCalibrationTopic = "touch_calibration"
)

// usualTolerance judges a recalibration on a rig that checks no drift.
const usualTolerance units.Degrees = 1.5

// Remark is a note that the experimenter typed, and when it came.
type Remark struct {
	Time units.Time `json:"time"`
	Text string     `json:"text"`
}

// TouchCalibration is the end of a recalibration in mid-sitting.
type TouchCalibration struct {
	// Map replaces the sitting's own from here to its end. It is nil if the calibration failed.
	Map     *input.TouchMap `json:"map,omitempty"`
	Summary string          `json:"summary"`
}

// commands holds what the experimenter has asked for, until the trial is over.
type commands struct {
	goOnAsked   bool
	recalibrate string
	remarks     []Remark
}

// newCommands makes room for more remarks than one trial can bring, so that none allocates.
func newCommands() commands { return commands{remarks: make([]Remark, 0, 64)} }

func (s *supervisor) command(e *input.Event) {
	switch e.Kind {
	case input.Remark:
		s.remarks = append(s.remarks, Remark{e.Time, e.Name})
	case input.Recalibration:
		s.recalibrate = e.Name
	case input.GoOnAsked:
		calibrating, _ := s.prelude.(*touchRecalibration)
		switch {
		case s.paused || len(s.lost) > 0:
			s.goOnAsked = true
		case calibrating != nil:
			calibrating.finish(TouchCalibration{Summary: "The experimenter broke it off."}, &s.preludeStage)
		default:
			s.pauseAsked, s.recalibrate = false, ""
		}
	}
}

// saveRemarks joins remarks to a step that is being saved anyway. Saving syncs the disk and collects garbage, which
// even between trials could delay the first dot after a key.
func (s *supervisor) saveRemarks() {
	if s.paused || s.stage.ending != nil || len(s.stage.trials)+len(s.stage.notes) > 0 {
		for _, remark := range s.remarks {
			s.stage.Note(RemarkTopic, remark)
		}
		s.remarks = s.remarks[:0]
	}
}

func (s *supervisor) forgetGaze() {
	if user, ok := s.main.(protocol.GazeUser); ok {
		user.ForgetGaze()
	}
}

func (s *supervisor) startRecalibration() {
	switch s.recalibrate {
	case input.Gaze:
		s.forgetGaze()
	case input.Touch:
		s.prelude = &touchRecalibration{TouchTask: calibration.NewTouchTask(cmp.Or(s.setup.DriftTolerance, usualTolerance)), setup: s.adjusted}
		s.preludeStage.passed = false
	}
	s.recalibrate = ""
}

// touchRecalibration is a prelude that replaces the touch map. However it ends, the experiment goes on.
type touchRecalibration struct {
	*calibration.TouchTask
	setup *protocol.Setup
}

// unending keeps a task's end from ending the sitting.
type unending struct {
	protocol.Stage
	ended bool
}

func (u *unending) End(bool, string) { u.ended = true }

func (r *touchRecalibration) Handle(e input.Event, stage protocol.Stage) {
	inner := unending{Stage: stage}
	if r.TouchTask.Handle(e, &inner); !inner.ended {
		return
	}
	outcome := TouchCalibration{Summary: r.Summary()}
	if result, err := r.Result(); err == nil {
		outcome.Map = &result.TouchMap
	}
	r.finish(outcome, stage)
}

func (r *touchRecalibration) finish(outcome TouchCalibration, stage protocol.Stage) {
	if outcome.Map != nil {
		r.setup.Touch = *outcome.Map
		stage.Tell("Touch is recalibrated for this sitting; `handeye calibrate` does so for good. "+outcome.Summary, false)
	} else {
		stage.Tell("Touch is NOT recalibrated, and the old calibration stays. "+outcome.Summary, false)
	}
	stage.Note(TouchCalibrationTopic, outcome)
	stage.End(true, outcome.Summary)
}
