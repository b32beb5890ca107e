package cli

import (
	"errors"
	"os"

	"github.com/alecthomas/kong"

	"handeye/sessions"
	"handeye/sessions/rig"
	"handeye/sessions/training"
)

// usualRig is used when --rig is not given, if the working folder has it.
const usualRig = "rig.toml"

// rigFlags choose a rig.
type rigFlags struct {
	Rig   string `placeholder:"FILE" help:"The rig file. The default is rig.toml, if there is one here."`
	Touch string `placeholder:"DEVICE" help:"The touch device, in place of the rig's: pointer, elo:/dev/ttyS0, ..."`
}

func (f rigFlags) load() (*rig.Rig, error) {
	if _, err := os.Stat(usualRig); f.Rig == "" && err == nil {
		f.Rig = usualRig
	}
	return rig.Load(f.Rig, f.Touch)
}

// overrideFlags let a session start on a rig that fails its check.
type overrideFlags struct {
	Override []string `enum:"sync,geometry" placeholder:"sync|geometry" help:"Collect data on an unsynchronised display, or with a guessed screen size. This is stamped on every trial."`
}

// sessionFlags describe a new session.
type sessionFlags struct {
	Protocol    string   `arg:"" help:"pointing, catching or a protocol file."`
	Participant string   `required:"" placeholder:"ID" help:"The participant's code, such as P01."`
	Data        string   `required:"" placeholder:"DATA" help:"The study's folder."`
	Trials      *int     `placeholder:"N" help:"Make it a pilot of the first N main trials, with no practice."`
	Seed        *uint64  `placeholder:"N" help:"The source of all chance. The default is a new one."`
	Order       string   `placeholder:"CONDITION" help:"The condition to begin with. The default is the one least used so far in the study."`
	Hand        string   `placeholder:"left|right" help:"The participant's hand, in place of the protocol's."`
	Set         []string `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting of the protocol, such as timeline.deadline_ms=650."`
	Model       string   `placeholder:"FILE" help:"Score each throw of catching against this model from train: its file, or a folder with one model in it."`
	NewSession  bool     `help:"Begin even if the participant has an unfinished session."`
	Observer    string   `placeholder:"NAME" help:"The simulated person, for simulate or run --simulate. In pointing MO (the default), AM, MP or BS; in a study of your own, threshold=NUMBER."`
}

// Validate is called by the parser.
func (f sessionFlags) Validate(parsed *kong.Context) (refusal error) {
	_, err := parsed.Call(func(own ownTasks) { refusal = sessions.RefuseIgnoredEdits(f.Protocol, own...) })
	return errors.Join(refusal, err)
}

func (f sessionFlags) request(own ownTasks) (request sessions.Request, err error) {
	request = sessions.Request{Data: f.Data, Participant: f.Participant, Seed: f.Seed, Order: f.Order, Force: f.NewSession}
	if f.Trials != nil {
		if request.Trials = *f.Trials; request.Trials < 1 {
			return request, errors.New("--trials must be at least 1: leave it out to run the whole protocol")
		}
	}
	if f.Model != "" {
		change, err := training.ModelSetting(f.Model, f.Protocol)
		if err != nil {
			return request, err
		}
		f.Set = append(f.Set, change)
	}
	request.Design, err = sessions.LoadDesign(f.Protocol, f.Hand, f.Set, own...)
	return request, err
}
