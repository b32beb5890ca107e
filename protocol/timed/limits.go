package timed

import "time"

// The limits of a study, besides those that package protocol sets for all. docs/limits.md lists them.
const (
	maxEntries    = 200 // variables, stimuli, phases or outcomes
	maxLevels     = 10_000
	maxBlocked    = 24
	maxStaircases = 200
	maxRungs      = 200
	longestMS     = 600_000
	// maxTableCells bounds a conditions table, and maxResultCells trials.csv.
	maxTableCells  = 2_000_000
	maxResultCells = 10_000_000
	// maxPixels bounds all the images together, which the graphics card must hold.
	maxPixels     = 128_000_000
	longestSounds = 30 * time.Minute
	maxFiles      = 50_000
	// maxCases is how many combinations of variables are checked. Past it, a sample is.
	maxCases = 200_000
)
