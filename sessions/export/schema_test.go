package export

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// The validator on npm predates eye tracking, so the specification's own schema judges those files.
func TestBIDSFollowsTheSchema(t *testing.T) {
	python := cmp.Or(os.Getenv("HANDEYE_PYTHON"), "python3")
	if exec.Command(python, "-c", "import bidsschematools, jsonschema").Run() != nil {
		t.Skip("needs a Python with bidsschematools and jsonschema, which HANDEYE_PYTHON may name")
	}
	data := t.TempDir()
	lively(t, data, "P01")
	out, _ := exported(t, Request{Data: data, Format: "bids"})
	if said, err := exec.Command(python, "testdata/check_bids.py", out, bidsVersion).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
