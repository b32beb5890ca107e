package responsebox

import (
	"cmp"
	"fmt"
	"time"

	"handeye/input"
	"handeye/input/serialline"
)

const (
	// greetingLimit is short because up to five rates are tried.
	greetingLimit = 300 * time.Millisecond
	askProtocol   = "_c1"
)

// NewXID returns the driver of a Cedrus response pad, Lumina, Riponda or StimTracker. Unless the options give a rate,
// it tries those that Cedrus uses.
func NewXID(path, role string, options input.Options) input.Driver {
	bauds := []int{115200, 19200, 9600, 57600, 38400}
	if options.Baud != 0 {
		bauds = []int{options.Baud}
	}
	return serialline.NewDriver(path, xidBox{role, options}, bauds...)
}

type xidBox struct {
	role    string
	options input.Options
}

func (b xidBox) Start(line *serialline.Line, info *input.Info) error {
	decoder := newXIDDecoder(b.options)
	line.Use(decoder)
	line.ByteGap = 2 * time.Millisecond // first-generation pads need 1 ms
	protocol, err := ask(line, decoder, askProtocol)
	if protocol == 0 {
		return cmp.Or(err, serialline.ErrNoAnswer)
	}
	if protocol != '0' {
		if err := line.Send([]byte("c10")); err != nil {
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
	line.Pulse = &serialline.Pulse{Name: info.Name, Ping: []byte(askProtocol)}
	commands := "e5" // zero the timer
	if product == 'S' && generation == '2' {
		commands += "iuA1" // its inputs are silent until asked for
		if b.role != input.Photodiode {
			commands += "iuK1"
		}
	}
	return line.Send([]byte(commands))
}

// ask returns the last character of the answer, or 0 if none came.
func ask(line *serialline.Line, decoder *xidDecoder, question string) (byte, error) {
	if answered, err := line.Ask([]byte(question), greetingLimit, &decoder.answers); !answered {
		return 0, err
	}
	return decoder.answer, nil
}
