package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHelpIsEasyToAskFor(t *testing.T) {
	l := newTestLab(t)
	if whole := l.ok("--help"); l.ok() != whole || l.ok("help") != whole || !strings.Contains(whole, "calibrate gamma") {
		t.Errorf("no arguments, help and --help should all list the commands:\n%s", whole)
	}
	if l.ok("help", "calibrate", "gamma") != l.ok("calibrate", "gamma", "--help") {
		t.Error("help COMMAND differs from COMMAND --help")
	}
}

func TestAWrongCommandLineWritesNothingAmongTheResults(t *testing.T) {
	p := newTestLab(t).start("fit", "data", "--jsn")
	if status := p.wait(); status != 80 || p.stdout.String() != "" || !strings.Contains(p.stderr.String(), `did you mean "--json"`) {
		t.Errorf("status %d, output %q, messages %q", status, &p.stdout, &p.stderr)
	}
}

func TestCompletionsFollowTheCommandLine(t *testing.T) {
	l := newTestLab(t)
	l.write("pilot.toml", "")
	for typed, want := range map[string]string{
		"ver":                    "verify",
		"se":                     "", // serve-console is hidden
		"calibrate t":            "touch tracker",
		"calibrate --tol":        "--tolerance",
		"run p":                  "pilot.toml pointing",
		"run pointing --part":    "--participant",
		"run --hand ":            "left right",
		"export data --format p": "parquet",
	} {
		var got []string
		for line := range strings.Lines(l.ok(append([]string{"__complete"}, strings.Split(typed, " ")...)...)) {
			if word := strings.Fields(line)[0]; word[0] != ':' { // the last line directs the shell
				got = append(got, word)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%q completes to %q, not %q", typed, got, want)
		}
	}
}

func TestTheManPageHasEveryFlagOfEveryCommand(t *testing.T) {
	l := newTestLab(t)
	page := strings.ReplaceAll(l.ok("man-page", "2027-01-02"), `\-`, "-")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)  `).FindAllStringSubmatch(l.ok("--help"), -1)
	if len(commands) < 15 {
		t.Fatalf("found only %q", commands)
	}
	for _, command := range commands {
		_, section, found := strings.Cut(page, "\n.SS handeye "+command[1])
		section, _, _ = strings.Cut(section, "\n.S")
		if !found {
			t.Errorf("the page lacks %s", command[1])
		}
		for _, flag := range regexp.MustCompile(`(?m)^ {2,6}(--[a-z-]+)`).FindAllStringSubmatch(l.ok(append(strings.Fields(command[1]), "--help")...), -1) {
			if flag[1] != "--version" && !strings.Contains(section, ".B "+flag[1]) {
				t.Errorf("the page lacks %s %s", command[1], flag[1])
			}
		}
	}
}
