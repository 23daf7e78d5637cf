package tui

import "testing"

func TestRunsAreComparedRegradedAndOpened(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	for _, runtime := range []string{"reference", "flawed"} {
		place.Run("run", "3", "--runtime", runtime)
	}
	user := place.Open().Press("3").SeeMatch(`▸ ✗ fail .* flawed \(control\) +1 fail`).SeeMatch(`✓ pass .* reference \(control\) +1 pass`)
	user.Press("c").See("◆ is marked").Press("down", "c").See("✗ Worse: ").SeeMatch(`▸▼ worse +1/1 → 0/1 +3.2 `).SeeNo("= no change")
	user.SeeMatch(`\A.* flawed \(control\)`).SeeMatch(`before ✓ .*after ✗ ADR-001`).See("▶ • Superseded by: None")
	user.Press("a").See("= no change").Press("enter").See("3 Evolve · flawed (control)", "▸✗ 3.2").Press("esc", "esc")
	user.Press("R").See("╭─ Regrade ").Press("down", "enter").See("Regraded as ", "1 of 3").SeeMatch(`▸ ✓ pass .* strict, regraded`)
	user.Press("enter").See("╭─ Run ", "strict, regraded").Press("[").See("✗ fail · 1 fail").Press("]").See("strict, regraded")
}

func TestRunsAreLabelledAndFiltered(t *testing.T) {
	t.Parallel()
	place := skillPlace(t)
	place.Run("run", "1", "--runtime", "mine")
	place.Write(skillFile, skillText)
	place.Run("run", "1", "--runtime", "mine")
	place.Run("run", "1", "--runtime", "reference")
	user := place.Open().Press("3").See("1 of 3", "reference (control)").SeeMatch(`│ +changelog \w{7} \+ edits \w{4} +│`)
	user.SeeMatch(`changelog \w{7} ↻ stale`).Press("h").See("no controls or rehearsals · 1 of 2").SeeNo("reference (control)")
	user.Press("down", "l").See("╭─ Label ").Type("Before the cut\r").See("↻ stale · Before the cut")
	user.Press("/").Type("THE CUT").See("1 of 1", "✓ pass").Type("s").See("No run is left").Press("esc").See(" of 2")
	user.Press("h").See(" of 3")
}
