package present

import (
	"slices"
	"time"
)

// Screen is one picture of a reel.
type Screen struct {
	Rows []string
	Cue
	// fixed is true when the script chose the hold.
	fixed bool
}

// Cue says what a picture is, and how long it stays.
type Cue struct {
	Hold time.Duration `json:"hold"`
	// Beat counts from 1. It is 0 for the title card and the end card.
	Beat    int    `json:"beat"`
	Caption string `json:"caption"`
	// Still marks the last picture of a card or a beat, and Poster those that may stand for the reel.
	Still  bool `json:"still"`
	Poster bool `json:"poster"`
}

// How long a viewer gets for each thing.
const (
	titleHold  = 2500 * time.Millisecond
	endHold    = 4 * time.Second
	beatHold   = 3200 * time.Millisecond
	stepHold   = 900 * time.Millisecond
	tickHold   = 240 * time.Millisecond
	typingHold = 80 * time.Millisecond
	// wordHold is the time to read one word of a card.
	wordHold = 130 * time.Millisecond
)

// The bounds of a reel's length, with a margin for a video's rounding.
const shortest, longest = 26 * time.Second, 44 * time.Second

// fitLength scales the pauses that the script did not choose, so that a long answer or a short one gives a reel of a usual length.
func fitLength(screens []Screen) {
	var total time.Duration
	for _, screen := range screens {
		if !screen.fixed {
			total += screen.Hold
		}
	}
	scale := float64(min(max(total, shortest), longest)) / float64(total)
	for i, screen := range screens {
		if !screen.fixed {
			screens[i].Hold = time.Duration(float64(screen.Hold) * scale)
		}
	}
}

// atSpeed divides the pauses. A screen that would be too brief to see, or that the next one repeats, gives its time to the next.
func atSpeed(screens []Screen, speed float64) (kept []Screen) {
	const briefest = 60 * time.Millisecond
	var owed time.Duration
	for i, screen := range screens {
		owed += time.Duration(float64(screen.Hold) / speed)
		repeated := i+1 < len(screens) && slices.Equal(screen.Rows, screens[i+1].Rows)
		if !screen.Still && (repeated || owed < briefest) {
			continue
		}
		screen.Hold, owed = max(owed, briefest), 0
		kept = append(kept, screen)
	}
	return kept
}
