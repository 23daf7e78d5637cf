package tapes

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/tapes/present"
)

// scriptOf reads a tape back with VHS's parser, as `helix-bench present` gets it.
func scriptOf(t rapid.TB, tape string) present.Script {
	t.Helper()
	commands, err := parse(tape)
	if err != nil {
		t.Fatal(err)
	}
	lines, _ := scriptIn(commands)
	script, err := present.Parse(lines)
	if err != nil {
		t.Fatalf("%v\n%s", err, tape)
	}
	return script
}

func TestADirectionsTextArrivesAsItIs(t *testing.T) {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{"'", `"`, "`", "$'", "$(id)", "\n:end\n", "\r", "\t", `\`, " ", "#", "~", "%s", "{a,b}", "→", "日本", "\x1b[2J", "\xff"}),
		rapid.String().Filter(func(s string) bool { return !strings.Contains(s, "\x00") }),
	)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		w := newWriter(text, "reel.gif", Style{})
		w.start("helix-bench present", time.Minute)
		w.direct(":title", text)
		w.beat("One")
		tape, err := w.finish()
		if err != nil {
			t.Fatal(err)
		}
		if script := scriptOf(t, tape); script.Title != text || len(script.Beats) != 1 {
			t.Fatalf("%q became %+v", text, script)
		}
	})
}

func TestAStampFollowsWhatATapeDoes(t *testing.T) {
	plain := stamp("Type \"a\" Enter\n")
	if stamp("# Why\nType \"a\"\nEnter\n") != plain || stamp("Type \"b\" Enter\n") == plain {
		t.Error("a comment changes the stamp, or a key does not")
	}
}
