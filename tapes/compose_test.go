package tapes

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes/present"
)

func composed(t *testing.T, request Request) *Set {
	t.Helper()
	b, err := bench.Open(t.Context(), bench.Options{Config: os.DevNull, DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	set, err := Compose(t.Context(), b, request)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestCommittedTapesAreCurrent(t *testing.T) {
	var written []string
	for _, tape := range composed(t, Request{}).Tapes {
		for _, file := range tape.Files().Files() {
			testenv.Current(t, file.Path, file.Data)
			written = append(written, file.Path)
		}
	}
	for _, pattern := range []string{prefix + "*.tape", prefix + "*.json"} {
		found, _ := filepath.Glob(pattern)
		for _, name := range found {
			if !slices.Contains(written, name) {
				t.Errorf("tapes/%s belongs to no storyboard; remove it", name)
			}
		}
	}
}

// Filming puts a tape's stamp in its GIF, so only filming makes a stale reel current.
func TestCommittedReelsMatchTheirTapes(t *testing.T) {
	const limit = 1_500_000
	paths, _ := filepath.Glob("*.tape")
	set, err := Open(paths, GIF)
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d tapes: %v", len(paths), err)
	}
	for _, tape := range set.Tapes {
		data, err := os.ReadFile(filepath.Join("..", "recordings", "reels", tape.Video))
		if err == nil {
			_, err = gif.Decode(bytes.NewReader(data))
		}
		if err != nil || len(data) > limit {
			t.Errorf("%s: %d bytes, of at most %d: %v", tape.Video, len(data), limit, err)
		}
		if !bytes.Contains(data, []byte(stamp(tape.Text))) {
			t.Errorf("%s was not filmed from tapes/%s as it is now; docs/reels.md says how to film it", tape.Video, tape.File())
		}
	}
}

// screensOf plays a tape of a set with no terminal.
func screensOf(t *testing.T, set *Set, tape Tape, display present.Display) []present.Screen {
	t.Helper()
	dir := t.TempDir()
	if err := tape.Write(dir); err != nil {
		t.Fatal(err)
	}
	show := present.Show{Bench: set.bench, Speed: 1}
	for _, id := range tape.Scenarios {
		scenario, _ := set.bench.Suite.Find(id)
		cell, err := recordings.ReadExport(filepath.Join(dir, prefix+scenario.Name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		show.Cells = append(show.Cells, cell)
	}
	screens, err := show.Screens(t.Context(), scriptOf(t, tape.Text), display)
	if err != nil {
		t.Fatal(err)
	}
	for _, screen := range screens {
		tooWide := slices.ContainsFunc(screen.Rows, func(row string) bool { return ansi.StringWidth(row) > display.Width })
		if tooWide || len(screen.Rows) != display.Height {
			t.Fatalf("a screen does not fit %+v:\n%s", display, strings.Join(screen.Rows, "\n"))
		}
	}
	return screens
}

func TestEachReelTellsItsStoryInItsTime(t *testing.T) {
	want := map[string]int{"bootstrap": 5, "derive": 6, "evolve": 7, "test-plan": 5, "impl-plan": 6, "review": 5, "negative": 6}
	set := composed(t, Request{})
	if len(set.Tapes) != len(want) || len(set.Warnings) > 0 {
		t.Fatalf("%d tapes, with warnings %q", len(set.Tapes), set.Warnings)
	}
	for _, tape := range set.Tapes {
		var length time.Duration
		var stills []string
		for _, screen := range screensOf(t, set, tape, present.DefaultDisplay()) {
			length += screen.Hold
			text := ansi.Strip(strings.Join(screen.Rows, "\n"))
			showsPlumbing := strings.Contains(text, "$ helix-bench") || strings.Contains(text, "Nobody will answer")
			if showsPlumbing || strings.Count(text, "No agent ran") != 1 || strings.Contains(text, "It fails") {
				t.Fatalf("%s shows:\n%s", tape.Name, text)
			}
			if screen.Still {
				stills = append(stills, text)
			}
		}
		const cards = 2
		if len(stills) != want[tape.Name]+cards || length < 25*time.Second || length > 45*time.Second {
			t.Fatalf("%s has %d stills, and takes %s", tape.Name, len(stills), length)
		}
		if all := strings.Join(stills, "\n"); !strings.Contains(all, "❯ ") || !strings.Contains(stills[len(stills)-1], "✓ pass") {
			t.Errorf("%s lacks its request or its verdict:\n%s", tape.Name, all)
		}
	}
}

func TestAFailureFitsASmallScreenAndKeepsItsVerdict(t *testing.T) {
	set := composed(t, Request{Names: []string{"evolve"}, Cell: recordings.Key{Runtime: "flawed"}})
	for _, display := range []present.Display{{Width: 42, Height: 12}, {Width: 80, Height: 20}} {
		for _, screen := range screensOf(t, set, set.Tapes[0], display) {
			text := ansi.Strip(strings.Join(screen.Rows, "\n"))
			if screen.Poster && screen.Beat > 0 && !strings.Contains(text, "✗ fail") {
				t.Errorf("the checks end without their verdict:\n%s", text)
			}
		}
	}
}

func TestThePosterIsTheFirstFailure(t *testing.T) {
	set := composed(t, Request{Names: []string{"negative"}, Cell: recordings.Key{Runtime: "noop"}})
	poster := 0
	for _, screen := range screensOf(t, set, set.Tapes[0], present.DefaultDisplay()) {
		if screen.Poster {
			poster = screen.Beat
		}
	}
	if poster != 2 {
		t.Errorf("the poster is of beat %d", poster)
	}
}

func TestALiveTapeHoldsNoConsent(t *testing.T) {
	set := composed(t, Request{Names: []string{"7c"}, Live: true, Cell: recordings.Key{Runtime: "claude-code"}})
	tape := set.Tapes[0]
	if !slices.Equal(tape.Scenarios, []string{"7c"}) || tape.Files().Len() != 1 {
		t.Errorf("it films %q, with %d files", tape.Scenarios, tape.Files().Len())
	}
	for line := range strings.Lines(tape.Text) {
		if !strings.HasPrefix(line, "#") && (strings.Contains(line, "--functional") || strings.Contains(line, consentVariable)) {
			t.Errorf("the tape agrees to spend tokens: %s", line)
		}
	}
	if err := set.Ready(false); err == nil || !strings.Contains(err.Error(), "would spend") {
		t.Errorf("without consent: %v", err)
	}
}
