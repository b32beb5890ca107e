package elo_test

import (
	"encoding/hex"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"handeye/input/elo"
	"handeye/input/elo/elotest"
	"handeye/input/inputtest"
	"handeye/input/serialline"
	"handeye/input/serialline/streamtest"
	"handeye/internal/shareddata"
)

func tap(x, y int) [][]byte {
	return [][]byte{elotest.Touch(elo.FirstContact, x, y), elotest.Touch(elo.StillTouching, x, y), elotest.Touch(elo.Lifted, x, y)}
}

func TestPublishedPackets(t *testing.T) {
	text, err := os.ReadFile(shareddata.Path(t, "devices/captures/elo-serial_packets.csv"))
	if err != nil {
		t.Fatal(err)
	}
	decoder := &elo.Decoder{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		cells := strings.Split(line, ",")
		packet, _ := hex.DecodeString(strings.ReplaceAll(cells[1], " ", ""))
		events := streamtest.Play(decoder, packet)
		inputtest.Expect(t, events[len(events)-1:], cells[2]+" 0 "+cells[3]+" "+cells[4])
	}
}

func TestLostPackets(t *testing.T) {
	first, second := tap(1, 2), tap(-3, 0x55)
	for want, packets := range map[string][][]byte{
		"down 0 1 2?; up 0 1 2":                  first[1:],
		"":                                       first[2:],
		"down 0 1 2; up 0 1 2?; down 0 -3 85":    {first[0], second[0]},
		"down 0 1 2; move 0 1 2":                 {first[0], elo.Packet('A'), nil, first[1]},
		"down 0 7 0; up 0 7 0":                   {elo.Packet('T', 0x01, 7), elo.Packet('T', 0x54, 7)}, // AccuTouch, with warnings
		"down 0 -3 85; move 0 -3 85; up 0 -3 85": append([][]byte{[]byte("UUTU")}, second...),
	} {
		inputtest.Expect(t, streamtest.Play(&elo.Decoder{}, packets...), want)
	}
}

func TestATornPacketNeverInventsATouchNorCostsTheNext(t *testing.T) {
	for x := range 4096 {
		for kept := 1; kept < 9; kept++ {
			events := streamtest.Play(&elo.Decoder{}, tap(x, 900)[0][:kept], tap(10, 20)[0])
			inputtest.Expect(t, events, "down 0 10 20")
		}
	}
}

func TestNoiseInventsNoTouch(t *testing.T) {
	noise := make([]byte, 1<<20) // 18 minutes of it at 9600 baud
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	inputtest.Expect(t, streamtest.Play(&elo.Decoder{}, slices.Collect(slices.Chunk(noise, 64))...), "")
}

func TestUSBReports(t *testing.T) {
	for product, reports := range map[uint16][]string{
		0x0009: {"T\x81\x01\x02\x03\x00\xFF\x00", "A0000\x00\x00\x00", "T\x82", "T\x82\x01\x02\x04\x00\xFF\x00", "T\x84\x01\x02\x04\x00\xFF\x00"},
		0x0020: {"\x00\x00\x01\x02\x03\x00\x09\x00", "\x00\x00\x01\x02\x04\x00\x09\x00", "\x00\x00\x01\x02\x04\x00\x00\x00"},
	} {
		var events inputtest.Log
		decoder := elo.USB{Product: product}
		for _, report := range reports {
			decoder.Decode([]byte(report), 1, events.Add)
		}
		inputtest.Expect(t, events, "down 0 513 3; move 0 513 4; up 0 513 4")
	}
	var events inputtest.Log
	(&elo.USB{}).Decode([]byte("T\x05\x01\x00\x02\x00\xFF\x00"), 1, events.Add)
	inputtest.Expect(t, events, "down 0 1 2; up 0 1 2")
}

func FuzzSmartSet(f *testing.F) {
	streamtest.Fuzz(f, func() serialline.Decoder { return &elo.Decoder{} }, slices.Concat(tap(1, 2)...), elo.Packet('A'))
}

func FuzzUSB(f *testing.F) {
	f.Add(tap(1, 2)[0][1:9], uint16(0x20))
	f.Fuzz(func(t *testing.T, data []byte, product uint16) {
		decoder, orderly := elo.USB{Product: product}, inputtest.Orderly(t)
		for report := range slices.Chunk(data, 8) {
			decoder.Decode(report, 1, orderly)
		}
	})
}

func usbStep() func() {
	decoder, packets := &elo.USB{}, tap(1, 2)
	return func() {
		for _, packet := range packets {
			decoder.Decode(packet[1:9], 1, inputtest.Discard)
		}
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	inputtest.NoAllocation(t, streamtest.Step(&elo.Decoder{}, tap(1, 2)...))
	inputtest.NoAllocation(t, usbStep())
}

func BenchmarkSmartSet(b *testing.B) {
	inputtest.Rate(b, 3, streamtest.Step(&elo.Decoder{}, tap(1, 2)...))
}

func BenchmarkUSB(b *testing.B) { inputtest.Rate(b, 3, usbStep()) }
