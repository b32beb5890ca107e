// Package pytorch finds PyTorch for the tests and benchmarks that compare with it.
package pytorch

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// Python returns an interpreter that has torch and safetensors, or skips the test.
func Python(t testing.TB) string {
	t.Helper()
	python := cmp.Or(os.Getenv("HANDEYE_PYTHON"), "python3")
	if exec.Command(python, "-c", "import importlib.util as u; assert u.find_spec('torch') and u.find_spec('safetensors')").Run() != nil {
		t.Skipf("%s has no torch and safetensors: name a Python that has in HANDEYE_PYTHON", python)
	}
	return python
}
