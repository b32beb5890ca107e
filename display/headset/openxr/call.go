//go:build cgo

package openxr

/*
#include <stdint.h>

// Every OpenXR function used here takes at most six integers or pointers, and returns an XrResult. On 64-bit
// systems the caller clears up, so unused arguments do no harm.
typedef uint64_t word;
static int32_t call(uintptr_t function, word a, word b, word c, word d, word e, word f) {
	return ((int32_t (*)(word, word, word, word, word, word))function)(a, b, c, d, e, f);
}
*/
import "C"

import (
	"bytes"
	"fmt"
	"unsafe"
)

// argument is a number or a pointer.
type argument struct {
	number  uint64
	pointer unsafe.Pointer
}

func number[T ~int | ~int64 | ~uint32 | ~uint64](n T) argument { return argument{number: uint64(n)} }

func pointer[T any](p *T) argument { return argument{pointer: unsafe.Pointer(p)} }

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func goString(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// caller calls OpenXR's functions by name. After a failure it makes no more calls, so a run of them needs one check.
type caller struct {
	getProcAddr uintptr
	instance    handle
	functions   map[string]uintptr
	// held keeps what the arguments point to alive, and off the stack, which can move.
	held [6]unsafe.Pointer
	err  error
}

// call returns the result, which is below zero after any failure.
func (c *caller) call(name string, arguments ...argument) int32 {
	if c.err != nil {
		return errorRuntimeFailure
	}
	var result int32
	function := c.functions[name]
	if function == 0 {
		found := new(uintptr)
		result = c.invoke(c.getProcAddr, number(c.instance), pointer(cString(name)), pointer(found))
		function, c.functions[name] = *found, *found
	}
	if result >= 0 {
		result = c.invoke(function, arguments...)
	}
	if result < 0 {
		c.err = fmt.Errorf("%s (%s gave %d)", explain(result), name, result)
	}
	return result
}

func (c *caller) invoke(function uintptr, arguments ...argument) int32 {
	var words [len(c.held)]C.word
	for i, a := range arguments {
		c.held[i], words[i] = a.pointer, C.word(a.number)+C.word(uintptr(a.pointer))
	}
	result := C.call(C.uintptr_t(function), words[0], words[1], words[2], words[3], words[4], words[5])
	clear(c.held[:])
	return int32(result)
}

// enumerate calls a function that lists things twice, for their count and then for them.
func enumerate[T any](c *caller, blank T, name string, leading ...argument) []T {
	var count uint32
	if c.call(name, append(leading, number(0), pointer(&count), argument{})...) < 0 || count == 0 {
		return nil
	}
	list := make([]T, count)
	for i := range list {
		list[i] = blank
	}
	if c.call(name, append(leading, number(count), pointer(&count), pointer(&list[0]))...) < 0 {
		return nil
	}
	return list[:count]
}

func explain(result int32) string {
	switch result {
	case errorRuntimeUnavailable, errorRuntimeFailure:
		return "the OpenXR runtime does not answer: start the headset's software, such as SteamVR or Monado, and make it the active runtime"
	case errorInstanceLost, errorSessionLost:
		return "the OpenXR runtime has stopped: start the headset's software again"
	case errorFormFactorUnavailable:
		return "the OpenXR runtime finds no headset: plug it in and switch it on"
	case errorGraphicsDeviceInvalid:
		return "the OpenXR runtime cannot use this graphics card: have handeye run on the one that the headset is plugged into"
	case errorReferenceSpaceUnsupported:
		return "the OpenXR runtime does not know where the floor is: run its room setup"
	}
	return "the OpenXR runtime refused a request: restart the headset's software, and look in its log"
}
