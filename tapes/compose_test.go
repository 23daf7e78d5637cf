package tapes

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/recordings"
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

func TestCommittedReelsAreSmallAndOpen(t *testing.T) {
	const limit = 1_500_000
	names := []string{"workbench.gif"}
	for _, tape := range composed(t, Request{}).Tapes {
		names = append(names, tape.Video)
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join("..", "recordings", "reels", name))
		if err == nil {
			_, err = gif.Decode(bytes.NewReader(data))
		}
		if err != nil || len(data) > limit {
			t.Errorf("%s: %d bytes, of at most %d: %v", name, len(data), limit, err)
		}
	}
}

func TestEachReelHasItsBeatsAndEndsNearAVerdict(t *testing.T) {
	want := map[string]int{"bootstrap": 5, "derive": 6, "evolve": 7, "test-plan": 5, "impl-plan": 6, "review": 5, "negative": 6}
	set := composed(t, Request{})
	if len(set.Tapes) != len(want) || len(set.Warnings) > 0 {
		t.Fatalf("%d tapes, with warnings %q", len(set.Tapes), set.Warnings)
	}
	for _, tape := range set.Tapes {
		if len(tape.Beats) != want[tape.Name] {
			t.Fatalf("%s has %d beats, want %d", tape.Name, len(tape.Beats), want[tape.Name])
		}
		last := len(tape.Beats) - 1
		if ending := strings.Join(slices.Concat(tape.Beats[last-1].Commands, tape.Beats[last].Commands), "\n"); !strings.Contains(ending, "helix-bench verify ") {
			t.Errorf("%s ends without verify:\n%s", tape.Name, ending)
		}
		for i, beat := range tape.Beats {
			if !strings.Contains(beat.Note, "No agent ran") || slices.Equal(beat.Commands, []string{"git status"}) {
				t.Errorf("%s, beat %d: the note is %q and the commands are %q", tape.Name, i+1, beat.Note, beat.Commands)
			}
		}
	}
}

func TestALiveTapeHoldsNoConsent(t *testing.T) {
	set := composed(t, Request{Names: []string{"7c"}, Live: true, Cell: recordings.Key{Runtime: "claude-code"}})
	tape := set.Tapes[0]
	if !slices.Equal(tape.Scenarios, []string{"7c"}) || tape.Files().Len() != 1 {
		t.Errorf("it films %q, with %d files", tape.Scenarios, tape.Files().Len())
	}
	for _, command := range typedCommands(t, tape.Text) {
		if strings.Contains(command, "--functional") || strings.Contains(command, consentVariable) {
			t.Errorf("the tape agrees to spend tokens: %s", command)
		}
	}
	if err := set.Ready(false); err == nil || !strings.Contains(err.Error(), "would spend") {
		t.Errorf("without consent: %v", err)
	}
}
