package main

import (
	"os"
	"path/filepath"
	"testing"
)

// What users stored must open in every later release. Never make these sessions again: add new ones beside them.
func TestStoredSessionsStillVerifyAndReport(t *testing.T) {
	l := newTestLab(t)
	stored, _ := filepath.Glob("testdata/simulated-format-*/*")
	if len(stored) < 3 {
		t.Fatalf("found only %v", stored)
	}
	for _, session := range stored {
		if err := os.CopyFS(l.path(session), os.DirFS(session)); err != nil {
			t.Fatal(err)
		}
		l.ok("verify", session)
		l.ok("report", session, "--out", session+".html")
	}
}
