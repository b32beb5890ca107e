package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// studyOfBothTasks has a participant whose code BIDS does not allow.
func studyOfBothTasks(l *lab) {
	l.ok("simulate", "pointing", "--participant", "Zoë-1", "--data", "data", "--trials", "40", "--seed", "1")
	l.ok("simulate", "catching", "--participant", "Zoë-1", "--data", "data", "--trials", "3", "--seed", "1")
	l.ok("simulate", "pointing", "--participant", "P02", "--data", "data", "--trials", "5", "--seed", "1", "--set", "layout.dot_deg=1")
}

func TestExportedTablesAreThoseOfTheSession(t *testing.T) {
	l := newTestLab(t)
	studyOfBothTasks(l)
	l.ok("export", "data/Zoë-1", "--format", "csv", "--out", "out")
	for _, name := range [][2]string{{"pointing", "trials"}, {"catching", "trials"}, {"catching", "frames"}, {"catching", "final_scores"}} {
		own, exported := l.table("data/Zoë-1/"+name[0]+"-01/"+name[1]+".csv"), l.table("out/"+name[0]+"/"+name[1]+".csv")
		if len(own) == 0 || len(own) != len(exported) {
			t.Fatalf("%v: %d rows became %d", name, len(own), len(exported))
		}
		for i := range own {
			for column, want := range own[i] {
				if exported[i][column] != want {
					t.Fatalf("%v, row %d: %s is %q, not %q", name, i+1, column, exported[i][column], want)
				}
			}
		}
	}
	l.refuses("overwrites nothing", "export", "data", "--out", "out")
}

// peer finds a program that the variable names, or else on the PATH.
func peer(t *testing.T, variable, name string) string {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv(variable), name))
	if err != nil && os.Getenv(variable) != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed: put it on the PATH, or set %s", name, variable)
	}
	return path
}

func TestBIDSValidatorFindsNoError(t *testing.T) {
	validator := peer(t, "HANDEYE_BIDS_VALIDATOR", "bids-validator")
	l := newTestLab(t)
	studyOfBothTasks(l)
	l.ok("export", "data", "--format", "bids", "--out", "bids")
	// The verdict goes to a file, since the validator exits before a pipe has taken all of it.
	verdictFile, err := os.Create(l.path("verdict.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = verdictFile.Close() }()
	command := exec.Command(validator, "--json", l.path("bids"))
	command.Stdout = verdictFile
	failure := command.Run()
	var verdict struct {
		Issues  struct{ Errors []any }
		Summary struct{ Subjects, Tasks []string }
	}
	if err := json.Unmarshal([]byte(l.read("verdict.json")), &verdict); err != nil || failure != nil || len(verdict.Issues.Errors) > 0 || len(verdict.Summary.Subjects) != 2 {
		t.Errorf("%v, %v: %+v", failure, err, verdict)
	}
}

func TestPandasReadsTheParquetAsItDoesTheCSV(t *testing.T) {
	python := peer(t, "HANDEYE_PYTHON", "python3")
	if err := exec.Command(python, "-c", "import pandas, pyarrow").Run(); err != nil && os.Getenv("HANDEYE_PYTHON") == "" {
		t.Skip("python3 lacks pandas or pyarrow: set HANDEYE_PYTHON to one that has them")
	}
	l := newTestLab(t)
	studyOfBothTasks(l)
	l.ok("export", "data", "--format", "csv", "--out", "csv")
	l.ok("export", "data", "--format", "parquet", "--out", "parquet")
	const compare = `
import numpy, pandas
files = pandas.read_csv("parquet/dictionary.csv").groupby("file")
assert len(files) >= 12
for name, entries in files:
    table = pandas.read_parquet("parquet/" + name)
    text = pandas.read_csv("csv/" + name.replace(".parquet", ".csv"), dtype=str, keep_default_na=False)
    assert list(table.columns) == list(text.columns) == list(entries.column) and len(table) == len(text), name
    for column, kind in zip(entries.column, entries.type):
        if kind == "text":
            assert list(table[column].fillna("")) == [cell.removeprefix("'") for cell in text[column]], (name, column)
        else:
            written = [float(cell or "nan") for cell in text[column]]
            numpy.testing.assert_allclose(table[column].astype(float), written, rtol=0, atol=0.0051, err_msg=name + column)
`
	command := exec.Command(python, "-c", compare)
	command.Dir = l.dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
