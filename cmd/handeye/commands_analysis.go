package main

// analysisCommands work on finished data.
type analysisCommands struct {
	Fit  fitCommand  `cmd:"" help:"Fit the belief model to a study, or to a table of trials."`
	Plan planCommand `cmd:"" help:"Show how well a number of trials recovers given parameters."`
}
