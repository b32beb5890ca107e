package sessions

import (
	"os"
	"regexp"
	"runtime/debug"
	"testing"
)

func TestTheReleaseIsTheChangelogsNewest(t *testing.T) {
	changelog, err := os.ReadFile("../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	if newest := regexp.MustCompile(`(?m)^## (\S+)`).FindSubmatch(changelog); string(newest[1]) != release {
		t.Errorf("the changelog begins with %s, and the program says %s", newest[1], release)
	}
}

func TestAVersionNamesTheCommitThatGoRecorded(t *testing.T) {
	const revision = "0123456789abcdef0123456789abcdef01234567"
	for _, c := range []struct{ module, revision, modified, want string }{
		{"handeye", revision, "false", "+0123456"},
		{"handeye", revision, "true", "+0123456.dirty"},
		{"lab/corsi", revision, "false", "+corsi.0123456"},
		{"handeye", "", "", ""},
	} {
		build := &debug.BuildInfo{
			Main:     debug.Module{Path: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := recordedCommit(build); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}
