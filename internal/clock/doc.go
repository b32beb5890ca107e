// Package clock reads the one monotonic clock on which everything is stamped.
package clock
