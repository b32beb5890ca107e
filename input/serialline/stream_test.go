package serialline

import (
	"io"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/internal/ptytest"
	"handeye/internal/serialport"
	"handeye/units"
)

// tens takes every ten bytes for a packet.
type tens struct{}

func (tens) Frame(data []byte) int                    { return min(len(data), 10) / 10 * 10 }
func (tens) Decode(p *Packet, emit func(input.Event)) { emit(p.Event(input.KeyDown)) }
func (tens) Quiet(units.Time, func(input.Event))      {}

func TestAPacketIsTimedByItsPromptestRead(t *testing.T) {
	const byteTime, packets = units.Time(time.Millisecond), 6
	rapid.Check(t, func(t *rapid.T) {
		// Packets follow one another without a gap, so any read that holds a byte of one bounds it.
		start := 1000 * byteTime
		stream := NewStream(tens{}, time.Duration(byteTime))
		var got inputtest.Log
		var leastDelay [packets]units.Time
		for i := range leastDelay {
			leastDelay[i] = start
		}
		for sent, arrived := 0, start; sent < 10*packets; {
			count := rapid.IntRange(1, min(25, 10*packets-sent)).Draw(t, "bytes")
			due := start + units.Time(sent+count)*byteTime
			arrived = max(arrived, due+units.Time(rapid.Int64Range(0, 16e6).Draw(t, "delay")))
			for packet := sent / 10; packet <= (sent+count-1)/10; packet++ {
				leastDelay[packet] = min(leastDelay[packet], arrived-due)
			}
			stream.Feed(make([]byte, count), arrived, got.Add)
			sent += count
		}
		var previous units.Time
		for i := range packets {
			if want := max(previous, start+units.Time(10*i)*byteTime+leastDelay[i]); got[i].Time != want {
				t.Fatalf("packet %d began at %d, not %d", i, got[i].Time, want)
			}
			previous = got[i].Time
		}
	})
}

func TestABurstFasterThanTheWireDoesNotTurnTimeBack(t *testing.T) {
	stream, orderly := NewStream(tens{}, time.Millisecond), inputtest.Orderly(t)
	stream.Feed(make([]byte, 10), units.Time(time.Second), orderly)
	stream.Feed(make([]byte, 500), units.Time(time.Second+1), orderly)
}

func TestSilenceDropsAHalfPacket(t *testing.T) {
	stream := NewStream(tens{}, time.Millisecond)
	var got inputtest.Log
	stream.Feed(make([]byte, 4), 1e9, got.Add)
	stream.Feed(nil, 2e9, got.Add)
	stream.Feed(make([]byte, 10), 3e9, got.Add)
	if len(got) != 1 || got[0].Time != 2.99e9 || stream.Noise != 4 {
		t.Errorf("got %+v after %d bytes of noise", got, stream.Noise)
	}
}

// echoing is a device that answers a ping of ten bytes with what the decoder takes for a key.
type echoing struct{}

func (echoing) Start(line *Line, _ *input.Info) error {
	line.Use(tens{})
	line.Pulse = &Pulse{Ping: make([]byte, 10)}
	return nil
}

func TestAPressCloseBehindAPingIsUncertain(t *testing.T) {
	const baud = 9600
	device := ptytest.New(t, func(far *os.File) {
		for packet := make([]byte, 10); ; {
			if _, err := io.ReadFull(far, packet); err != nil {
				return
			}
			// A pty takes no time, and a packet that came at once would be dated to before the ping.
			time.Sleep(time.Duration(len(packet)) * serialport.ByteTime(baud))
			_, _ = far.Write(packet)
		}
	})
	driver := NewDriver(device.Path, echoing{}, baud)
	inputtest.Open(t, driver)
	device.Send(make([]byte, 10))
	if inputtest.Read(t, driver, 1)[0].Uncertain {
		t.Error("a press is uncertain before any ping")
	}
	// On a loaded machine some echoes come too late to have been held back.
	for range 200 {
		driver.Call()
		if inputtest.Read(t, driver, 1)[0].Uncertain {
			return
		}
	}
	t.Error("none was")
}
