// Package lsltest keeps liblsl on loopback during tests. Left to its defaults it broadcasts and multicasts.
package lsltest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const configuration = `[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
Interfaces = {127.0.0.1}
MachineAddresses = {127.0.0.1}
[lab]
KnownPeers = {127.0.0.1}
SessionID = test-%d
[log]
level = -3
`

// Variable is the environment variable that names liblsl's configuration. liblsl reads it once, at its first use.
const Variable = "LSLAPICFG"

// Configuration writes a file for Variable, under which only this test's streams are seen.
func Configuration(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lsl_api.cfg")
	if err := os.WriteFile(path, fmt.Appendf(nil, configuration, os.Getpid()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
