// Package catching is the blanked-ball catching experiment of Binaee, Starynska, Pelz, Kanan and Diaz (2018).
package catching

import (
	_ "embed"

	"handeye/internal/tomlfile"
	"handeye/model/forecast"
	"handeye/protocol"
	"handeye/units"
)

// Template is a protocol file that holds and explains every default.
//
//go:embed catching.toml
var Template []byte

// settings mirrors Template, which says what each value means. Vectors are slices, because the decoder would fill
// an array from a list of the wrong length without a word.
type settings struct {
	Task        string `toml:"task"`
	Participant struct {
		Hand      string    `toml:"hand"`
		EyeHeight float64   `toml:"eye_height_m"`
		Reach     float64   `toml:"reach_m"`
		Stand     []float64 `toml:"stand_m"`
	} `toml:"participant"`
	Plan struct {
		Practice    int     `toml:"practice"`
		Repetitions int     `toml:"repetitions"`
		RestEvery   int     `toml:"rest_every"`
		RestSeconds float64 `toml:"rest_s"`
	} `toml:"plan"`
	Timing struct {
		PreBlank  []units.Milliseconds `toml:"pre_blank_ms"`
		Blank     units.Milliseconds   `toml:"blank_ms"`
		PostBlank []units.Milliseconds `toml:"post_blank_ms"`
		Trial     units.Milliseconds   `toml:"trial_ms"`
		MinHold   units.Milliseconds   `toml:"min_hold_ms"`
	} `toml:"timing"`
	Automatic struct {
		Ready          units.Milliseconds `toml:"ready_ms"`
		Hold           units.Milliseconds `toml:"hold_ms"`
		ReadingSeconds float64            `toml:"reading_s"`
	} `toml:"automatic"`
	Layout struct {
		Stand     []float64 `toml:"stand_m"`
		EyeHeight float64   `toml:"eye_height_m"`
	} `toml:"layout"`
	Launch  boxSettings `toml:"launch"`
	Arrival boxSettings `toml:"arrival"`
	Room    struct {
		Size    []float64 `toml:"size_m"`
		Behind  float64   `toml:"behind_m"`
		Gravity float64   `toml:"gravity_m_s2"`
		Bounce  float64   `toml:"bounce"`
	} `toml:"room"`
	Ball struct {
		Radius float64   `toml:"radius_m"`
		Color  []float32 `toml:"color"`
	} `toml:"ball"`
	Paddle struct {
		Radius    float64   `toml:"radius_m"`
		Thickness float64   `toml:"thickness_m"`
		Color     []float32 `toml:"color"`
	} `toml:"paddle"`
	FixedView struct {
		Behind      float64       `toml:"behind_m"`
		FieldOfView units.Degrees `toml:"field_of_view_deg"`
	} `toml:"fixed_view"`
	Tracking struct {
		MaxGap     units.Milliseconds `toml:"max_gap_ms"`
		MaxRepeats int                `toml:"max_repeats"`
	} `toml:"tracking"`
	Calibration struct {
		Every     int                `toml:"every"`
		X         []float64          `toml:"x_m"`
		Y         []float64          `toml:"y_m"`
		Distance  []float64          `toml:"distance_m"`
		Target    units.Degrees      `toml:"target_deg"`
		Settle    units.Milliseconds `toml:"settle_ms"`
		Sample    units.Milliseconds `toml:"sample_ms"`
		RedoAbove units.Degrees      `toml:"redo_above_deg"`
		MaxRedos  int                `toml:"max_redos"`
	} `toml:"calibration"`
	Pursuit struct {
		Window       []units.Milliseconds `toml:"window_ms"`
		SaccadeSpeed float64              `toml:"saccade_deg_s"`
	} `toml:"pursuit"`
	Triggers struct {
		Launch   int `toml:"launch"`
		BlankOn  int `toml:"blank_on"`
		BlankOff int `toml:"blank_off"`
		Catch    int `toml:"catch"`
	} `toml:"triggers"`
	Model struct {
		File string `toml:"file"`
	} `toml:"model"`
	Text texts `toml:"text"`

	// model is what Model.File holds, or nil.
	model *forecast.Model
}

type boxSettings struct {
	Centre []float64 `toml:"centre_m"`
	Size   []float64 `toml:"size_m"`
}

type texts struct {
	Font                string `toml:"font"`
	Instructions        string `toml:"instructions"`
	PointerInstructions string `toml:"pointer_instructions"`
	GoOn                string `toml:"go_on"`
	Ready               string `toml:"ready"`
	TooShort            string `toml:"too_short"`
	Caught              string `toml:"caught"`
	Missed              string `toml:"missed"`
	Lost                string `toml:"lost"`
	Score               string `toml:"score"`
	HeadUntracked       string `toml:"head_untracked"`
	PaddleUntracked     string `toml:"paddle_untracked"`
	GazeUntracked       string `toml:"gaze_untracked"`
	PracticeOver        string `toml:"practice_over"`
	Rest                string `toml:"rest"`
	Calibration         string `toml:"calibration"`
	Redo                string `toml:"redo"`
	RedoChoice          string `toml:"redo_choice"`
	Paused              string `toml:"paused"`
	Finished            string `toml:"finished"`
	Button              string `toml:"button"`
	Pointer             string `toml:"pointer"`
}

// Load reads a protocol file over the defaults, and checks every value.
func Load(f *tomlfile.File) (protocol.Protocol, error) {
	s := &settings{}
	if err := f.DecodeOver(Template, s); err != nil {
		return nil, err
	}
	if err := s.check(f); err != nil {
		return nil, err
	}
	return s, nil
}
