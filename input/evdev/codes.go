package evdev

import (
	"strconv"
	"strings"

	"handeye/input"
)

// Event types and codes, from linux/input-event-codes.h.
const (
	typeSync, typeKey, typeAbsolute = 0, 1, 3

	syncReport, syncContact, syncDropped = 0, 2, 3

	keySpace, keyCount      = 57, 0x300
	buttonFirst, buttonLast = 0x100, 0x13F
	buttonLeft, buttonTouch = 0x110, 0x14A

	axisX, axisY, axisCount   = 0x00, 0x01, 0x40
	axisSlot, axisTrackingID  = 0x2F, 0x39
	axisSlotX, axisSlotY      = 0x35, 0x36
	axisSlotDistance          = 0x3B
	propertyPointer, maxSlots = 0, 256
)

// keyNames names each key by its place on a US keyboard. Unnamed keys are "key" and their code.
func keyNames() *[keyCount]string {
	var names [keyCount]string
	for code := range names {
		names[code] = "key" + strconv.Itoa(code)
	}
	for code := buttonFirst; code <= buttonLast; code++ {
		names[code] = "button" + strconv.Itoa(code%16+1) // each kind of device has a run of 16
	}
	copy(names[1:], strings.Fields(input.KeyEscape+` 1 2 3 4 5 6 7 8 9 0 minus equals backspace tab q w e r t y u i o p left_bracket right_bracket `+input.KeyEnter+
		` left_control a s d f g h j k l semicolon apostrophe grave left_shift backslash`+
		` z x c v b n m comma period slash right_shift keypad_multiply left_alt `+input.KeySpace+
		` caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 num_lock scroll_lock 7 8 9 keypad_minus 4 5 6 keypad_plus 1 2 3 0 keypad_point`))
	copy(names[87:], []string{"f11", "f12"})
	copy(names[96:], strings.Fields(input.KeyEnter+" right_control keypad_divide print_screen right_alt line_feed home up page_up left right end down page_down insert delete"))
	return &names
}

// bitmap is a set of codes as the kernel gives it, on a little-endian machine.
type bitmap []byte

func (b bitmap) has(code int) bool { return code/8 < len(b) && b[code/8]>>(code%8)&1 != 0 }
