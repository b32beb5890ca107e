package cli

// analysisCommands work on finished data.
type analysisCommands struct {
	Report reportCommand `cmd:"" help:"Write one HTML page on a session or a study."`
	Export exportCommand `cmd:"" help:"Write tidy CSV or Parquet, BIDS, or the journals as JSON Lines."`
	Fit    fitCommand    `cmd:"" help:"Fit the belief model to a study, or to a table of trials."`
	Plan   planCommand   `cmd:"" help:"Show how well a number of trials recovers given parameters."`
	Train  trainCommand  `cmd:"" help:"Train the LSTM model of catching on a study."`
}
