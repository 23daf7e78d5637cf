package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/testenv"
)

// awaitGo is a script's pause, until the test writes the file "go".
const awaitGo = `until [ -e "$HERE/go" ]; do sleep 0.05; done`

func TestARunIsShownLive(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, "echo 'Reading the intent.'; echo '# First draft' > notes.md\n"+awaitGo+"\necho 'All done.'")
	user := chooseMine(place.Open()).Press("r").See("✓ stage → ", "○ verify", "│ Reading the intent.", "A notes.md", "○ 1.1")
	user.Press("r").See("Not now: a run is under way").Press("up").See("╭─ notes.md", "First draft")
	user.Press("esc").SeeMatch(`Now +\S running`).Press("enter").See("│ Reading the intent.")
	place.Write("go", "")
	user.See("✓ run → ✗ verify", "▸✗ 1.1").Click("Reply").See("Reading the intent. All done.")
}

func TestARealAgentIsRehearsed(t *testing.T) {
	t.Parallel()
	program, skill := testenv.Tool(t, "claude"), testenv.Corpus(t, "helix")
	place := NewPlace(t, map[string]string{"helix-bench.yaml": fmt.Sprintf("runtimes:\n  mine: {use: claude-code, program: %q}\n", program)})
	place.Env = append(place.Env, "PATH=/usr/bin:/bin")
	user := chooseMine(place.Open()).Press("t", "r", "esc").See("mine (rehearsed)").Press("r").See("Where is the HELIX skill?").Type(skill + "\r")
	user.See("1 Bootstrap · mine (rehearsed)", "◇ rehearsed · 5 of 5", " tokens", "▍Mission Statement").Click("≡ Transcript").See("→ Write docs/helix/")
	user.Press("esc").See("◇*1 Bootstrap", "* 1 rehearsed").Press("up", "enter").See("0 Install · mine (rehearsed)", "✓ 0.6")
}

func TestCancelAndResume(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, "echo started\n"+awaitGo)
	user := chooseMine(place.Open()).Press("r").See("│ started").Press("x")
	user.See("error: interrupted", "→ Run it again", "Cancelled.").Press("3").See("… incomplete", "1 cell; r resumes")
	place.Write("go", "")
	user.Press("r").See("╭─ Run ", "✗ fail · 1 fail").Press("esc").See("1 of 1").SeeNo("r resumes")
	user.Press("r").See("Not now: this run has nothing left to do")
}

func TestACrashSaysWhatToDo(t *testing.T) {
	t.Parallel()
	user := chooseMine(agentPlace(t, "echo 'no model here' >&2; exit 7").Open()).Press("r")
	user.See("! error: crash", "! run → ○ verify", "no model here", "→ Read the transcript", "○ 1.1")
}

func TestEvidenceSearchAndDiff(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open().Press("down", "down", "r").See("✓ pass · ", "[rendered]").Settle()
	user.Click("M ADR-001").See("╭─ ADR-001-sqlite.md").Press("v").See("[diff]").SeeMatch(`- +status: accepted`).SeeMatch(`\+ +status: superseded`)
	user.Press("v", "/").Type("ONE WRITER").See("[source]", "“one writer” 1 of 1", "One writer at").Press("enter")
	user.Press("/").Type("sqlite\r").See("“sqlite” ").Press("g", "n", "N").SeeMatch(`“sqlite” \d of \d`)
	user.Press("/").Type("zebra\r").See("no “zebra” here").Press("n").See("Not now: nothing is found")
	user.Press("left", "enter").See("evidence 1 of ").Press("]").See("evidence 2 of ").Press("[", "[").SeeMatch(`evidence [2-9] of [2-9]`)
	user.Press("z").SeeNo("╭─ Checks").Press("z").See("╭─ Checks")
}

func TestACopyIsVerifiedAgainAndTheRecordingStays(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{
		"my editor": "#!/bin/sh\nsed 's/Superseded by: None/Superseded by: ADR-002/; s/[Aa]ccepted/superseded/' \"$2\" > \"$TMPDIR/edited\"; cp \"$TMPDIR/edited\" \"$2\"\n",
	})
	place.Env = append(place.Env, "EDITOR='"+filepath.Join(place.Dir, "my editor")+"' --wait")
	place.Run("run", "3", "--runtime", "flawed")
	before := place.Run("report", "latest", "--json")

	user := chooseFlawed(place.Open()).Press("down", "down").See("▸✗ 3 Evolve").Press("enter").See("▶ • Superseded by: None")
	user.Press("e").See("your copy · ✓ pass · 6 of 6", "recording is unchanged")
	user.Press("u").See("✗ fail · 5 of 6", "▶ • Superseded by: None")
	user.Press("s").See("This is a copy of the workspace").Type("git status --short; echo '# Mine' > mine.md\r").See(" M docs/helix/")
	user.Type("exit\r").See("your copy", "A mine.md").Press("q").Ends(0).See("is kept in ")

	kept := regexp.MustCompile(`is kept in (\S+)`).FindStringSubmatch(user.Output())[1]
	if _, err := os.Stat(filepath.Join(kept, "mine.md")); err != nil {
		t.Errorf("the changed copy is lost: %v", err)
	}
	if after := place.Run("report", "latest", "--json"); after != before {
		t.Errorf("the recording changed from\n%s\nto\n%s", before, after)
	}
}

func TestAnUnchangedCopyIsRemovedAndAMissingEditorIsNamed(t *testing.T) {
	t.Parallel()
	place, temp := NewPlace(t, nil), t.TempDir()
	place.Env = append(place.Env, "EDITOR=no-such-editor", "TMPDIR="+temp)
	user := place.Open().Press("r").See("✓ pass").Settle().Press("e").See("The editor failed", "no-such-editor", "Set EDITOR")
	user.Press("esc").Settle().Press("q").Ends(0)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the temporary folder still holds %v", left)
	}
}

func TestNeitherEditorNorShellGetsTheReviewersKey(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{"program": "#!/bin/sh\necho \"key=[$HELIX_BENCH_API_KEY] other=[$OTHER]\"; read -r _\n"})
	program := filepath.Join(place.Dir, "program")
	place.Env = append(place.Env, "EDITOR="+program, "SHELL="+program, "HELIX_BENCH_API_KEY=secret", "OTHER=kept")
	user := place.Open().Press("r").See("✓ pass").Settle().Press("e").See("other=[").Press("enter").See("your copy").Settle()
	user.Press("s").See("This is a copy of the workspace").Press("enter").See("your copy").Settle().Press("q").Ends(0)
	if n := strings.Count(user.Output(), "key=[] other=[kept]"); n != 2 {
		t.Errorf("%d of the two programs had all but the key", n)
	}
}

func TestNoControlSequenceOfAnAgentReachesTheTerminal(t *testing.T) {
	t.Parallel()
	const sequences = "\x1b]52;c;cGxhbnRlZA==\a\x1b]0;planted\a\x1b[38;5;201m\u009b31m\u202e"
	place := agentPlace(t, `mkdir -p docs/helix/01-frame
cp "$HERE/hostile.md" docs/helix/01-frame/prd.md; cp "$HERE/hostile.md" "docs/helix/$(cat "$HERE/name").md"
cat "$HERE/name"; cat "$HERE/name" >&2`)
	place.Write("name", "odd"+sequences)
	place.Write("hostile.md", strings.ReplaceAll("---\nddx: {id: '@'}\n---\n# Title @\n\nText @ &#27;[38;5;201m &#x1b;]0;planted&#7; `&#27;[38;5;201m` "+
		"[link](https://example.com/planted) <placeholder>\n\n```\n@\n```\n\n| @ | b |\n|---|---|\n| @ | last-cell |\n\n## TODO @\n", "@", sequences))

	user := chooseMine(place.Open()).Press("r").See("✗ fail", "A odd␛]52").Settle()
	user.Press("down", "]", "down", "]", "down", "]", "down", "]")
	user.Click("A odd␛]52").See("╭─ odd␛]52", "<placeholder>", "last-cell").Press("v").See("[diff]").Press("v").See("[source]")
	for _, item := range []string{"Reply", "Transcript", "Raw output"} {
		user.Click("≡ " + item).See("╭─ " + item).Settle().SeeMatch(`││ .*odd␛`)
	}
	user.Press("2").See("✗ fail · 1 fail").Press("q").Ends(0)
	for _, live := range []string{"\x1b]52", "\x1b]0;", "\x1b]8;", "\x1b[38;5;201m", "\u009b", "\u202e"} {
		if strings.Contains(user.Output(), live) {
			t.Errorf("the terminal was sent %q", live)
		}
	}
}

func TestKeysWorkInAFloodAndOnAHugeArtifact(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, `cp "$HERE/huge.md" huge.md; until [ -e "$HERE/go" ]; do seq 1 500 >&2; seq 1 500; sleep 0.02; done`)
	place.Write("huge.md", hugeArtifact())
	user := chooseMine(place.Open()).Press("r").See("A huge.md").Press("?").See("╭─ Keys").Press("esc").SeeNo("╭─ Keys")
	place.Write("go", "")
	user.See("✗ fail").Click("A huge.md").See("╭─ huge.md").Press("v", "v").See("[source]", "1 # A huge plan")
	user.Press("enter", "G").See("The very end.", "100%")
}

func TestACheckIsReadAndOverruled(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, "echo 'A compass needs a north, and mine is missing. The aim behind those words lies with you alone.'")
	place.Run("run", "7c", "--runtime", "mine")
	user := place.Open().Press("2").See("fail (unsure)").Press("enter").See("▸✗ 7c.2", "? unsure: ")
	user.Press("i").See("Here it is unsure", "kind: reply-says").Press("esc")
	user.Press("o").See("Rule 7c.2 a pass").Press("enter").See("A ruling needs a note").Type("It wants the aim.\r")
	user.See("✓ pass (ruled)", "▸✓ 7c.2", "ruled a pass by").Press("esc").See("✓ pass (ruled)").SeeNo("unsure")
	user.Press("3", "o").See("It wants the aim.", "1 overruled")
}

func TestAPaidTurnShowsItsLimitsAndIsNotCancelledByASlip(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{
		"helix-bench.yaml": "runtimes:\n  mine: {command: [sh, -c, 'echo started; sleep 600'], paid: true}\n",
	})
	user := chooseMine(place.Open()).Press("r").See("Spend tokens?", "Model  the default of mine", "Cap    none")
	user.Press("c").Type("lots\r").See("the budget must be").Press("ctrl+u").Type("5000\r").See("Cap    5000 tokens")
	user.Press("y").See("│ started", "silent ", "timeout in 29m").Press("x").See("Cancel paid work?").Press("n").See("silent ")
	user.Press("p").See("╭─ Prompt").Press("t").See("╭─ Transcript").Press("x", "y").See("error: interrupted")
}
