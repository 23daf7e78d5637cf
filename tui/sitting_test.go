package tui

import (
	"encoding/base64"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/testenv/standin"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// manualPlace has a stand-in for the skill.
func manualPlace(t *testing.T, configuration string) *Place {
	t.Helper()
	place := NewPlace(t, map[string]string{"helix-bench.yaml": configuration})
	if err := standin.WriteSkill(place.Dir + "/helix"); err != nil {
		t.Fatal(err)
	}
	return place
}

// sittingFolder is the only one that the place has, as a path within it.
func sittingFolder(t *testing.T, place *Place) string {
	t.Helper()
	found, _ := fs.Glob(os.DirFS(place.Dir), ".helix-bench/sittings/*")
	if len(found) != 1 {
		t.Fatalf("the sittings are %v", found)
	}
	return found[0] + "/"
}

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

const videos = "../internal/bench/manual/video/testdata/"

func chooseIDE(user *User) *User {
	return user.Press("t").See("╭─ Runtime ─", "copilot-ide").Press("G", "enter").See("copilot-ide (manual)").SeeNo("╭─ Runtime ─")
}

func TestASittingLeadsFromNothingToAVerdict(t *testing.T) {
	t.Parallel()
	const baseline = "../fixtures/recipe-app/baseline/"
	place := manualPlace(t, "")
	place.Width, place.Height = 100, 30
	user := chooseIDE(place.Open()).Press("enter").See("A sitting needs the skill")
	user.Press("s").See("Where is the HELIX skill?").Type("helix").Press("enter").See("1 Bootstrap · copilot-ide", "not begun", "0 of 9 done")
	user.Press("a").See("Not now: there is no workspace yet").Press("s").See("Open it in the IDE", "○ copilot-ide-1-reply.md", "✗ 1.1")

	user.Press("c").See("Copied the prompt")
	prompt := readFile(t, "../fixtures/recipe-app/seed/intent.txt")[:30]
	user.Until("the clipboard to be set", func(string) bool {
		return strings.Contains(user.Output(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(prompt)))
	})
	user.Settle().Press("q").Ends(0)

	// Another day, the sitting is where it was left.
	place.Write("helix-bench.yaml", "skill: helix\n")
	work := sittingFolder(t, place) + "copilot-ide-1"
	user = place.Open().Press("4").See("Not ready").Press("m").See("A sitting with").Press("down", "enter").See("1 Bootstrap · copilot-ide", "✗ 1.1")
	for _, path := range []string{"docs/helix/00-discover/product-vision.md", "docs/helix/01-frame/prd.md"} {
		place.Write(work+"/"+path, readFile(t, baseline+path))
	}
	user.See("✓ 1.1", "✓ 1.2", "5 of 5")
	user.Press("p").See("Paste the reply").Type(pasted("I wrote both.\rShall I go on?")).See("✓ copilot-ide-1-reply.md")
	if got := readFile(t, place.Dir+"/"+work+"-reply.md"); got != "I wrote both.\nShall I go on?" {
		t.Errorf("the reply was saved as %q", got)
	}

	user.Press("a").See("Hand in 1 Bootstrap", "there is no copilot-ide-1.mp4").Press("esc").SeeNo("Hand in 1 Bootstrap")
	place.Write(work+".webm", "no video")
	user.Press("a").See("nothing was recorded", "not a video")
	if runs := place.Run("runs"); strings.Contains(runs, "copilot-ide") {
		t.Errorf("a refusal left a run behind:\n%s", runs)
	}
	place.Write(work+".webm", readFile(t, videos+"screen.webm"))
	user.Press("esc").SeeNo("nothing was recorded").Press("ctrl+s").See("1 of 9 done", "✓ 1 Bootstrap", "○ copilot-ide-2-reply.md")
	user.Press("[").See("handed in · ✓ pass").Press("o").See("A prd.md", "≡ Reply").Settle().Press("q").Ends(0)
	if report := place.Run("report"); !strings.Contains(report, "video copilot-ide-1.webm") {
		t.Errorf("the run has no video:\n%s", report)
	}
}

func TestAnAwaitingCellOfTheMatrixOpensInASittingOfItsRun(t *testing.T) {
	t.Parallel()
	place := manualPlace(t, "")
	place.Run("run", "7c", "--runtime", "genie", "--skill", "helix")
	user := place.Open().Press("2").See("7c Ambiguous", "Passed").Press("G", "enter").See("7c Ambiguous · genie (manual)", "0 of 1 done")
	user.Press("s").See("genie-7c-start.zip", "@helix Help me").Settle().Press("q").Ends(0)
}
