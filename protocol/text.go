package protocol

import (
	"handeye/display"
	"handeye/units"
)

// textSize is the angle of an em: easy to read at any viewing distance.
const textSize units.Degrees = 1.1

// Words returns a text item in the middle of the screen.
func Words(screen units.Screen, text string, color display.Color) display.Item {
	return display.Item{Shape: display.Text, Text: text, Size: screen.Size(textSize), Color: color}
}
