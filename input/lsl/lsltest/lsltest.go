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

// Confine points this process and its children at a configuration of the test's own. liblsl reads it once, so every
// test in a package that loads liblsl must call this first.
func Confine(t testing.TB) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lsl_api.cfg")
	if err := os.WriteFile(path, fmt.Appendf(nil, configuration, os.Getpid()), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LSLAPICFG", path)
}
