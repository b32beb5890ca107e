package forecast

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"handeye/model/features"
	"handeye/model/lstm"
)

var gazeOnly = features.Streams{Gaze: true}

// throws have a gaze whose azimuth follows the ball's, and whose elevation is noise.
func throws(count, frames int, seed uint64) []features.Example {
	random, all := rand.New(rand.NewPCG(seed, 0)), make([]features.Example, count)
	for k := range all {
		e := features.Example{Seen: make([][features.Count]float32, frames), Targets: make([][features.MotorCount]float32, features.Distances)}
		for i := range frames * features.Count {
			e.Seen[i/features.Count][i%features.Count] = float32(5 + 3*random.NormFloat64())
		}
		for d := range e.Targets {
			e.Targets[d][features.GazeAzimuth], e.Targets[d][features.GazeElevation] = 2*e.Seen[frames-1][features.BallAzimuth], float32(0.5*random.NormFloat64())
		}
		all[k] = e
	}
	return all
}

func prepare(frames, count int) (*Scale, Parts) {
	training := throws(count, frames, 1)
	s := FitScale(gazeOnly, frames, training)
	return s, Parts{s.Examples(training), s.Examples(throws(100, frames, 2)), s.Examples(throws(200, frames, 3))}
}

func trained(epochs int) (*Model, Parts) {
	s, parts := prepare(2, 256)
	trainer := lstm.NewTrainer(s.Sizes(), lstm.Schedule{Rate: 0.01, Patience: 100}, lstm.Engine{}, parts.Training, parts.Validation)
	for range epochs {
		trainer.Epoch()
	}
	return &Model{Scale: s, Bank: trainer.Best()}, parts
}

func TestTheScaleKeepsThrowsAboutTheSeamTogether(t *testing.T) {
	all := throws(50, 3, 1)
	for k, e := range all {
		// 175° to 185°, as atan2 gives them.
		yaw := float32(math.Remainder(175+float64(k)/5, 360))
		turn := func(row []float32) {
			row[features.PaddleYaw], row[features.PaddleRoll] = yaw, 1e-3*row[features.GazeElevation]
		}
		for i := range e.Seen {
			turn(e.Seen[i][:])
		}
		for d := range e.Targets {
			turn(e.Targets[d][:])
		}
	}
	s := FitScale(features.Streams{Paddle: true, Gaze: true}, 3, all)
	if s.InputSD[features.PaddleYaw] > 3 || s.OutputSD[features.PaddleYaw] > 3 || s.InputSD[features.PaddleRoll] != 1 {
		t.Errorf("the deviations are %v and %v", s.InputSD, s.OutputSD)
	}
	for k, e := range s.Examples(all) {
		want := (float64(k) - 24.5) / 14.431
		if in, out := e.Window[0][features.PaddleYaw], e.Targets[9][features.PaddleYaw]; math.Abs(float64(in)-want)+math.Abs(float64(out)-want) > 1e-3 {
			t.Fatalf("throw %d has the yaws %v and %v, want %v", k, in, out, want)
		}
	}
}

func TestBaselines(t *testing.T) {
	s, parts := prepare(2, matrixRows+300)
	mean := s.Judge(parts.FrameMeans(), parts.Test)[36]
	if math.Abs(mean.RMSE[features.GazeAzimuth]-6) > 0.6 || math.Abs(mean.MSE-1) > 0.2 || !math.IsNaN(mean.PaddleCM) {
		t.Errorf("the mean's error is %+v", mean)
	}
	predictions, _, err := parts.Regression()
	if e := s.Judge(predictions, parts.Test)[36]; err != nil || e.RMSE[features.GazeAzimuth] > 1 || math.Abs(e.RMSE[features.GazeElevation]-0.5) > 0.1 {
		t.Errorf("the regression's error is %+v, %v", e, err)
	}

	// With as many inputs as throws, least squares alone would be many times worse than the mean.
	s, parts = prepare(6, 60)
	predictions, penalties, err := parts.Regression()
	if e := s.Judge(predictions, parts.Test)[36]; err != nil || e.MSE > s.Judge(parts.FrameMeans(), parts.Test)[36].MSE || penalties[36] < 1 {
		t.Errorf("the regression's error is %+v with the penalty %v, %v", e, penalties[36], err)
	}
}

func TestAblationFindsTheInputThatMatters(t *testing.T) {
	m, parts := trained(30)
	for _, a := range m.Ablate(lstm.Engine{}, parts.Test, 0, 34) {
		for i, input := range m.Inputs {
			if share := a.Scaled[i][0]; (share == 1) != (input == features.BallAzimuth) || share < 1 && share > 0.1 {
				t.Errorf("subnetwork %d: without %s, azimuth loses %v", a.Subnetwork, features.Name(input), share)
			}
		}
	}
}

func saved(t testing.TB, m *Model) []byte {
	var file bytes.Buffer
	if err := m.Write(&file, nil); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAModelSurvivesItsFileAndADamagedOneIsRefused(t *testing.T) {
	m, _ := trained(1)
	file := saved(t, m)
	if again, err := Read(file); err != nil || !reflect.DeepEqual(again, m) {
		t.Errorf("the model came back changed, or %v", err)
	}
	// The release before checksums, and other programs, write none.
	file = bytes.ReplaceAll(bytes.Replace(file, []byte("handeye-sha256"), []byte("something-else"), 1), []byte("handeye_checksum"), []byte("another_metadata"))
	if again, err := Read(file); err != nil || !reflect.DeepEqual(again, m) {
		t.Errorf("with no checksum, the model came back changed, or %v", err)
	}
	swap := func(old, with string) []byte { return bytes.Replace(file, []byte(old), []byte(with), 1) }
	for want, content := range map[string][]byte{
		"not a whole":      file[:len(file)-1],
		"not a model":      swap("handeye_model", "someone_else_"),
		"its window":       swap(`"frames":"2"`, `"frames":"0"`),
		"lstm.weight_hh_l": swap("weight_hh_l0", "weight_xx_l0"),
		"not finite":       append(bytes.Clone(file[:len(file)-4]), 0, 0, 0xc0, 0x7f),
	} {
		if _, err := Read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNoFlippedBitOfAnArchivePasses(t *testing.T) {
	archive, file := lstm.NewArchive(), &bytes.Buffer{}
	archive.Put("weights", []float32{1, 2}, 2)
	if err := archive.Write(file); err != nil {
		t.Fatal(err)
	}
	for bit := range 8 * file.Len() {
		damaged := bytes.Clone(file.Bytes())
		damaged[bit/8] ^= 1 << (bit % 8)
		if _, err := lstm.ReadArchive(damaged); err == nil {
			t.Errorf("%q passes", damaged)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"__metadata__":{"handeye_model":"1","frames":"2","inputs":"` + names(gazeOnly.Inputs()) + `"},"input_mean":{"dtype":"F32","shape":[10],"data_offsets":[0,40]}}`))
	f.Fuzz(func(t *testing.T, header []byte) {
		if _, err := Read(append(append([]byte{byte(len(header)), byte(len(header) >> 8), 0, 0, 0, 0, 0, 0}, header...), make([]byte, 40)...)); err == nil {
			t.Error("40 bytes are taken for a whole model")
		}
	})
}
