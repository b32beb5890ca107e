package cli

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/input/simulated/catcher"
	"handeye/input/simulated/pointer"
	"handeye/input/simulated/responder"
	"handeye/model/observers"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/protocol/timed"
	"handeye/sessions/journal"
)

// simulator is a task of a lab's own that brings its simulated person.
type simulator interface {
	Participant(random *rand.Rand) protocol.Participant
}

var errNoPerson = errors.New("this task has no simulated person: give it a Participant method, as docs/go-tasks.md shows")

// cast pairs each task with its simulated person.
func cast(task protocol.Task, header *journal.Session) (protocol.Participant, error) {
	random := header.Plan.Random(protocol.ParticipantStream)
	if task, ok := task.(*pointing.Task); ok {
		observer, err := observers.Named(header.Simulated.Observer)
		header.Simulated.Observer = observer.Name
		return pointer.New(random, func() pointer.Briefing { return brief(task.Briefing(), observer) }), err
	}
	if task, ok := task.(*timed.Task); ok {
		threshold, err := readThreshold(header.Simulated.Observer)
		return responder.New(random, threshold, task.Briefing), err
	}
	if header.Simulated.Observer != "" {
		return nil, errors.New("--observer names a person of the pointing paper: the simulated people of this task differ by --seed")
	}
	if task, ok := task.(simulator); ok {
		return task.Participant(random), nil
	}
	if header.Task != "catching" {
		return nil, errNoPerson
	}
	return catcher.New(random, input.KeySpace), nil
}

// readThreshold reads an observer such as "threshold=0.02". With none, the threshold is NaN.
func readThreshold(observer string) (float64, error) {
	if observer == "" {
		return math.NaN(), nil
	}
	threshold, err := strconv.ParseFloat(strings.TrimPrefix(observer, "threshold="), 64)
	if err != nil || math.IsNaN(threshold-threshold) {
		return 0, fmt.Errorf("--observer %s does not suit this protocol: give the simulated person's threshold, as in --observer threshold=0.02", observer)
	}
	return threshold, nil
}

func brief(b pointing.Briefing, observer observers.Observer) pointer.Briefing {
	lambda := observer.LambdaIndependent
	if b.Condition == pointing.Sequential {
		lambda = observer.LambdaSequential
	}
	return pointer.Briefing{
		Screen: b.Setup.Screen, StartKey: b.Setup.StartKey, Targets: b.Targets, Spacing: b.Settings.Layout.Spacing,
		HitRadius: b.Settings.Scoring.HitRadius, Deadline: b.Settings.Timeline.Deadline.Duration(),
		Block: b.Block, Trial: b.Trial, Phi: observer.Phi, Lambda: lambda,
	}
}
