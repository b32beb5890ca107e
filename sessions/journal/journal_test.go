package journal

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"handeye/input"
	"handeye/units"
)

// sample returns a journal of a header and four records, and the offset at which each of the five ends.
func sample(t testing.TB) (data []byte, ends []int) {
	var file bytes.Buffer
	if err := Create(&file, &Session{Task: "pointing"}); err != nil {
		t.Fatal(err)
	}
	ends = []int{file.Len()}
	w := NewWriter(&file, 1)
	for i := range 4 {
		if err := w.Write(KindSteps, units.Time(i), []Step{{Event: &input.Event{Kind: input.KeyDown, ID: i, Name: marker}}}); err != nil {
			t.Fatal(err)
		}
		ends = append(ends, file.Len())
	}
	return file.Bytes(), ends
}

// readAll returns the IDs of the events that can be read, and how often damage was reported.
func readAll(data []byte) (ids []int, damaged int, err error) {
	r, err := Open(bytes.NewReader(data), int64(len(data)))
	for err == nil {
		var record Record
		var steps []Step
		if record, err = r.Next(); errors.As(err, new(*DamageError)) {
			damaged, err = damaged+1, nil
		} else if err == nil && record.Kind == KindSteps {
			if err = record.Decode(&steps); len(steps) > 0 && steps[0].Event != nil {
				ids = append(ids, steps[0].Event.ID)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return ids, damaged, err
}

func TestACutAtAnyByteCostsOnlyTheTornRecordAndCanBeResumed(t *testing.T) {
	data, ends := sample(t)
	for cut := ends[0]; cut <= len(data); cut++ {
		whole, _ := slices.BinarySearch(ends, cut+1)
		file := bytes.NewBuffer(slices.Clone(data[:cut]))
		w := NewWriter(file, uint32(whole))
		if err := errors.Join(w.Write(KindSitting, 0, Sitting{Follows: int64(ends[whole-1])}), w.Write(KindSteps, 0, []Step{{Event: &input.Event{ID: 9}}})); err != nil {
			t.Fatal(err)
		}
		want := []int{0, 1, 2, 3}[:whole-1]
		if ids, damaged, err := readAll(data[:cut]); !slices.Equal(ids, want) || damaged > 0 || err != nil {
			t.Fatalf("cut at %d: read %v, with %d damaged and %v", cut, ids, damaged, err)
		}
		if ids, damaged, err := readAll(file.Bytes()); !slices.Equal(ids, append(want, 9)) || damaged > 0 || err != nil {
			t.Fatalf("resumed after a cut at %d: read %v, with %d damaged and %v", cut, ids, damaged, err)
		}
	}
}

func TestAFlippedBitIsNeverReadAsDataAndWhatFollowsIsRecovered(t *testing.T) {
	data, ends := sample(t)
	for bit := range 8 * ends[3] {
		flipped := slices.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		ids, damaged, err := readAll(flipped)
		if record, _ := slices.BinarySearch(ends, bit/8+1); record == 0 {
			if err == nil {
				t.Fatalf("bit %d of the header went unnoticed", bit)
			}
		} else if want := slices.Delete([]int{0, 1, 2, 3}, record-1, record); !slices.Equal(ids, want) || damaged != 1 || err != nil {
			t.Fatalf("bit %d: read %v, with %d damaged and %v", bit, ids, damaged, err)
		}
	}
}

func TestAMissingRecordIsDamage(t *testing.T) {
	data, ends := sample(t)
	if _, damaged, _ := readAll(slices.Delete(data, ends[1], ends[2])); damaged != 1 {
		t.Errorf("damage was reported %d times", damaged)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	if _, _, err := readAll([]byte("handeye journal 2\n")); err == nil || !strings.Contains(err.Error(), "install a newer") {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	data, _ := sample(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if ids, _, _ := readAll(data); len(ids) > len(data)/headerSize {
			t.Errorf("%d records came from %d bytes", len(ids), len(data))
		}
	})
}
