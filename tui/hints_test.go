package tui

import "testing"

func TestHintsRepeatTheFlagsOfTheWorkbench(t *testing.T) {
	t.Parallel()
	user := skillPlace(t).Open("--data-dir", "my data").Resize(200, 30)
	chooseMine(user).Press("e").See("helix-bench try --runtime mine --against GIT_REF --data-dir 'my data'")
	user.Press("esc").Settle().Press("7").SeeMatch(`(?s)helix-bench.+mcp.+--data-dir.+'my.+data'`)
}
