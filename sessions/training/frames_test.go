package training

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"handeye/internal/shareddata"
	"handeye/model/features"
)

const framesHeader = "participant,trial,time_s,ball_visible,ball_x,ball_y,ball_z,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw,eye_x,eye_y,eye_z\n"

// framesText is a lab's table at 90 Hz. Ahead is the sign of z.
func framesText(participant string, trials int, ahead float64) string {
	text := []byte(framesHeader)
	for i := range trials * 110 {
		trial, frame := i/110, i%110
		s, visible, across := float64(frame)/90, 1, float64(trial)+float64(participant[0]%8)/8
		if frame >= 54 && frame < 99 {
			visible = 0
		}
		text = fmt.Appendf(text, "%s,%d,%.5f,%d,%.4f,%.4f,%.4f,0,1.6,0,%.5f,%.5f,0,0.995,%.4f,0.1,%v\n",
			participant, trial, s, visible, across-5+s, 1.5+9*s-4.9*s*s, ahead*(20-9*s), -ahead*0.08, ahead*0.06, across*s/20, ahead)
	}
	return string(text)
}

func write(t testing.TB, path, text string) string {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadText(t testing.TB, text string) (*Study, error) {
	return Load(t.Context(), []string{write(t, filepath.Join(t.TempDir(), "frames.csv"), text)}, "", false)
}

func TestOneRecordingSavedManyWays(t *testing.T) {
	clean := framesText("a", 3, -1)
	want, err := loadText(t, clean)
	if err != nil || len(want.Throws) != 3 || want.Streams != (features.Streams{Gaze: true}) || len(want.Throws[0].Seen) != 45 {
		t.Fatal(want, err)
	}
	lines := strings.SplitAfter(clean, "\n")
	slices.Reverse(lines[1:111])
	for name, text := range map[string]string{
		"left-handed axes": framesText("a", 3, 1),
		"from Excel":       "\ufeffStudy 4\r\n\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n", "ball_", "Ball ").Replace(clean),
		"out of order":     strings.Join(lines, ""),
		"an empty paddle":  strings.Replace(strings.ReplaceAll(clean, "\n", ",\n"), ",\n", ",paddle_x\n", 1),
	} {
		got, err := loadText(t, text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i, throw := range got.Throws {
			if !slices.Equal(throw.Seen, want.Throws[i].Seen) || !slices.Equal(throw.Targets, want.Throws[i].Targets) {
				t.Errorf("%s: throw %d differs", name, i)
			}
		}
	}
}

func TestABadTableIsRefusedWithItsCause(t *testing.T) {
	clean := framesText("a", 3, -1)
	change := func(old, with string) string { return strings.ReplaceAll(clean, old, with) }
	for want, text := range map[string]string{
		"has no rows":           framesHeader,
		"no column head_qw":     change("head_qw", "w"),
		"no column eye_z":       change("eye_z", "z"),
		"neither gaze nor":      change("eye_", "pupil_"),
		"lengths in metres":     change(",1.6,", ",1600,"),
		"a unit quaternion":     change(",0.995,", ",30,"),
		"repeats a time":        change("a,2,", "a,1,"),
		"times in seconds":      change(",1.21111,", ",1211.11,"),
		"stand upright":         change("ball_y,ball_z", "ball_z,ball_y"),
		"row 3":                 change("a,0,0.01111,1", "a,0,0.01111,maybe"),
		"fill it in on every r": change("a,1,", "a,,"),
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThrowsThatCannotBeUsedAreCounted(t *testing.T) {
	lines := strings.SplitAfter(framesText("a", 6, -1), "\n")
	for i := range 110 {
		lines[1+i] = strings.Replace(lines[1+i], ",0,-", ",1,-", 1)
		if i >= 70 {
			lines[111+i] = strings.Replace(lines[111+i], ",0,-", ",1,-", 1)
		}
		if i >= 60 && i < 63 {
			lines[221+i] = strings.Replace(lines[221+i], ",1.6,", ",,", 1)
		}
		lines = append(lines, "b"+lines[331+i][1:])
	}
	study, err := loadText(t, strings.Join(lines, ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"3 of 7", "1, no blank", "1, " + features.ShortBlank, "1, " + features.Gap, "1, a copy"} {
		if !strings.Contains(study.Describe(), want) {
			t.Errorf("no %q in:\n%s", want, study.Describe())
		}
	}
}

func TestRealAndSimulatedAreNeverPooledAndNoPaddleMeansGazeAlone(t *testing.T) {
	with := func(text, names, cells string) string {
		return strings.Replace(strings.ReplaceAll(text, "\n", ","+cells+"\n"), cells, names, 1)
	}
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a", "frames.csv"), framesText("a", 3, -1))
	write(t, filepath.Join(folder, "b_Frames.CSV"), with(framesText("b", 2, -1), strings.Join(poseNames("paddle"), ","), "0.4,1,0,0,0,0,1"))
	write(t, filepath.Join(folder, "frames-c.csv"), with(framesText("c", 4, -1), "simulated", "true"))
	write(t, filepath.Join(folder, "trials.csv"), "not,frames\n")
	for simulated, wants := range map[bool][]string{false: {"5 of 9", "4, simulated", "gaze alone", "predicting gaze."}, true: {"SIMULATED", "4 of 9", "5, real"}} {
		study, err := Load(t.Context(), []string{folder}, "", simulated)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(study.Describe(), want) || study.Simulated != simulated {
				t.Errorf("no %q in:\n%s", want, study.Describe())
			}
		}
	}
}

func TestTheRealRecordingHasGazeOnTheBall(t *testing.T) {
	study, err := Load(t.Context(), []string{shareddata.Path(t, "data/vr-catch-blank")}, "", false)
	if err != nil || !strings.Contains(study.Describe(), "8 of 8") || study.Paddle || study.Simulated {
		t.Fatal(study.Describe(), err)
	}
	var apart []float64
	for _, throw := range study.Throws {
		last := throw.Seen[len(throw.Seen)-1]
		apart = append(apart, math.Hypot(float64(last[features.GazeAzimuth]-last[features.BallAzimuth]), float64(last[features.GazeElevation]-last[features.BallElevation])))
		if len(throw.Seen) < 45 || last[features.BallDepthRate] > -5 || last[features.BallExpansion] <= 0 || last[features.BallElevation] < 5 {
			t.Errorf("trial %s has %d frames, and the last is %v", throw.Trial, len(throw.Seen), last)
		}
	}
	// The recording's notes give about 2°, and about 8° with an axis the wrong way round.
	if slices.Sort(apart); apart[4] > 3 {
		t.Errorf("gaze is %v° from the ball", apart)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(framesText("a", 1, -1))
	path := filepath.Join(f.TempDir(), "frames.csv")
	f.Fuzz(func(t *testing.T, text string) {
		throws, _ := readFrames(write(t, path, text), "", maxThrows)
		for _, throw := range throws {
			if text := fmt.Sprint(throw.Seen, throw.Targets); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Fatalf("the features are %s", text)
			}
		}
	})
}

func TestATableIsRefusedPastItsRoom(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "frames.csv"), framesText("a", 3, -1)
	if _, err := readFrames(write(t, path, text), "", 2); err == nil || !strings.Contains(err.Error(), "trials in all") {
		t.Errorf("with room for two throws: %v", err)
	}
	endless := "trial,time_s,ball_visible,ball_x,ball_y,ball_z,eye_x,eye_y,eye_z," + strings.Join(poseNames("head"), ",") + strings.Repeat("\n1,0,1,0,0,0,1", maxTrialRows+1)
	if _, err := readFrames(write(t, path, endless), "", 2); err == nil || !strings.Contains(err.Error(), "more than 300000 rows") {
		t.Errorf("with one endless trial: %v", err)
	}
}
