package elo

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"handeye/input"
	"handeye/input/serialline"
)

const (
	// factoryBaud is the rate of a controller that nobody has changed.
	factoryBaud = 9600
	// commandGap separates commands to a controller that does not acknowledge them.
	commandGap = 50 * time.Millisecond
)

// New returns a driver for the SmartSet controller on a serial port. A baud of 0 means the factory's 9600.
func New(path string, baud int) input.Driver {
	return serialline.NewDriver(path, &controller{pulse: serialline.Pulse{Name: "Elo", Ping: Packet('a')}}, cmp.Or(baud, factoryBaud))
}

type controller struct {
	decoder *Decoder
	pulse   serialline.Pulse
}

// Start sets the controller up, since a used one may have anything stored. Nothing is saved in it.
func (c *controller) Start(line *serialline.Line, info *input.Info) error {
	c.decoder = &Decoder{}
	line.Use(c.decoder)
	if err := c.Watch(line); err != nil {
		return err
	}
	answers, err := c.pulse.Greet(line, Packet('i'), &c.decoder.acknowledged, info)
	if err != nil {
		return err
	}
	info.Name = identity(c.decoder.reply('I'))
	if answers {
		if _, err := line.Ask(Packet('g'), serialline.ReplyLimit, &c.decoder.acknowledged); err != nil {
			return err
		}
		c.describeStored(info)
	}
	return c.configure(line, answers, info)
}

func (c *controller) configure(line *serialline.Line, answers bool, info *input.Info) error {
	const calibratedOrScaled = 0x0C
	mode := c.decoder.reply('M')
	wasScaled := mode != nil && mode[2]&calibratedOrScaled != 0
	limit := commandGap
	if answers {
		limit = serialline.ReplyLimit
	}
	for _, step := range []struct {
		setting string
		command []byte
	}{
		{"its native format", Packet('E', '1', '4')},
		{"all events in raw coordinates", Packet('M', 0, 0x87, 0)},
		{"no lift delay and 10 ms between packets", Packet('B', 0, 1)},
	} {
		answered, err := line.Ask(step.command, limit, &c.decoder.acknowledged)
		if err != nil {
			return err
		}
		if answers && (!answered || len(bytes.Trim(c.decoder.reply('A')[:4], "0\x00")) > 0) {
			info.Faults = append(info.Faults, input.Fault{
				Problem: "the Elo on " + line.Path + " did not accept " + step.setting,
				Remedy:  "switch it off and on, and check its positions and rate with `handeye listen`",
			})
		}
	}
	if wasScaled {
		c.decoder = &Decoder{}
		line.Use(c.decoder) // any touches so far were in other units
	}
	return nil
}

// Watch implements serialline.Watcher.
func (c *controller) Watch(line *serialline.Line) error { return c.pulse.WatchPower(line) }

func (c *controller) describeStored(info *input.Info) {
	for letter, name := range map[byte]string{'B': "timing", 'E': "format", 'F': "filter", 'M': "mode", 'P': "line"} {
		if data := c.decoder.reply(letter); data != nil {
			info.Details["found_"+name] = fmt.Sprintf("% x", data)
		}
	}
}

func identity(reply []byte) string {
	if reply == nil {
		return "Elo SmartSet"
	}
	glass := map[byte]string{'0': "AccuTouch", '1': "DuraTouch", '2': "IntelliTouch", '3': "CarrollTouch"}
	board := map[byte]string{0: "2200", 1: "2210", 3: "2310", 5: "2310B", 6: "2500S", 7: "2500U", 8: "3000U", 9: "4000U", 10: "4000S"}
	return fmt.Sprintf("Elo %s %s, firmware %d.%d",
		cmp.Or(glass[reply[0]], "SmartSet"), cmp.Or(board[reply[6]], fmt.Sprint("class ", reply[6])), reply[4], reply[3])
}
