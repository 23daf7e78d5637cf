package replay

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

func text(t *testing.T, rows []Row) string {
	t.Helper()
	var out strings.Builder
	if err := Play(t.Context(), &out, rows, 0); err != nil {
		t.Fatal(err)
	}
	return ansi.Strip(out.String())
}

func TestOnlyAnAgentsWorkIsCalledAnAgents(t *testing.T) {
	for source, want := range map[agent.Source]string{
		agent.FromControl:   "No agent ran.",
		agent.FromRehearsal: "Not an agent's work.",
		agent.FromPerson:    "Replay of x, handed in by a person, without the skill, from run 7.",
		agent.FromAgent:     "Replay of x (big), without the skill, from run 7.",
	} {
		if got := Describe(recordings.Origin{Runtime: "x", Source: source, Model: "big", Run: "7", Arm: recordings.WithoutSkill}); !strings.HasSuffix(got, want) {
			t.Errorf("%s: %q", source, got)
		}
	}
}

func TestATurnKeepsItsOrderAndSaysItsReplyOnce(t *testing.T) {
	player := Player{Cell: recordings.Export{
		Origin: recordings.Origin{Runtime: "x", Source: agent.FromAgent, Run: "7"},
		Work: recordings.Work{End: tree.New(tree.Text("b.md", "b")), Reply: "Done.", Events: []outcome.Event{
			{Kind: outcome.Say, Text: "Looking\x1b[2J."},
			{Kind: outcome.Call, Tool: "Read", Target: "a.md"},
			{Kind: outcome.Result, Failed: true, Text: "denied"},
			{Kind: outcome.Call, Tool: "Write", Target: "b.md"},
			{Kind: outcome.Result},
			{Kind: outcome.Say, Text: "Done.\n"},
		}},
	}}
	want := "▶ Replay of x, from run 7.\n\n  Looking␛[2J.\n\n● Read     a.md\n● failed   denied\n● Write    b.md\n\n  Done.\n"
	if got := text(t, player.Turn()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEditsShareTheScreen(t *testing.T) {
	player := Player{Height: 6, Width: 30, Cell: recordings.Export{Work: recordings.Work{
		Start: tree.New(tree.Text("a", "same\nold\n")),
		End:   tree.New(tree.Text("a", "same\nnew\n"), tree.Text("b", "---\nid: b\n---\n# B\n\n"+strings.Repeat("long ", 20)+"\nmore\n")),
	}}}
	want := "● modified a  +1 -1\n  - old\n  + new\n● added    b  +7 -0\n  + # B\n  + long long long long long …\n"
	if got := text(t, player.Edits()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
