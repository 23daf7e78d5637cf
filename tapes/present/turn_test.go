package present

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

func TestAConversationKeepsItsOrderAndStaysText(t *testing.T) {
	planned := tree.New(tree.Text("plan.txt", "one\n"))
	work := recordings.Work{
		Prompt: "Plan it.\n\nUse ids.\nAsk nothing.\n", Reply: "Done.", End: planned.With(tree.Text("log.txt", "two\n")),
		Earlier: []outcome.TurnEnd{{End: planned, Reply: "More?"}},
		Events: []outcome.Event{
			{Kind: outcome.Say, Text: "Looking\x1b[2J."},
			{Kind: outcome.Call, Tool: "Read", Action: outcome.Read, Target: "a.md"},
			{Kind: outcome.Result, Failed: true, Text: "denied"},
			{Kind: outcome.Call, Tool: "Write", Action: outcome.Write, Target: "plan.txt"},
			{Kind: outcome.Say, Text: "More?"},
			{Kind: outcome.User, Text: "Yes."},
			{Kind: outcome.Call, Tool: "Bash", Action: outcome.Shell, Target: "make\x07"},
			{Kind: outcome.Say, Text: "Done.\n"},
		},
	}
	p := &painter{Styles: typeset.NewStyles(true, false), Display: DefaultDisplay(), ctx: t.Context()}
	w := &workspace{suite: &scenarios.Suite{}, scenario: &scenarios.Scenario{Contract: "Use ids.\nAsk nothing."}, cell: recordings.Export{Work: work}}
	var got strings.Builder
	for _, row := range p.turn(w, false).lay(50, 26) {
		if text := strings.TrimRight(ansi.Strip(row.text), " "); text != "" {
			got.WriteString(text + "\n")
		}
	}
	const want = `❯ Plan it.
  ▸ the output contract, 2 lines
● Looking␛[2J.
● Read     a.md
● failed   denied
● Write    plan.txt +1
  │ + one
● More?
❯ Yes.
● Bash     make␇
● added    log.txt +1
  │ + two
● Done.
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got.String(), want)
	}
}
