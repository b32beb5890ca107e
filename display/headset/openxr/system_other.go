//go:build cgo && !linux && !windows

package openxr

import (
	"errors"

	"handeye/units"
)

const clockExtension, clockFunction = "", ""

type clockReading units.Time

func (r *clockReading) time() units.Time { return units.Time(*r) }

func openLoader() (uintptr, error) { return 0, errors.New("a headset needs Linux or Windows") }

func graphicsBinding() (*header, error) { return nil, errors.ErrUnsupported }
