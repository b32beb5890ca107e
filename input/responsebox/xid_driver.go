package responsebox

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"handeye/input"
	"handeye/input/serialline"
)

// greetingLimit is short because up to five rates are tried.
const greetingLimit = 300 * time.Millisecond

var errNoAnswer = errors.New("no Cedrus XID device answers")

// XID is the driver of a Cedrus response pad, Lumina, Riponda or StimTracker.
type XID struct {
	*serialline.Driver

	path  string
	bauds []int
	box   xidBox
}

// NewXID returns the driver of the device on a port. Unless the options give a rate, it tries those that Cedrus uses.
func NewXID(path, role string, options input.Options) *XID {
	x := &XID{path: path, bauds: []int{115200, 19200, 9600, 57600, 38400}, box: xidBox{role: role, options: options}}
	if options.Baud != 0 {
		x.bauds = []int{options.Baud}
	}
	return x
}

// Open implements input.Driver.
func (x *XID) Open() (input.Info, error) {
	for _, baud := range x.bauds {
		x.Driver = serialline.NewDriver(x.path, baud, &x.box)
		if info, err := x.Driver.Open(); !errors.Is(err, errNoAnswer) {
			return info, err
		}
	}
	return input.Info{}, fmt.Errorf("%w on %s at %v baud: check its power and the port's name", errNoAnswer, x.path, x.bauds)
}

// xidBox needs no Watcher: its port is part of it, and vanishes with it.
type xidBox struct {
	role    string
	options input.Options
}

func (b *xidBox) Start(line *serialline.Line, info *input.Info) error {
	decoder := newXIDDecoder(b.options)
	line.Use(decoder)
	protocol, err := ask(line, decoder, "_c1")
	if protocol == 0 {
		return cmp.Or(err, errNoAnswer)
	}
	if protocol != '0' {
		if err := send(line, "c10"); err != nil {
			return err
		}
	}
	var identity [3]byte
	for i, question := range []string{"_d2", "_d3", "_d4"} {
		decoder.wantsLetter = true
		if identity[i], err = ask(line, decoder, question); err != nil {
			return err
		}
	}
	decoder.wantsLetter = false
	product, model, generation := identity[0], identity[1], identity[2]
	products := map[byte]string{'0': "Lumina", '1': "SV-1", '2': "RB pad", '4': "c-pod", '5': "Riponda", 'S': "StimTracker"}
	info.Name = "Cedrus " + cmp.Or(products[product], "XID device")
	info.Details["model"], info.Details["generation"] = fmt.Sprintf("%q", model), fmt.Sprintf("%q", generation)
	commands := "e5" // zero the timer
	if product == 'S' && generation == '2' {
		commands += "iuA1" // its inputs are silent until asked for
		if b.role != input.Photodiode {
			commands += "iuK1"
		}
	}
	return send(line, commands)
}

// ask returns the last character of the answer, or 0 if none came.
func ask(line *serialline.Line, decoder *xidDecoder, question string) (byte, error) {
	before := decoder.answers
	if err := send(line, question); err != nil {
		return 0, err
	}
	if answered, err := line.Await(greetingLimit, func() bool { return decoder.answers > before }); !answered {
		return 0, err
	}
	return decoder.answer, nil
}

// send spaces the bytes out, as first-generation pads need.
func send(line *serialline.Line, command string) error {
	for _, b := range []byte(command) {
		if err := line.Write([]byte{b}); err != nil {
			return err
		}
		time.Sleep(2 * time.Millisecond)
	}
	return nil
}
