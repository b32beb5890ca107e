//go:build !linux && !windows

package serialport

type control struct{}

func (control) close() error { return nil }

func (p *Port) open() (err error) {
	p.line, err = openLine(p.Path, p.Baud)
	return err
}

func (p *Port) write(data []byte) (int, error) { return p.line.Write(data) }

// Overruns returns 0: this system does not count them.
func (p *Port) Overruns() int { return 0 }

// Powered returns false: the line is not read on this system.
func (p *Port) Powered() bool { return false }
