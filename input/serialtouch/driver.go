package serialtouch

import (
	"cmp"

	"handeye/input"
	"handeye/input/serialline"
)

const factoryBaud = 9600

// New returns a driver for a controller that speaks the format. A baud of 0 means the factory's 9600.
func New(format Format, path string, baud int) input.Driver {
	pulse := serialline.Pulse{Name: format.name, Ping: format.ping}
	return serialline.NewDriver(path, &controller{pulse, format}, cmp.Or(baud, factoryBaud))
}

type controller struct {
	serialline.Pulse
	format Format
}

func (c *controller) Start(line *serialline.Line, info *input.Info) error {
	decoder := NewDecoder(c.format)
	line.Use(decoder)
	info.Name = c.format.name
	if c.Ping == nil {
		return c.Watch(line)
	}
	if answered, err := c.Greet(line, c.Ping, &decoder.answers, info); !answered {
		return err
	}
	for _, command := range c.format.setUp {
		if _, err := line.Ask(command, serialline.ReplyLimit, &decoder.answers); err != nil {
			return err
		}
	}
	return nil
}

// Watch implements serialline.Watcher.
func (c *controller) Watch(line *serialline.Line) error {
	if !c.format.tellsPower {
		return nil
	}
	return c.WatchPower(line)
}
