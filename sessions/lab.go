package sessions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"time"

	"github.com/pelletier/go-toml/v2"

	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/sessions/web/feed"
)

// Lab runs sessions. The command plugs in the parts that this package may not import.
type Lab struct {
	// WithHardware calls use on the thread that may draw.
	WithHardware func(use func(station.Hardware) error) error
	Cast         Cast
	// Tasks are the program's own, besides the built-in ones.
	Tasks []catalog.Entry
	// Covers fails if a font lacks a character of the texts.
	Covers func(font []byte, texts []string) error
	// Console returns the command that serves a live console. If it is nil, sessions have none.
	Console func() *exec.Cmd
	// Report, unless nil, writes the report that follows each sitting.
	Report Reporter
	// Results gets what a session found, and Messages all else.
	Results, Messages io.Writer
}

// Request asks for a new session.
type Request struct {
	Design      *Design
	Data        string
	Participant string
	// Seed is drawn by chance if nil.
	Seed   *uint64
	Order  string
	Trials int
	// Force begins even if the participant has an unfinished session.
	Force bool
	// Simulation is nil for a real person.
	Simulation *journal.Simulation
	Bench      Bench
}

// Bench is where a sitting takes place. A virtual session needs none.
type Bench struct {
	Rig       *rig.Rig
	Overrides []string
	Cursor    bool
}

// Run creates a session and runs its first sitting. Nothing is created unless the rig is fit for it.
func (l *Lab) Run(ctx context.Context, request Request) error {
	description := request.Design.Protocol.Describe()
	header, err := l.header(request, description)
	if err != nil {
		return err
	}
	var s *Session
	defer func() { s.report(l.Report, l.Messages) }()
	return l.withStation(request.Design.Protocol, header, request.Bench, request.Data, func(st *station.Station, console *feed.Feed) error {
		if st.HasStandIn() && header.Simulated == nil {
			header.Simulated = &journal.Simulation{StandIn: true}
		}
		dir, err := create(request.Data, request.Design.Name, header, description.Orders, request.Force)
		if err != nil {
			return err
		}
		if s, err = open(context.WithoutCancel(ctx), dir, l.Cast, l.Messages, l.Tasks...); err != nil {
			return err
		}
		defer s.close()
		fmt.Fprintf(l.Messages, "Session %s: seed %d%s.\n", dir, header.Plan.Seed, orderWords(header.Plan.Order))
		return l.conclude(s, s.sit(ctx, st, console, l.Messages))
	})
}

func orderWords(order string) string {
	if order == "" {
		return ""
	}
	return ", order " + order
}

// header makes every check that needs no rig, and gathers what the session will keep.
func (l *Lab) header(request Request, description protocol.Description) (*journal.Session, error) {
	// Seeds are short enough to type, and to survive any program that reads numbers as floats.
	plan := protocol.Plan{Participant: request.Participant, Seed: rand.Uint64N(1e12), Trials: request.Trials}
	if request.Seed != nil {
		plan.Seed = *request.Seed
	}
	var orderErr error
	plan.Order, orderErr = chooseOrder(request.Order, description.Orders)
	settings, settingsErr := toml.Marshal(request.Design.Protocol)
	header := &journal.Session{
		Created: time.Now(), Program: Version(), Task: description.Task, Rules: description.Rules, Protocol: string(settings),
		Plan: plan, Columns: description.Columns, Simulated: request.Simulation, Files: request.Design.Files,
	}
	err := cmp.Or(orderErr, settingsErr, checkPlan(plan, description), l.Covers(header.Files[description.Font], description.Texts), Admit(request.Data, plan.Participant, request.Force))
	if err == nil && header.Simulated != nil {
		_, err = l.Cast(request.Design.Protocol.NewTask(plan), header)
	}
	return header, err
}

// withStation opens the rig that a session needs, and calls use if the rig suits the protocol. The console
// may be nil.
func (l *Lab) withStation(p protocol.Protocol, header *journal.Session, bench Bench, data string, use func(*station.Station, *feed.Feed) error) error {
	var console *feed.Feed
	suit := func(st *station.Station) error {
		report, err := p.Suit(&st.Setup)
		if err != nil {
			return err
		}
		fmt.Fprint(l.Messages, st.Briefly(), report)
		return use(st, console)
	}
	simulation := header.Simulated
	if simulation != nil && simulation.Virtual != nil {
		return suit(station.Virtual(*simulation.Virtual))
	}
	description := p.Describe()
	needs := station.Needs{
		Spatial: description.Spatial, LeftHand: description.LeftHand, Font: header.Files[description.Font], Data: data, Overrides: bench.Overrides, Cursor: bench.Cursor,
		Animated: description.Animated, Media: description.Media,
	}
	if simulation != nil && !simulation.StandIn {
		needs.Simulated, needs.SimulatedStreams = true, simulatedStreams(description)
	}
	if console = l.startConsole(); console != nil {
		defer console.Close()
	}
	return l.WithHardware(func(hardware station.Hardware) error {
		st, err := station.Open(bench.Rig, needs, hardware)
		if err != nil {
			return err
		}
		defer st.Close()
		return suit(st)
	})
}

// startConsole comes before the rig is opened, which raises this process's priority and covers the terminal.
func (l *Lab) startConsole() *feed.Feed {
	if l.Console == nil {
		return nil
	}
	console, err := feed.Start(l.Console())
	if err != nil {
		fmt.Fprintf(l.Messages, "The session will have no console: %v.\n", err)
		return nil
	}
	fmt.Fprintf(l.Messages, "Console: %s\n", console.URL)
	return console
}

// conclude says what a sitting found and where it is, also after a failure.
func (l *Lab) conclude(s *Session, failure error) error {
	fmt.Fprint(l.Results, s.results())
	fmt.Fprintf(l.Results, "The data is in %s\n", s.Dir)
	if !s.Complete() {
		if last := s.lastSitting(); failure == nil && last != nil && last.Ending != nil {
			fmt.Fprintf(l.Messages, "Stopped: %s.\n", last.Ending.Reason)
		}
		fmt.Fprintf(l.Messages, "To go on: handeye resume %s\n", Quote(s.Dir))
	}
	return failure
}
