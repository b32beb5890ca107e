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
	factoryBaud = 9600
	replyLimit  = time.Second
	// commandGap separates commands to a controller that does not acknowledge them.
	commandGap = 50 * time.Millisecond
	// pingAfter is longer than a trial, since an answer on the wire would hold a touch back.
	pingAfter = 5 * time.Second
)

// New returns a driver for the SmartSet controller on a serial port. A baud of 0 means the factory's 9600.
func New(path string, baud int) input.Driver {
	return serialline.NewDriver(path, cmp.Or(baud, factoryBaud), &controller{pingAfter: pingAfter})
}

type controller struct {
	decoder   *Decoder
	pingAfter time.Duration
	pinged    bool
	// A controller that has shown one of these signs of life is lost without it, and stays lost until it is back.
	answers, powered bool
}

// Start sets the controller up, since a used one may have anything stored. Nothing is saved in it.
func (c *controller) Start(line *serialline.Line, info *input.Info) error {
	c.decoder, c.pinged = &Decoder{}, false
	line.Use(c.decoder)
	if err := c.watchPower(line); err != nil {
		return err
	}
	answered, err := c.ask(line, Packet('i'), replyLimit)
	if err != nil {
		return err
	}
	if c.answers && !answered {
		return silent(line)
	}
	c.answers = answered
	info.Name = identity(c.decoder.reply('I'))
	if answered {
		if _, err := c.ask(line, Packet('g'), replyLimit); err != nil {
			return err
		}
		c.describeStored(info)
	} else {
		info.Faults = append(info.Faults, input.Fault{
			Problem: "the Elo on " + line.Path + " does not answer, so its settings are unknown",
			Remedy:  "some never do, and work all the same; if `handeye listen` shows no touches, check its power, cable and baud rate",
		})
	}
	return c.configure(line, info)
}

func (c *controller) configure(line *serialline.Line, info *input.Info) error {
	const calibratedOrScaled = 0x0C
	mode := c.decoder.reply('M')
	wasScaled := mode != nil && mode[2]&calibratedOrScaled != 0
	limit := commandGap
	if c.answers {
		limit = replyLimit
	}
	for _, step := range []struct {
		setting string
		command []byte
	}{
		{"its native format", Packet('E', '1', '4')},
		{"all events in raw coordinates", Packet('M', 0, 0x87, 0)},
		{"no lift delay and 10 ms between packets", Packet('B', 0, 1)},
	} {
		answered, err := c.ask(line, step.command, limit)
		if err != nil {
			return err
		}
		if c.answers && (!answered || len(bytes.Trim(c.decoder.reply('A')[:4], "0\x00")) > 0) {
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

// ask sends a command, and reports whether it was acknowledged in time.
func (c *controller) ask(line *serialline.Line, command []byte, limit time.Duration) (bool, error) {
	before := c.decoder.acknowledged
	if err := line.Write(command); err != nil {
		return false, err
	}
	return line.Await(limit, func() bool { return c.decoder.acknowledged > before })
}

// Watch implements serialline.Watcher.
func (c *controller) Watch(line *serialline.Line, silence time.Duration) error {
	switch {
	case !c.answers || silence < c.pingAfter:
		c.pinged = false
	case !c.pinged:
		c.pinged = true
		return line.Write(Packet('a'))
	case silence > c.pingAfter+replyLimit:
		return silent(line)
	}
	return c.watchPower(line)
}

func (c *controller) watchPower(line *serialline.Line) error {
	powered := line.Powered()
	if c.powered && !powered {
		return silent(line)
	}
	c.powered = powered
	return nil
}

func silent(line *serialline.Line) error {
	return fmt.Errorf("the Elo on %s has fallen silent: check its power and its cable", line.Path)
}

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
