package drivers

import (
	"strconv"

	"handeye/input"
	"handeye/internal/table"
)

// TrackerColumns returns the columns after time_s that `listen` prints for a tracker driver.
func TrackerColumns(driver string) []string {
	switch driver {
	case input.DriverSMI, input.DriverPupil:
		return []string{"source", "valid", "x", "y", "dx", "dy", "dz"}
	case input.DriverLSL:
		return []string{"source", "channel", "value"}
	case input.DriverDK2:
		return append(TrackerColumns(input.DriverVRPN), "ax", "ay", "az", "gx", "gy", "gz")
	}
	return []string{"source", "valid", "x", "y", "z", "qx", "qy", "qz", "qw"}
}

// TrackerCells returns an event's cells for TrackerColumns, or nil if it is no sample. What is unknown is empty.
func TrackerCells(driver string, e input.Event) []string {
	cells := make([]string, len(TrackerColumns(driver)))
	fill := func(column int, values ...float64) {
		for i := 0; i < len(values) && !e.Invalid; i++ {
			cells[column+i] = strconv.FormatFloat(values[i]+0, 'g', 12, 64) // adding 0 makes -0 plain 0
		}
	}
	if cells[0], cells[1] = table.Inert(e.Source), "1"; e.Invalid {
		cells[1] = "0"
	}
	switch e.Kind {
	case input.PoseSample:
		fill(2, e.Pose.Position[:]...)
		fill(5, e.Pose.Orientation.V[:]...)
		fill(8, e.Pose.Orientation.W)
	case input.InertialSample:
		fill(9, e.Vector[:]...)
		fill(12, e.Spin[:]...)
	case input.GazeSample:
		if fill(2, e.X, e.Y); e.Vector.Len() > 0 {
			fill(4, e.Vector[:]...)
		}
	case input.ValueSample:
		if cells[1], cells[2] = strconv.Itoa(e.ID), table.Inert(e.Name); e.Name == "" {
			fill(2, e.X)
		}
	default:
		return nil
	}
	return cells
}
