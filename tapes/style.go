package tapes

import (
	"cmp"
	"fmt"
)

// Style is how a reel looks. A zero field takes its default.
type Style struct {
	// Width, Height and FontSize are in pixels.
	Width, Height, FontSize int
	// Theme is a name that `vhs themes` lists.
	Theme string
	// Speed divides the time of typing, replaying and pausing.
	Speed float64
}

// DefaultStyle gives 93 columns and 30 rows in JetBrains Mono.
func DefaultStyle() Style {
	return Style{Width: 1080, Height: 740, FontSize: 18, Theme: "Catppuccin Mocha", Speed: 1}
}

// framerate is low because plain VHS plays a reel too fast when it drops frames.
const framerate = 10

func (s Style) withDefaults() Style {
	d := DefaultStyle()
	return Style{
		Width: cmp.Or(s.Width, d.Width), Height: cmp.Or(s.Height, d.Height), FontSize: cmp.Or(s.FontSize, d.FontSize),
		Theme: cmp.Or(s.Theme, d.Theme), Speed: cmp.Or(s.Speed, d.Speed),
	}
}

// Validate refuses a style that VHS cannot film.
func (s Style) Validate() error {
	s = s.withDefaults()
	switch {
	case s.FontSize < 8 || s.FontSize > 72:
		return fmt.Errorf("a font size of %d is out of range: give 8 to 72 pixels", s.FontSize)
	case s.Width%2 != 0 || s.Height%2 != 0:
		return fmt.Errorf("a size of %dx%d is odd: video needs an even width and height", s.Width, s.Height)
	case s.Width < 30*s.FontSize || s.Height < 18*s.FontSize || max(s.Width, s.Height) > 4096:
		return fmt.Errorf("a size of %dx%d is out of range: at font size %d give from %dx%d to 4096x4096 pixels",
			s.Width, s.Height, s.FontSize, 30*s.FontSize, 18*s.FontSize)
	case !(s.Speed >= 0.1 && s.Speed <= 100):
		return fmt.Errorf("a speed of %v is out of range: give 0.1 to 100", s.Speed)
	}
	return nil
}
