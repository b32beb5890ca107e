//go:build !linux

package ptytest

import "os"

func interruptible(file *os.File) *os.File { return file }
