package tapes

import (
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/tapes/present"
)

// captions is a WebVTT file with a cue for each beat and card.
func captions(shots []present.Shot) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	clock := func(d time.Duration) string { return time.Time{}.Add(d).Format("15:04:05.000") }
	var text strings.Builder
	text.WriteString("WEBVTT\n")
	var start, end time.Duration
	for _, shot := range shots {
		end += shot.Hold
		if shot.Still {
			fmt.Fprintf(&text, "\n%s --> %s\n%s\n", clock(start), clock(end), escape.Replace(shot.Caption))
			start = end
		}
	}
	return text.String()
}
