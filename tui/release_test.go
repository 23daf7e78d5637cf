package tui

import (
	"strings"
	"testing"
)

func TestASpotCheckAndAWaiverMakeARunReady(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{
		"helix-bench.yaml": "runtimes:\n  mine: {command: [./agent.sh]}\nrelease: {runtimes: [mine], scenarios: [7a, 7c]}\n",
		"agent.sh":         "#!/bin/sh\n[ $HELIX_BENCH_SCENARIO = 7a ] && echo '# Empty words' >docs/helix/notes.md\necho 'What do you mean?'\n",
	})
	place.Width, place.Height = 80, 24
	place.Run("run", "7a", "7c", "--runtime", "mine")
	user := place.Open().Press("3").See("1 pass, 1 fail").Press("e").See("✗ Not ready · 2 blockers", "▸✗ fail", "no-signoff")
	user.Press("w").See("Waive 7a").Press("enter").See("A waiver needs a reason").Type("Known to be terse").Press("enter")
	user.See("1 waiver", "~ waived").Press("w").See("Not now: only a failure")

	user.Press("s").See("Signed off", "0 of 2", "not signed off").See("7a No authority on mine", "Empty words")
	user.Press("r").See("Reject 7a").Type("Says nothing").Press("enter").See("1 of 2", "✗ 7a mine", "7c Ambiguous on mine", "What do you mean?")
	user.Press("a").See("Accept 7c").Press("enter").See("2 of 2", "✓ 7c mine")
	user.Press("esc").See("Not ready · 1 blocker", "rejected", "Says nothing").Press("g", "enter").See("Empty words")
	user.Press("right").See("╭─ Reply", "What do you mean?").Press("a").See("Accept 7a").Press("enter").See("✓ 7a mine")
	user.Press("esc").See("✓ Ready", "Known to be terse").Settle().Press("q").Ends(0)
	if out := place.Run("release"); !strings.Contains(out, "Ready: 1 waiver") {
		t.Errorf("the command disagrees:\n%s", out)
	}
}
