package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"

	"handeye/display"
	"handeye/display/sketch"
	"handeye/internal/disk"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/units"
)

// protocolCheck is the part of `check` that finds a protocol's mistakes before a participant arrives.
type protocolCheck struct {
	Protocol   string      `arg:"" optional:"" help:"A protocol to check, in place of the rig: pointing, catching or a file."`
	Hz         refreshRate `placeholder:"RATE" help:"Check the protocol for this refresh rate, and open no screen."`
	Set        []string    `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting of the protocol first."`
	Storyboard string      `placeholder:"FILE" help:"Where the picture of a trial goes. The default is PROTOCOL-storyboard.png."`
}

// refreshRate is the flag --hz.
type refreshRate units.Hertz

// Validate is called by the parser.
func (r refreshRate) Validate() error {
	if r != 0 && !(r >= 20 && r <= 1000) {
		return errors.New("it must be from 20 to 1000")
	}
	return nil
}

func (c *protocolCheck) check(ctx context.Context, r *rig.Rig, own ownTasks) error {
	if err := sessions.RefuseIgnoredEdits(c.Protocol, own...); err != nil {
		fmt.Fprintf(os.Stderr, "Note: %v.\n", err)
	}
	design, err := sessions.LoadDesign(c.Protocol, "", c.Set, own...)
	if err != nil {
		return err
	}
	description := design.Protocol.Describe()
	imagined, onRig := c.setups(description, r)
	report, err := design.Protocol.Suit(onRig)
	if err != nil {
		return err
	}
	rehearsal, err := newLab(own).Rehearse(ctx, design, imagined)
	if errors.Is(err, errNoPerson) {
		fmt.Print(report, "No mistakes found. There is no length or storyboard, since ", err, ".\n")
		return nil
	} else if err != nil {
		return err
	}
	fmt.Print(report, rehearsal)

	var panels []sketch.Panel
	for _, moment := range rehearsal.Moments {
		panels = append(panels, sketch.Panel{Scene: moment.Scene, Caption: moment.Caption()})
	}
	picture, err := sketch.Storyboard(panels, display.Look{Screen: imagined.Screen, Font: design.Files[description.Font], Images: description.Media.Images})
	path := cmp.Or(c.Storyboard, design.Name+"-storyboard.png")
	if err == nil {
		err = disk.Replace(path, func(out io.Writer) error { return png.Encode(out, picture) })
	}
	if err != nil {
		return fmt.Errorf("the protocol is sound, but its storyboard was not saved: %w; name another file with --storyboard", err)
	}
	fmt.Printf("No mistakes found. One simulated trial is drawn in %s\n", path)
	return nil
}

// setups returns a rig for a simulated person, and the real one as far as it is known. It says what is assumed.
func (c *protocolCheck) setups(description protocol.Description, r *rig.Rig) (imagined, onRig *protocol.Setup) {
	imagined = sessions.VirtualSetup(description, r, units.Hertz(c.Hz))
	known, screenIs, rateIs := *imagined, "assumed, with no rig file that states it", "assumed; choose another with --hz"
	if c.Hz != 0 {
		rateIs = "from --hz"
	}
	if _, stated := r.Geometry(); stated {
		screenIs, known.StartKey = "from the rig file", cmp.Or(r.Keyboard.StartKey, known.StartKey)
		if r.Headset == nil || !description.Spatial {
			known.Streams = r.Trackers.Roles()
		}
		if c.Hz == 0 {
			if measured, err := measureDisplay(r, description); err != nil {
				fmt.Fprintf(os.Stderr, "The display was not measured: %v\n", err)
			} else {
				known.Display, rateIs = measured, "measured"
				imagined.Display.Period, imagined.Display.WidthPx, imagined.Display.HeightPx = measured.Period, measured.WidthPx, measured.HeightPx
			}
		}
	}
	screen := known.Screen
	fmt.Printf("Screen: %g x %g cm at %g cm (%s). Refresh: %.2f Hz (%s).\n", screen.WidthCM, screen.HeightCM, screen.DistanceCM, screenIs, units.RateOf(known.Display.Period), rateIs)
	return imagined, &known
}

func measureDisplay(r *rig.Rig, description protocol.Description) (info display.Info, err error) {
	err = withHardware(func(hardware station.Hardware) error {
		st, err := station.Open(r, station.Needs{Spatial: description.Spatial, Media: description.Media, Simulated: true, Thorough: true}, hardware)
		if err != nil {
			return err
		}
		defer st.Close()
		if info = st.Setup.Display; info.Period == 0 {
			return st.Refusal()
		}
		if info.SyncFault != "" {
			return fmt.Errorf("%s; `handeye check` with no protocol gives the remedy", info.SyncFault)
		}
		return nil
	})
	return info, err
}
