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

func TestAnyFlippedBitIsLocatedAndCostsNothing(t *testing.T) {
	data, _ := sample(t)
	for bit := range 8 * len(data) {
		flip := Flip{int64(bit / 8), 1 << (bit % 8)}
		flipped := slices.Clone(data)
		flipped[flip.Offset] ^= flip.Mask
		r, err := Open(bytes.NewReader(flipped), int64(len(flipped)))
		if digit := flipped[len("handeye journal ")]; digit > '1' && digit <= '9' {
			if err == nil || !strings.Contains(err.Error(), "first line is damaged") {
				t.Fatalf("format %c gave %v", digit, err)
			}
			continue
		}
		for err == nil {
			_, err = r.Next()
		}
		if ids, _, _ := readAll(flipped); !errors.Is(err, io.EOF) || !slices.Equal(r.Flips, []Flip{flip}) || !slices.Equal(ids, []int{0, 1, 2, 3}) {
			t.Fatalf("bit %d: read %v, with %v and %v", bit, ids, r.Flips, err)
		}
	}
}

func TestWiderDamageIsNeverReadAsDataAndWhatFollowsIsRecovered(t *testing.T) {
	data, ends := sample(t)
	for at := range ends[3] {
		spoilt := slices.Clone(data)
		spoilt[at] ^= 0x81
		ids, damaged, err := readAll(spoilt)
		if record, _ := slices.BinarySearch(ends, at+1); record == 0 {
			if !errors.Is(err, ErrBeginning) {
				t.Fatalf("byte %d of the beginning gave %v", at, err)
			}
		} else if want := slices.Delete([]int{0, 1, 2, 3}, record-1, record); !slices.Equal(ids, want) || damaged != 1 || err != nil {
			t.Fatalf("byte %d: read %v, with %d damaged and %v", at, ids, damaged, err)
		}
	}
}

// A record that a sitting took for torn has given its number away.
func TestAFlippedRecordThatWasResumedPastStaysTorn(t *testing.T) {
	data, ends := sample(t)
	data[len(data)-5] ^= 1
	file := bytes.NewBuffer(data)
	if err := NewWriter(file, 4).Write(KindSitting, 0, Sitting{Follows: int64(ends[3])}); err != nil {
		t.Fatal(err)
	}
	if ids, damaged, err := readAll(file.Bytes()); !slices.Equal(ids, []int{0, 1, 2}) || damaged > 0 || err != nil {
		t.Errorf("read %v, with %d damaged and %v", ids, damaged, err)
	}
}

func TestAFlippedBitAfterATearCostsNothing(t *testing.T) {
	data, ends := sample(t)
	file := bytes.NewBuffer(data[:ends[4]-9])
	w := NewWriter(file, 4)
	if err := errors.Join(w.Write(KindSitting, 0, Sitting{Follows: int64(ends[3])}), w.Write(KindSteps, 0, []Step{{Event: &input.Event{ID: 9}}})); err != nil {
		t.Fatal(err)
	}
	for at := ends[4] - 9; at < file.Len(); at++ {
		flipped := slices.Clone(file.Bytes())
		flipped[at] ^= 1 << (at % 8)
		if ids, damaged, err := readAll(flipped); !slices.Equal(ids, []int{0, 1, 2, 9}) || damaged > 0 || err != nil {
			t.Fatalf("byte %d: read %v, with %d damaged and %v", at, ids, damaged, err)
		}
	}
}

func TestRepeatedRecordsAreDamageAndCountOnce(t *testing.T) {
	data, ends := sample(t)
	if ids, damaged, _ := readAll(slices.Concat(data[:ends[3]], data[ends[1]:])); !slices.Equal(ids, []int{0, 1, 2, 3}) || damaged != 1 {
		t.Errorf("read %v, with %d damaged", ids, damaged)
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
