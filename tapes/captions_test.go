package tapes

import (
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/tapes/present"
)

func TestCaptionsFollowTheBeatsAndStayText(t *testing.T) {
	got := captions([]present.Shot{
		{Cue: present.Cue{Hold: 2500 * time.Millisecond, Caption: "Title", Still: true}},
		{Cue: present.Cue{Hold: time.Minute, Beat: 1}},
		{Cue: present.Cue{Hold: time.Second, Beat: 1, Caption: "<b> & -->", Still: true}},
	})
	const want = "WEBVTT\n\n00:00:00.000 --> 00:00:02.500\nTitle\n\n00:00:02.500 --> 00:01:03.500\n&lt;b&gt; &amp; --&gt;\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
