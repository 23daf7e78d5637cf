package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASweepFillsTheMatrixAndParityOpensSideBySide(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open().Press("2", "s").See("Runtimes (1 of 3)", "[x] reference")
	user.Press("down", "space").See("[x] flawed").Press("enter").See("Scenarios (2 of 3)")
	user.Press("ctrl+a").See("[ ] 1 Bootstrap").Press("enter").See("tick at least one")
	user.Press("g", "space", "down", "down", "space").See("[x] 1 Bootstrap", "[x] 3 Evolve").Press("enter").See("Options (3 of 3)")
	user.Press("enter").See("┃ Trials").Press("backspace").Type("two").Press("ctrl+s").See("Trials must be a whole number")
	user.Press("ctrl+u").Type("2").Press("ctrl+s").See("Finished: 4 pass, 4 fail", "2 trials").Settle()
	user.SeeMatch(`1 Bootstrap +▸✓ 2/2 +✗ 0/2 +✗ differ`).SeeMatch(`Passed +4/4 100% +0/4 0% +0/2 0%`).See("pass^2 100%")

	user.Press("right", "enter").See("Trials of 1 on flawed").Press("down", "enter").See("flawed (control) · trial 2", "▸✗ 1.")
	user.Press("esc", "right").See("1 Bootstrap · parity", "≠ ", "in reference, not in flawed").Press("enter")
	user.SeeMatch(`reference \(control\) · ✓ pass.*flawed \(control\) · ✗ fail`).SeeMatch(`╭─ prd.md .*╭─ prd.md `).See("≠ ", "file 1 of 3")
	user.Press("v").SeeMatch(`\[rendered\].*\[diff\]`).Press("[").SeeMatch(`╭─ Reply .*╭─ Reply `)
	user.Press("t").See("reference and flawed").Press("down", "enter").See("trial 2 · file 1 of 3")
}

func TestAParityScoreIsShownWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	place.Width, place.Height = 80, 24
	place.Run("run", "5", "--runtime", "reference,flawed,noop")
	user := place.Open().Press("2").SeeMatch(`✗ fail +✗ differ +│`)
	user.Press("right", "right", "right").SeeMatch(`│ ✗ differ 0\.\d\d · reference, flawed, noop`)
}

func TestTheMatrixIsLive(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, `[ "$HELIX_BENCH_SCENARIO" = 1 ] && exit; `+awaitGo)
	user := chooseMine(place.Open()).Press("w", "2").SeeMatch(`1 Bootstrap +▸✗ fail`).SeeMatch(`2 Derive +\S running`).SeeMatch(`3 Evolve +· queued`)
	user.See("1 of 9 done").Press("down", "enter").See("2 Derive · mine", "○ verify").Press("esc")
	place.Write("go", "")
	user.See("Finished: 9 fail", "0/9 0%")
}

func TestADamagedRunHidesNoOther(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	place.Run("run", "1", "--runtime", "reference")
	place.Write(".helix-bench/runs/29990101-000000-000aaa/run.json", "{")
	user := place.Open().See("✓ 1 Bootstrap").Press("3").See("! unreadable", "run.json", "✓ pass").Press("R").See("Not now: the run cannot be read")
	user.Press("2").See("run.json", "Press [ for an older run").Press("[").See("✓ pass · 1 pass")

	if err := os.RemoveAll(filepath.Join(place.Dir, ".helix-bench", "objects")); err != nil {
		t.Fatal(err)
	}
	user.Press("enter").See("The work cannot be read")
}

func TestAnUnusableDataFolderIsNamed(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, map[string]string{"taken": "a file"}).Open("--data-dir", "taken").Press("r").See("The run stopped")
	if !strings.Contains(strings.NewReplacer("│", "", " ", "", "\n", "").Replace(user.Screen()), "taken") {
		t.Errorf("the folder is not named:\n%s", user.Screen())
	}
	user.Press("esc", "3").See("Fix the data folder")
}
