package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestWalkTheGraphThenJumpToAFailingLine(t *testing.T) {
	t.Parallel()
	for name, size := range map[string][2]int{"small": {80, 24}, "large": {160, 45}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			place := NewPlace(t, nil)
			place.Width, place.Height = size[0], size[1]
			user := place.Open().See("reference (control)", "▸○ 1 Bootstrap ─", "0 of 9 pass", "next: 1 Bootstrap", "not installed")
			user.Press("w").See("Finished: 9 pass", "control 9 of 9 pass", "✓ 7c Ambiguous")

			chooseFlawed(user).See("0 of 9 pass").Press("n", "down", "down").See("▸○ 3 Evolve").Press("r")
			user.See("3 Evolve · flawed (control)", "✗ fail · 5 of 6", "╭─ ADR-001-sqlite.md", "[rendered]")
			user.See("▍Supersession", "▸✗ 3.2", "▶ ADR-001-sqlite.md:", "▶ • Superseded by: None")
			user.SeeMatch(`▍Supersession .*[│▐]│`).SeeNo("## Supersession")

			user.Press("v").See("[source]").SeeMatch(`▶ \d+ - Superseded by: None`)
			user.Press("up").See("▸✓ 3.1").SeeNo("▶ ADR-001-sqlite.md:")
			user.Press("f").See("▸✗ 3.2").SeeMatch(`▶ \d+ - Superseded by: None`)
			user.Press("esc").See("▸✗ 3 Evolve").Press("q").Ends(0)
		})
	}
}

func TestOpeningWritesNothing(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	user := place.Open().Press("2").See("No sweep to show yet", "Press s").Press("enter").See("Not now: there is no run yet")
	user.Press("3").See("No runs yet").Press("1", "enter").See("not run yet", "Press r to run", "╭─ Prompt").Press("q").Ends(0)
	if left, _ := os.ReadDir(place.Dir); len(left) > 0 {
		t.Errorf("the folder now holds %v", left)
	}
}

func TestTheFilterNarrowsAWalk(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open()
	user.Press("/").Type("zzz").See("No scenario matches the filter").Press("enter", "r").See("Not now: no scenario matches")
	user.Press("/").Type("7").Press("enter").See("“7” matches 3", "▸○ 7c")
	user.Press("w").See("Finished: 3 pass").Press("/", "esc").See("3 of 9 pass", "○ 1 Bootstrap", "next: 1 Bootstrap")
}

func TestTheMouseAndTheHelp(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open()
	user.Click("7b Contradiction").See("▸○ 7b").Press("left").See("▸○ 3 Evolve").Scroll("6 Review", 1).See("▸○ 4 Test plans")
	user.Click("4 Test plans ─── ").See("not run yet", "p prompt · r run").Click("r run").See("✓ pass")
	user.Click("Reply").See("╭─ Reply").Click("3 Runs").See("1 pass")
	user.Click("1 Graph").See("╭─ Reply", "e edit a copy · esc back").Click("esc back").See("▸✓ 4 Test plans", "w walk").Press("?").See("╭─ Keys", "⊘ Cancel the run")
	user.Click("Cancel the run").See("Not now: nothing is running")
	user.Press("down", "enter").See("╭─ Runtime ─")
}

func TestNothingIsSpentWithoutTheSkillAndAYes(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{
		"helix-bench.yaml":            "runtimes:\n  mine: {use: claude-code, program: ./claude.sh}\n",
		"helix/skills/helix/SKILL.md": "---\nname: helix\ndescription: A stand-in.\n---\nPlan first.\n",
	})
	started := filepath.Join(place.Dir, "started")
	place.Write("claude.sh", "#!/bin/sh\necho >> '"+started+"'\nexit 1\n")
	user := chooseMine(place.Open()).Press("r").See("Where is the HELIX skill?", "git clone https://")
	user.Type("nowhere\r").SeeMatch(`! .*nowhere`).Press("ctrl+u").Type("helix\r")
	user.See("Spend tokens?", "mine would spend about").Press("enter", "enter", "n").SeeNo("Spend tokens?").Settle()
	if _, err := os.Stat(started); err == nil {
		t.Fatal("the program was started without a yes")
	}
	user.Press("r").See("Spend tokens?").Press("y").See("⊘ blocked", "→ ").Settle().Press("q").Ends(0)
	if _, err := os.Stat(started); err != nil {
		t.Fatal("the program was not started after a yes")
	}

	place.Open().SeeMatch(`\A.* mine\b`).Press("r").See("Where is the HELIX skill?").SeeMatch(`Folder › .*helix *│`)
}

func TestAMissingRuntimeSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open().Press("t").See("╭─ Runtime ─").Press("down", "down", "down").See("▸⊘ claude-code", "npm install")
	user.Press("r", "s").See("[x] Rehearse", "[x] Strict").Press("enter").See("claude-code (rehearsed) · strict")
	user.Press("w").See("claude-code cannot run here", "npm install")
}

func TestColoursFollowTheTerminal(t *testing.T) {
	t.Parallel()
	const darkAccent, lightAccent = "182;156;255", "102;57;186"
	last := func(place *Place) string {
		user := place.Open().Press("r").See("✓ pass", "[rendered]").Settle()
		_, output, _ := strings.Cut(user.Output(), "Files")
		return output
	}
	place := NewPlace(t, nil)
	if output := last(place); !strings.Contains(output, darkAccent) || strings.Contains(output, lightAccent) {
		t.Error("a dark terminal did not get the dark palette")
	}
	place.Light = true
	if output := last(place); !strings.Contains(output, lightAccent) || strings.Contains(output, darkAccent) {
		t.Error("a light terminal did not get the light palette")
	}
	place.Env = append(place.Env, "NO_COLOR=yes")
	output := last(place)
	if colour := regexp.MustCompile(`\x1b\[([0-9]+;)*(3[0-8]|4[0-8]|9[0-7]|10[0-7])([;:][0-9]+)*m`).FindString(output); colour != "" {
		t.Errorf("NO_COLOR got the colour %q", colour)
	}
	if !strings.Contains(output, "┃") {
		t.Error("without colour, nothing shows which pane has the focus")
	}
}
