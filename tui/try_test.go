package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	skillFile = "s/skill/SKILL.md"
	skillText = "---\nname: changelog\ndescription: Keeps the changelog.\n---\nKeep the changelog of this project.\n"
	// obeyedLine is in the committed skill. The runtime does its work only while it is there.
	obeyedLine = "Note every fix.\n"
	obeying    = `#!/bin/sh
case "$(cat "$HELIX_BENCH_SKILL/SKILL.md" "$HELIX_BENCH_SKILL"/skills/*/SKILL.md 2>/dev/null)" in
*'Note every fix'*) while [ -e "$HERE/hold" ]; do sleep 0.05; done ;;
*) echo 'I saw nothing to note.'; exit ;;
esac
sed 's/^## Unreleased.*/&\n\n### Fixed\n\n- Fixed the crash on an empty file./' CHANGELOG.md >new && cp new CHANGELOG.md && rm new
`
	skillConfig = "suite: s\nskill: s/skill\nruntimes:\n  mine: {command: [./agent.sh], env: [HERE]}\n"
)

// skillPlace has the starter suite, its skill in a repository, and a runtime that obeys a line of it.
func skillPlace(t *testing.T) *Place {
	t.Helper()
	place := NewPlace(t, map[string]string{"agent.sh": obeying})
	place.Env = append(place.Env, "HERE="+place.Dir)
	place.Run("init", "s")
	place.Write("helix-bench.yaml", skillConfig)
	place.Write(skillFile, skillText+obeyedLine)
	commit(t, place)
	return place
}

func commit(t *testing.T, place *Place) {
	t.Helper()
	command := exec.Command("sh", "-ec", "git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm next")
	command.Dir, command.Env = filepath.Join(place.Dir, "s"), place.Env
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestADeletedLineStandsBesideTheCheckThatItBreaks(t *testing.T) {
	t.Parallel()
	for name, size := range map[string][2]int{"small": {80, 24}, "large": {160, 45}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			place := skillPlace(t)
			place.Width, place.Height = size[0], size[1]
			user := place.Open().Press("e").See("Not now: a try needs an agent").Press("t").See("╭─ Runtime ─").Press("G", "enter")
			user.SeeMatch(`mine · changelog \w{7} *\n`).Press("e").See("Nothing to try").Press("esc").Settle()

			place.Write(skillFile, skillText)
			user.See(" + edits ").Press("e").See("✗ Worse: ").Settle()
			user.SeeMatch(`▸▼ worse +3/3 → 0/3 +1\.1 `).See("- Note every fix.", "before ✓", "after ✗ CHANGELOG.md", "▶ ", "%)")
			user.Press("esc").See("▸✗ 1 ").Press("v").See("✗ Worse: ").Press("enter").See("▸✗ 1.1")
		})
	}
}

func TestATryIsOfUseWhileItRunsAndSaysWhatItCouldMiss(t *testing.T) {
	t.Parallel()
	place := skillPlace(t)
	place.Run("run", "1", "--runtime", "mine")
	place.Write("hold", "")
	place.Write(skillFile, skillText)
	// The edit fails at once, and the baseline's further trials are held.
	user := chooseMine(place.Open()).Press("E").See("Trying", "- Note every fix.", "after ✗").SeeMatch(`▸\? inconclusive +1/1 → 0/3`)
	user.Press("g").See("✓ → ✗✗✗", "· baseline").Press("x").See("Cancelled before there was an answer").Settle()

	if err := os.Remove(filepath.Join(place.Dir, "hold")); err != nil {
		t.Fatal(err)
	}
	place.Write(skillFile, skillText+obeyedLine+"Be brief.\n")
	user.See("The skill has changed since this try began").Press("e")
	user.See("▸No sign of change", "+ Be brief.", "could have missed a drop", "1 cell run, 1 reused", "What a cell takes")
}

func TestTheGraphFollowsTheCheckout(t *testing.T) {
	t.Parallel()
	place := skillPlace(t)
	place.Run("run", "1", "--runtime", "mine", "--trials", "2")
	user := chooseMine(place.Open()).See("▸✓ 1 ", "1 of ", "M CHANGELOG.md").SeeMatch(`all +✓✓  2 of 2`)
	place.Write(skillFile, skillText)
	user.See(" + edits ", "▸✓↻1 ", "↻ 1 stale", "stale: it is of changelog ", "e tries the edit")
	user.Press("r").See("✗ fail").Settle().Press("esc").See("▸✗ 1 ").SeeMatch(`1\.1 +✓✓│✗  2 of 3`).SeeMatch(`│ skill: changelog \w{7} \+ edits`)

	place.Write(skillFile, skillText+obeyedLine)
	user.See("▸✓ 1 ").SeeNo("stale")
	place.Write(skillFile, skillText)
	user.See("▸✗ 1 ").SeeMatch(`\A.* \+ edits`)
	commit(t, place)
	user.SeeMatch(`\A.* changelog \w{7} *\n`).See("▸✗ 1 ")

	if err := os.Remove(filepath.Join(place.Dir, skillFile)); err != nil {
		t.Fatal(err)
	}
	user.See("! skill unreadable", "holds no SKILL.md")
	place.Write(skillFile, skillText)
	user.SeeMatch(`\A.* changelog \w{7} *\n`)
}

func TestSetUpWithoutLeaving(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{"helix/skills/helix/SKILL.md": "Plan first.\n"})
	user := place.Open().Press("S").See("It is saved in helix-bench.yaml").Type("helix\r").See("Reloaded helix-bench.yaml")
	if saved, _ := os.ReadFile(filepath.Join(place.Dir, "helix-bench.yaml")); string(saved) != "skill: helix\n" {
		t.Errorf("the configuration is %q", saved)
	}

	const withMine = "skill: helix\nruntimes:\n  mine: {command: [cat]}\n"
	place.Write("helix-bench.yaml", withMine)
	chooseMine(user.See("● mine"))
	place.Write("helix-bench.yaml", strings.Replace(withMine, "skill", "skil", 1))
	user.See("Not reloaded: helix-bench.yaml:1:", "the last good configuration").SeeMatch(`\A.* mine · ! configuration · helix \w{7}`)
	place.Write("helix-bench.yaml", withMine)
	user.SeeNo("! configuration").Settle().Press("q").Ends(0)

	user = place.Open().SeeMatch(`\A.* mine · helix \w{7}`)
	place.Run("init", "s")
	place.Write("helix-bench.yaml", "suite: s\n")
	user.See("which has no runtime mine", "reference (control)").SeeNo("Bootstrap")
}
