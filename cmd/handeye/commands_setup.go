package main

// setupCommands get a rig ready.
type setupCommands struct{}
