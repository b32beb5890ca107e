// Package pointing is the two-step pointing experiment: a key, a first dot, then a target to touch in time.
package pointing

import (
	_ "embed"

	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

// Template is the commented protocol file. It is the one home of every default.
//
//go:embed pointing.toml
var Template []byte

// The conditions.
const (
	Sequential  = "sequential"
	Independent = "independent"
)

// Settings is a pointing protocol. Template explains each field.
type Settings struct {
	Task   string `toml:"task"`
	Hand   string `toml:"hand"`
	Layout struct {
		Targets       int           `toml:"targets"`
		Radius        units.Degrees `toml:"radius_deg"`
		Spacing       units.Degrees `toml:"spacing_deg"`
		FixationBelow units.Degrees `toml:"fixation_below_deg"`
		Dot           units.Degrees `toml:"dot_deg"`
		DotLuminance  float64       `toml:"dot_luminance"`
	} `toml:"layout"`
	Timeline struct {
		IntermediateOff units.Milliseconds `toml:"intermediate_off_ms"`
		TargetOn        units.Milliseconds `toml:"target_on_ms"`
		TargetOff       units.Milliseconds `toml:"target_off_ms"`
		Deadline        units.Milliseconds `toml:"deadline_ms"`
		GiveUp          units.Milliseconds `toml:"give_up_ms"`
		Feedback        units.Milliseconds `toml:"feedback_ms"`
	} `toml:"timeline"`
	Scoring struct {
		HitRadius     units.Degrees `toml:"hit_radius_deg"`
		Hit           int           `toml:"hit_points"`
		Miss          int           `toml:"miss_points"`
		Late          int           `toml:"late_points"`
		None          int           `toml:"none_points"`
		Early         int           `toml:"early_points"`
		CentsPerPoint float64       `toml:"cents_per_point"`
	} `toml:"scoring"`
	Design struct {
		Conditions     []string  `toml:"conditions"`
		Blocks         int       `toml:"blocks"`
		TrialsPerBlock int       `toml:"trials_per_block"`
		PracticeTrials int       `toml:"practice_trials"`
		RestSeconds    float64   `toml:"rest_s"`
		Repeat         float64   `toml:"repeat_probability"`
		Weights        []float64 `toml:"weights"`
		SequenceFile   string    `toml:"sequence_file"`
	} `toml:"design"`
	Model struct {
		Alpha         float64 `toml:"alpha"`
		MaxKeyToLight float64 `toml:"max_key_to_light_refreshes"`
		Fixed         *struct {
			Phi               float64 `toml:"phi"`
			LambdaSequential  float64 `toml:"lambda_sequential"`
			LambdaIndependent float64 `toml:"lambda_independent"`
		} `toml:"fixed,omitempty"`
	} `toml:"model"`
	Tailoring struct {
		HitRate  float64            `toml:"hit_rate"`
		Trials   int                `toml:"trials"`
		Earliest units.Milliseconds `toml:"earliest_ms"`
		Latest   units.Milliseconds `toml:"latest_ms"`
	} `toml:"tailoring"`
	Triggers struct {
		Intermediate int `toml:"intermediate"`
		Touch        int `toml:"touch"`
		FirstTarget  int `toml:"first_target"`
	} `toml:"triggers"`
	Text Texts `toml:"text"`

	// given has the targets of Design.SequenceFile.
	given []int
}

// Texts is all that a participant reads.
type Texts struct {
	Font         string `toml:"font"`
	Instructions string `toml:"instructions"`
	Practice     string `toml:"practice"`
	PracticeOver string `toml:"practice_over"`
	Rest         string `toml:"rest"`
	RestOver     string `toml:"rest_over"`
	Hit          string `toml:"hit"`
	Miss         string `toml:"miss"`
	Late         string `toml:"late"`
	None         string `toml:"none"`
	Early        string `toml:"early"`
	NoTouches    string `toml:"no_touches"`
	Paused       string `toml:"paused"`
	Finished     string `toml:"finished"`
}

func (t Texts) byKey() map[string]string {
	return map[string]string{
		"instructions": t.Instructions, "practice": t.Practice, "practice_over": t.PracticeOver, "rest": t.Rest,
		"rest_over": t.RestOver, "hit": t.Hit, "miss": t.Miss, "late": t.Late, "none": t.None, "early": t.Early,
		"no_touches": t.NoTouches, "paused": t.Paused, "finished": t.Finished,
	}
}

// Load reads a protocol file over the defaults, and checks every value.
func Load(f *tomlfile.File) (protocol.Protocol, error) {
	s := &Settings{}
	if err := f.DecodeOver(Template, s); err != nil {
		return nil, err
	}
	s.check(f)
	return s, f.Err()
}
