package tui

import (
	"encoding/base64"
	"os"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// manualPlace has a stand-in for the skill, which is enough to stage and no more.
func manualPlace(t *testing.T, configuration string) *Place {
	t.Helper()
	return NewPlace(t, map[string]string{
		"helix-bench.yaml": configuration, "helix/skills/helix/SKILL.md": "# A stand-in\n", "helix/workflows/graph.yml": "nodes: []\n",
	})
}

func chooseIDE(user *User) *User {
	return user.Press("t").See("╭─ Runtime ─", "copilot-ide").Press("G", "enter").SeeMatch(`\A.* copilot-ide \(manual\)`)
}

func TestAChecklistLeadsFromNothingToAVerdict(t *testing.T) {
	t.Parallel()
	const baseline = "../fixtures/recipe-app/baseline/"
	place := manualPlace(t, "")
	place.Width, place.Height = 100, 30
	user := chooseIDE(place.Open()).Press("enter").See("1 Bootstrap · copilot-ide (manual)", "not begun", "[ ] Stage the workspace")
	user.Press("space").See("Not now: there is no run yet")
	user.Press("s").See("Where is the HELIX skill?").Type("helix").Press("enter")
	user.See("Where should the workspace go?", "copilot-ide-1").Press("ctrl+u").Type("helix").Press("enter").See("the folder is not empty")
	user.Press("ctrl+u").Type("work").Press("enter").See("[x] Stage the workspace", "▸[ ] Open it in the IDE", "0 files changed in work", "✗ 1.1")

	user.Press("c").See("Copied the prompt")
	prompt := readFile(t, "../fixtures/recipe-app/seed/intent.txt")[:30]
	user.Until("the clipboard to be set", func(string) bool {
		return strings.Contains(user.Output(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(prompt)))
	})
	user.Press("space", "space").See("3 of 10").Settle()
	// The next scenario has the same run, whose stand-in skill failed scenario 0. The header leaves out the skill rather than cut it.
	user.Press("esc").See("╭─ Scenarios").Settle().Press("down", "enter").See("2 Derive · copilot-ide", "blocked: not-installed · run ", "SKILL.md").
		SeeMatch(`\A.*copilot-ide \(manual\)[^…\n]*\n`).Press("q").Ends(0)

	user = chooseIDE(place.Open()).See("1 Bootstrap").Settle().Press("enter").See("3 of 10", "▸[ ] Start recording", "✗ 1.1")
	for _, path := range []string{"docs/helix/00-discover/product-vision.md", "docs/helix/01-frame/prd.md"} {
		place.Write("work/"+path, readFile(t, baseline+path))
	}
	user.See("2 files changed in work", "✓ 1.1", "✓ 1.2", "5 of 5")
	user.Press("p").See("Paste the reply").Type("\x1b[200~I wrote both.\rShall I go on?\x1b[201~").See("[x] Save the reply")
	if got := readFile(t, place.Dir+"/work-reply.md"); got != "I wrote both.\nShall I go on?" {
		t.Errorf("the reply was saved as %q", got)
	}

	place.Write("work.webm", "no video")
	user.Press("u").See("Hand in 1 Bootstrap", "work-reply.md", "work.webm").Press("ctrl+s").See("nothing was recorded", "not a video")
	place.Write("work.webm", readFile(t, "../internal/bench/manual/video/testdata/screen.webm"))
	user.Press("esc").SeeNo("nothing was recorded").Press("ctrl+s").See("handed in · ✓ pass", "[x] Hand it in")
	user.Press("o").See("A prd.md", "≡ Reply").Settle().Press("q").Ends(0)
	if report := place.Run("report"); !strings.Contains(report, "video work.webm") {
		t.Errorf("the run has no video:\n%s", report)
	}
}

func TestAnAwaitingCellOfTheMatrixOpensAsItsChecklist(t *testing.T) {
	t.Parallel()
	place := manualPlace(t, "")
	place.Width, place.Height = 80, 24
	place.Run("run", "7c", "--runtime", "genie")
	user := place.Open().Press("2").See("awaiting").Press("enter").See("7c Ambiguous · genie (manual)", "… awaiting", "0 of 12")
	for range 6 {
		user.Press("down")
	}
	user.See("╭─ Send the prompt", "@helix Help me").Press("q").Ends(0)
}
