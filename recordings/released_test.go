package recordings_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

func TestEachFormatHasASample(t *testing.T) {
	for format := 1; format <= recordings.Format; format++ {
		if _, err := recordings.NewStore(filepath.Join("testdata", fmt.Sprint("format-", format))).Find(recordings.Latest); err != nil {
			t.Error(err)
		}
	}
}

// The sample is a run of the starter suite. It is never rewritten: it stands for what users have stored.
func TestFormat1OpensWhole(t *testing.T) {
	store := recordings.NewStore("testdata/format-1")
	recording, err := store.Find(recordings.Latest)
	if err != nil {
		t.Fatal(err)
	}
	decisions, err := recording.Decisions()
	if err != nil {
		t.Fatal(err)
	}
	got := []string{fmt.Sprintf("%s, %s, %d preflights", recording.Suite.Name, recording.Skill, len(recording.Preflight()))}
	for cell := range recording.Cells() {
		got = append(got, describe(t, store, cell, decisions))
	}
	want := []string{
		"changelog, changelog 6ba5096, 4 preflights",
		"2 on reference: pass, 3 checks, 2 changes, 1 commands",
		"2 on flawed: fail, 3 checks, 1 changes, 1 commands",
		"2 on crash: error: crash, 0 checks, 1 changes, 0 commands, 128 tokens for 0.25",
		"2 on genie: awaiting, 0 checks",
		"3 on reference: pass, 2 checks, 0 changes, 0 commands",
		"3 on flawed: fail, 2 checks, 1 changes, 0 commands",
		"3 on crash: error: crash, 0 checks, 1 changes, 0 commands",
		"3 on genie: pass, 2 checks, 0 changes, 0 commands, film.mp4, accepted: It asks.",
		"2 on copilot-ide: fail, 3 checks, 0 changes, 1 commands, waived: A sample.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func describe(t *testing.T, store *recordings.Store, cell recordings.Cell, decisions recordings.Decisions) string {
	t.Helper()
	text := fmt.Sprintf("%s: %s, %d checks", cell.Key, cell.Verdict(), len(cell.Checks))
	if !cell.HasWork() {
		return text
	}
	work, err := store.Work(cell)
	if err != nil || work.Prompt == "" || cell.Status == recordings.Pass && (work.Reply == "" || len(cell.Shape.Must) == 0) {
		t.Errorf("%s: %+v, %v", cell.Key, work, err)
	}
	text += fmt.Sprintf(", %d changes, %d commands", len(tree.Diff(work.Start, work.End)), len(work.Commands))
	if cell.Usage != nil {
		text += fmt.Sprintf(", %d tokens for %v", cell.Usage.Tokens(), cell.Usage.Cost())
	}
	if video := cell.Video(); video != nil {
		if _, err := store.VideoPath(*video); err != nil {
			t.Error(err)
		}
		text += ", " + video.Name
	}
	if signoff, ok := decisions.SignoffOf(cell); ok && signoff.Accepted {
		text += ", accepted: " + signoff.Note
	}
	if waiver, ok := decisions.WaiverOf(cell); ok {
		text += ", waived: " + waiver.Reason
	}
	return text
}
