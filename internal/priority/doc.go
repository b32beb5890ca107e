// Package priority asks the system to run a session ahead of other programs.
package priority
