package drivers

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"handeye/input"
	"handeye/input/evdev"
	"handeye/input/hid"
	"handeye/input/inputtest"
	"handeye/input/recording"
	"handeye/internal/shareddata"
)

const captures = "devices/captures/"

func readAnswers(t testing.TB, name string) [][]string {
	file, err := os.Open(shareddata.Path(t, captures+name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(name, err)
	}
	return rows[1:]
}

func playAll(t *testing.T, spec string) (events inputtest.Log) {
	driver, err := New(spec, "", input.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if info := inputtest.Open(t, driver); !info.Simulated || info.Name == "" {
		t.Errorf("info is %+v", info)
	}
	for err == nil {
		err = driver.Read(events.Add)
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return events
}

func TestEveryCaptureGivesTheKernelsTouches(t *testing.T) {
	wantDowns := map[string][]string{}
	for _, row := range readAnswers(t, "expected_downs.csv") {
		wantDowns[row[0]] = append(wantDowns[row[0]], row[2]+" "+row[3])
	}
	for _, row := range readAnswers(t, "expected.csv") {
		device, hasFuzz := row[0], row[11] != "0"
		paths := map[string][]string{}
		for driver, extension := range map[string]string{"hid-recording:": ".hid", "evemu:": ".ev"} {
			var downs []string
			held, most, lifts, orderly := 0, 0, 0, inputtest.Orderly(t)
			for _, e := range playAll(t, driver+shareddata.Path(t, captures+device+extension)) {
				orderly(e)
				paths[extension] = append(paths[extension], fmt.Sprint(e.Kind, e.X, e.Y))
				switch e.Kind {
				case input.TouchDown:
					downs, held, most = append(downs, fmt.Sprint(e.X, e.Y)), held+1, max(most, held+1)
				case input.TouchUp:
					lifts, held = lifts+1, held-1
				}
			}
			if !slices.Equal(downs, wantDowns[device]) || fmt.Sprint(lifts, most) != row[3]+" "+row[4] {
				t.Errorf("%s%s gave %d lifts, %d at once, and the downs %q", device, extension, lifts, most, downs)
			}
		}
		if !hasFuzz && !slices.Equal(paths[".hid"], paths[".ev"]) {
			t.Errorf("%s: the %d events decoded differ from the kernel's %d", device, len(paths[".hid"]), len(paths[".ev"]))
		}
	}
}

// eachTape gives a step that decodes a whole capture, and how many HID reports that stands for.
func eachTape(t testing.TB, visit func(name string, reports int, step func())) {
	for _, row := range readAnswers(t, "expected.csv") {
		reports := 0
		for i, format := range []recording.Format{&hid.Recording{}, &evdev.Recording{}} {
			name := row[0] + []string{".hid", ".ev"}[i]
			tape, err := recording.Load(shareddata.Path(t, captures+name), format)
			if err != nil {
				t.Fatal(err)
			}
			if i == 0 {
				reports = tape.Len()
			}
			visit(name, reports, func() {
				for index := range tape.Len() {
					tape.Play(index, 0, inputtest.Discard)
				}
			})
		}
	}
}

func TestDecodingCapturesAllocatesNothing(t *testing.T) {
	eachTape(t, func(_ string, _ int, step func()) { inputtest.NoAllocation(t, step) })
}

func BenchmarkCaptures(b *testing.B) {
	eachTape(b, func(name string, reports int, step func()) {
		b.Run(name, func(b *testing.B) { inputtest.Rate(b, reports, step) })
	})
}
