// Package lsl reads streams from Lab Streaming Layer and sends markers to it, through liblsl loaded at run time.
package lsl

import (
	"fmt"
	"os"
	"time"

	"github.com/ebitengine/purego"

	"handeye/internal/clock"
	"handeye/units"
)

// LibraryVariable is the environment variable that names liblsl's file, if the system does not find it.
const LibraryVariable = "HANDEYE_LIBLSL"

// Formats of channels.
const (
	formatDouble = 2
	formatText   = 3
	formatInt32  = 4
)

const errorTimeout = -1

// library holds the functions of liblsl. Handles are pointers into its memory.
type library struct {
	version    func() int32
	localClock func() float64

	createInfo  func(name, kind string, channels int32, rate float64, format int32, sourceID string) uintptr
	destroyInfo func(info uintptr)
	resolve     func(found *uintptr, room uint32, property, value string, least int32, timeout float64) int32
	infoXML     func(info uintptr) *byte
	destroyText func(text *byte)

	createInlet    func(info uintptr, bufferSeconds, chunk, recovers int32) uintptr
	destroyInlet   func(inlet uintptr)
	fullInfo       func(inlet uintptr, timeout float64, code *int32) uintptr
	openStream     func(inlet uintptr, timeout float64, code *int32)
	timeCorrection func(inlet uintptr, timeout float64, code *int32) float64
	pullNumbers    func(inlet uintptr, values *float64, count int32, timeout float64, code *int32) float64
	pullTexts      func(inlet uintptr, texts **byte, count int32, timeout float64, code *int32) float64

	createOutlet  func(info uintptr, chunk, bufferSeconds int32) uintptr
	destroyOutlet func(outlet uintptr)
	hasConsumers  func(outlet uintptr) int32
	pushNumbers   func(outlet uintptr, values *float64, time float64) int32
	pushTexts     func(outlet uintptr, texts **byte, time float64) int32

	// ahead is how far liblsl's clock is ahead of ours. Both count from the same counter.
	ahead time.Duration
}

// Version loads liblsl, which by itself opens nothing on a network, and returns its version.
func Version() (string, error) {
	lib, err := load()
	if err != nil {
		return "", err
	}
	return lib.describe(), nil
}

func (l *library) describe() string {
	return fmt.Sprintf("liblsl %d.%d", l.version()/100, l.version()%100)
}

func load() (*library, error) {
	names := libraryNames()
	if path := os.Getenv(LibraryVariable); path != "" {
		names = []string{path}
	}
	var handle uintptr
	var err error
	for _, name := range names {
		if handle, err = openLibrary(name); err == nil {
			break
		}
	}
	l := &library{}
	for name, function := range l.functions() {
		var address uintptr
		if err == nil {
			address, err = findSymbol(handle, "lsl_"+name)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot load liblsl (%w): install it, for example from conda-forge, and set %s to its file", err, LibraryVariable)
		}
		purego.RegisterFunc(function, address)
	}
	l.compareClocks()
	return l, nil
}

func (l *library) functions() map[string]any {
	return map[string]any{
		"library_version": &l.version, "local_clock": &l.localClock,
		"create_streaminfo": &l.createInfo, "destroy_streaminfo": &l.destroyInfo, "resolve_byprop": &l.resolve,
		"get_xml": &l.infoXML, "destroy_string": &l.destroyText,
		"create_inlet": &l.createInlet, "destroy_inlet": &l.destroyInlet, "get_fullinfo": &l.fullInfo, "open_stream": &l.openStream,
		"time_correction": &l.timeCorrection, "pull_sample_d": &l.pullNumbers, "pull_sample_str": &l.pullTexts,
		"create_outlet": &l.createOutlet, "destroy_outlet": &l.destroyOutlet, "have_consumers": &l.hasConsumers,
		"push_sample_dt": &l.pushNumbers, "push_sample_strt": &l.pushTexts,
	}
}

func (l *library) compareClocks() {
	quickest := time.Hour
	for range 50 {
		before, theirs, after := clock.Now(), l.localClock(), clock.Now()
		if took := after.Sub(before); took < quickest {
			quickest, l.ahead = took, units.Time(theirs*1e9).Sub(before.Add(took/2))
		}
	}
}

func (l *library) ourTime(seconds float64) units.Time { return units.Time(seconds * 1e9).Add(-l.ahead) }

func (l *library) theirTime(t units.Time) float64 { return t.Add(l.ahead).Seconds() }

// takeText copies a text that liblsl has allocated, and frees it.
func (l *library) takeText(text *byte) string {
	if text == nil {
		return ""
	}
	defer l.destroyText(text)
	return goString(text)
}
