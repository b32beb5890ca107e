package timed

import (
	"fmt"
	"image"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"handeye/display"
)

// media gathers a study's images and sounds. All are measured by their headers before any is decoded, so that too
// many are refused at once.
type media struct {
	display.Media
	// turnedByHand is set if upright is off only because the file turns an image itself.
	upright, turnedByHand bool

	pixels  int
	sounds  map[string]func() (display.Clip, error)
	length  time.Duration
	decoded map[string]bool
	// decodes are put off until the whole protocol has been read.
	decodes []func()
}

// readMedia leaves photographs as they are stored if the file turns any image, which may be to make up for just that.
func (s *Study) readMedia(screen *section) {
	const key = "upright_images"
	byHand := !screen.has(key) && slices.ContainsFunc(slices.Collect(maps.Values(s.Stimuli)), func(entry any) bool {
		table, _ := entry.(map[string]any)
		return table["file"] != nil && table["orientation_deg"] != nil
	})
	s.media = media{
		Media:   display.Media{Images: map[string]image.Image{}, Clips: map[display.Sound]display.Clip{}},
		upright: screen.flag(key, s.Edition >= 2 && !byHand), turnedByHand: byHand, sounds: map[string]func() (display.Clip, error){}, decoded: map[string]bool{},
	}
}

// file reads a key that names a file, or a variable that does.
func (c *section) file(key string, measure, decode func(name string) error) word {
	judge := func(do func(name string) error) word {
		return c.wordFrom(key, c.get(key, nil), func(name string) (remedy string) {
			if err := do(name); err != nil {
				return err.Error()
			}
			return ""
		})
	}
	c.study.media.decodes = append(c.study.media.decodes, func() { judge(decode) })
	return judge(measure)
}

func (s *Study) measureImage(name string) error {
	m := &s.media
	if m.Images[name] != nil {
		return nil
	}
	content, err := s.read(name)
	if err != nil {
		return err
	}
	picture, err := display.OpenPicture(content, m.upright)
	if err != nil {
		return err
	}
	if m.turnedByHand && picture.Tagged() {
		m.turnedByHand = false // once is enough
		s.remark(name, "is shown without its EXIF orientation, since an image has orientation_deg: to apply both, set upright_images = true under [screen]")
	}
	m.Images[name], m.pixels = picture, m.pixels+picture.Bounds().Dx()*picture.Bounds().Dy()
	return s.checkMedia()
}

// decodeImage finds damage before a participant arrives. The pixels are decoded again for the screen.
func (s *Study) decodeImage(name string) error {
	if s.file.Stored || s.media.decoded[name] {
		return nil
	}
	s.media.decoded[name] = true
	_, err := s.media.Images[name].(*display.Picture).Decode()
	return err
}

func (s *Study) measureSound(name string) error {
	m := &s.media
	if m.sounds[name] != nil {
		return nil
	}
	content, err := s.read(name)
	if err != nil {
		return err
	}
	length, err := display.ClipLength(content)
	if err != nil {
		return err
	}
	m.sounds[name], m.length = sync.OnceValues(func() (display.Clip, error) { return display.ReadClip(content) }), m.length+length
	return s.checkMedia()
}

func (s *Study) decodeSound(name string) (err error) {
	s.media.Clips[display.Sound(name)], err = s.media.sounds[name]()
	return err
}

// decode uses every core for the sounds, since resampling is slow. Their faults are then told in the file's order.
func (m *media) decode() {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, sound := range m.sounds {
		group.Go(func() error {
			_, err := sound()
			return err
		})
	}
	_ = group.Wait()
	for _, decode := range m.decodes {
		decode()
	}
}

func (s *Study) checkMedia() error {
	switch m := &s.media; {
	case s.file.Stored:
	case m.pixels > maxPixels:
		return fmt.Errorf("with it, the images have over %d million pixels together: shrink them to the size at which they are shown", maxPixels/1_000_000)
	case m.length > longestSounds:
		return fmt.Errorf("with it, the sounds last over %.0f minutes together: use fewer or shorter ones", longestSounds.Minutes())
	case len(m.Images)+len(m.sounds) > maxFiles:
		return fmt.Errorf("with it, there are over %d images and sounds: use fewer", maxFiles)
	}
	return nil
}
