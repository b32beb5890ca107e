package main

// analysisCommands work on finished data.
type analysisCommands struct{}
