package drivers

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"handeye/input"
	"handeye/internal/priority"
	"handeye/units"
)

// Listen writes any device's events as CSV until its recording ends or the context does. A lost touchscreen, keyboard or
// box is an error. All else that the device has to say goes to messages.
func Listen(ctx context.Context, spec string, options input.Options, out, messages io.Writer) error {
	l := listener{table: csv.NewWriter(out), messages: messages, columns: []string{"kind", "contact", "x", "y"}, cells: pressCells}
	var (
		driver input.Driver
		err    error
	)
	switch name, _ := input.SplitDevice(spec); {
	case name == "pointer":
		return errors.New("the pointer reports only to a window: try it with `handeye demo`, or listen to its evdev: device (`handeye devices` lists it)")
	case IsTracker(spec) && options.Baud != 0:
		return errors.New("a tracker's rate is written after its address, as in fastrak:/dev/ttyS0@115200")
	case IsTracker(spec):
		l.columns, l.cells = TrackerColumns(name), func(row []string, e input.Event) []string { return append(row, TrackerCells(name, e)...) }
		driver, err = ListenTracker(spec)
	default:
		driver, err = New(spec, "", options)
	}
	if err != nil {
		return err
	}
	info, err := driver.Open()
	if err != nil {
		return err
	}
	defer func() { _ = driver.Close() }()
	l.introduce(info)
	if !info.Simulated {
		priority.ClaimInputThread()
	}
	if err = l.follow(ctx, driver); err != nil && IsTracker(spec) && l.table.Error() == nil {
		l.say("The source has ended: ", err) // a tracker's server ends its stream by closing it
		return nil
	}
	return err
}

type listener struct {
	table    *csv.Writer
	messages io.Writer
	// columns and cells are those after time_s. An event that gets no cells gets no row.
	columns []string
	cells   func(row []string, e input.Event) []string
	row     []string
}

func (l *listener) say(words ...any) {
	fmt.Fprintln(l.messages, strings.Map(printable, fmt.Sprint(words...)))
}

func (l *listener) introduce(info input.Info) {
	l.say("Listening to ", info.Name, ". Times: ", info.Stamps, ".")
	for _, key := range slices.Sorted(maps.Keys(info.Details)) {
		l.say("  ", key, ": ", info.Details[key])
	}
	for _, fault := range info.Faults {
		l.say("Note: ", fault.Problem, ": ", fault.Remedy, ".")
	}
}

func (l *listener) follow(ctx context.Context, driver input.Driver) error {
	var ended error
	write := l.write
	_ = l.table.Write(append([]string{"time_s"}, l.columns...)) // a failure is kept for Error
	for l.table.Flush(); ctx.Err() == nil && ended == nil && l.table.Error() == nil; l.table.Flush() {
		ended = driver.Read(write)
	}
	if reporter, ok := driver.(input.HealthReporter); ok {
		for _, stream := range reporter.Health() {
			l.say(stream)
		}
	}
	err := cmp.Or(l.table.Error(), ended)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) { // a reader such as head may have had enough
		return nil
	}
	return err
}

func (l *listener) write(e input.Event) {
	if l.row = l.cells(append(l.row[:0], ""), e); len(l.row) > 1 {
		l.row[0] = seconds(e.Time)
		_ = l.table.Write(l.row)
	}
	switch {
	case e.Kind == input.Overflow:
		l.say("At ", seconds(e.Time), " s, input was dropped (", e.ID, " or more events).")
	case e.Kind == input.Notice, e.Kind == input.DeviceLost, e.Kind == input.DeviceFound:
		l.say(e.Name)
	case e.Kind == input.TouchDown && e.Uncertain:
		l.say("The touch at ", seconds(e.Time), " s began at some earlier time.")
	}
}

// pressCells puts a key's name where a touch has its contact.
func pressCells(row []string, e input.Event) []string {
	switch e.Kind {
	case input.TouchDown, input.TouchMove, input.TouchUp:
		return append(row, string(e.Kind), strconv.Itoa(e.ID), strconv.Itoa(int(e.X)), strconv.Itoa(int(e.Y))) // raw units are whole
	case input.KeyDown, input.KeyUp, input.LightOn, input.LightOff:
		return append(row, string(e.Kind), e.Name, "", "")
	}
	return row
}

// seconds rounds to the microsecond first, so that a float holds even a date closely enough to print it exactly.
func seconds(t units.Time) string { return strconv.FormatFloat(float64((t+500)/1000)/1e6, 'f', 6, 64) }
