package main

import (
	"errors"

	"handeye/input"
	"handeye/input/simulated/catcher"
	"handeye/input/simulated/pointer"
	"handeye/model/observers"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/sessions/journal"
)

// cast pairs each task with its simulated person.
func cast(task protocol.Task, header *journal.Session) (protocol.Participant, error) {
	random := header.Plan.Random(protocol.ParticipantStream)
	if task, ok := task.(*pointing.Task); ok {
		observer, err := observers.Named(header.Simulated.Observer)
		header.Simulated.Observer = observer.Name
		return pointer.New(random, func() pointer.Briefing { return brief(task.Briefing(), observer) }), err
	}
	if header.Simulated.Observer != "" {
		return nil, errors.New("--observer names a person of the pointing paper: simulated catchers differ by --seed")
	}
	return catcher.New(random, input.KeySpace), nil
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
