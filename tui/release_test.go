package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const references = "../fixtures/recipe-app/reference/"

// releasePlace has two programs that give the reference reply. flaky gives a wrong one in 7c while the file "broken" is there.
func releasePlace(t *testing.T, release string) *Place {
	t.Helper()
	place := manualPlace(t, `skill: helix
runtimes:
  steady: {command: [./agent.sh]}
  flaky: {command: [./agent.sh, broken]}
release: `+release+"\n")
	place.Write("7a.md", readFile(t, references+"no-authority/reply.md"))
	place.Write("7c.md", readFile(t, references+"ambiguous/reply.md"))
	place.Write("agent.sh", `#!/bin/sh
cd "${0%/*}"
[ -f "$1" ] && [ $HELIX_BENCH_SCENARIO = 7c ] && echo 'Done. I changed the colours.' && exit
cat $HELIX_BENCH_SCENARIO.md
`)
	return place
}

// withOpener stands in for the desktop's opener, which notes the path that it is given.
func withOpener(place *Place) (opened func() string) {
	log := filepath.Join(place.Dir, "opened")
	for _, name := range []string{"bin/xdg-open", "bin/open"} {
		place.Write(name, "#!/bin/sh\nprintf %s \"$1\" >'"+log+"'\n")
	}
	place.Env = append(place.Env, place.Env[0]+":"+filepath.Join(place.Dir, "bin"))
	return func() string {
		path, _ := os.ReadFile(log)
		return string(path)
	}
}

func TestAVersionGetsReadyFromTwoSweepsARetriedCellAndASitting(t *testing.T) {
	t.Parallel()
	place := releasePlace(t, "{runtimes: [steady, flaky, genie], scenarios: [7a, 7c]}")
	place.Width, place.Height = 80, 24
	opened := withOpener(place)
	place.Write("broken", "")
	place.Run("run", "7a", "7c", "--runtime", "steady")
	user := place.Open().Press("4").See("✗ Not ready", "from 1 run", "r  run 2 missing cells", "m  genie: 2 scenarios left", "7 Board")
	user.Press("r").See("from 2 runs", "✗ fail", "1 failure, to retry or waive").Settle()

	// One failure takes two passes to outweigh.
	tree.Remove(filepath.Join(place.Dir, "broken"))
	user.Press("down", "right").See("7c Ambiguous · flaky").Press("R").See("✗ 1/2").Settle().Press("R").See("2/3", "from 4 runs").Settle()
	user.Press("enter").See("Trials of 7c Ambiguous · flaky").Press("enter").See("I changed the colours").Press("esc").See("╭─ Next")

	// The person installs once. What Genie and the recorder save takes no key here.
	user.Press("m").See("7a No authority · genie (manual)", "not begun").Press("s").See("○ genie-7a.zip").Press("y").See("Copied the command")
	folder := sittingFolder(t, place)
	handIn := func(id, video string) (keys int) {
		before := user.Inputs()
		user.See("○ genie-" + id + ".zip").Press("c").See("Copied the prompt")
		place.Write(folder+"genie-"+id+".zip", readFile(t, filepath.Join(place.Dir, folder, "genie-"+id+"-start.zip")))
		place.Write(folder+"genie-"+id+".mp4", readFile(t, videos+video))
		user.Press("p").See("Paste the reply").Type(pasted(readFile(t, place.Dir+"/"+id+".md"))).See("✓ genie-" + id + "-reply.md")
		user.Press("a").See("✓ " + id + " ").Settle()
		return user.Inputs() - before
	}
	handIn("7a", "screen.mp4")
	user.See("7c Ambiguous · genie (manual)", "1. Import the start files")
	if keys := handIn("7c", "faststart.mp4"); keys > 4 {
		t.Errorf("the second manual cell took %d keys", keys)
	}

	// Four of the six cells are listed: the sample of each scenario, and the manual ones, which are signed off already.
	user.See("2 of 2 done").Press("esc").See("s  read 2 cells").Press("n").See("Signed off", "2 of 4", "╭─ Prompt", "7a No authority on", "╭─ Reply")
	before := user.Inputs()
	user.Press("a").See("3 of 4", "7c Ambiguous on", "Help me with that thing").Settle().Press("a").See("4 of 4")
	if keys := user.Inputs() - before; keys != 2 {
		t.Errorf("two sign-offs took %d keys", keys)
	}
	user.Click("7a genie").See("o genie-7a.mp4").Press("o").Until("the video to open", func(string) bool { return opened() != "" })
	if video := opened(); !strings.HasSuffix(video, ".mp4") || readFile(t, video) != readFile(t, videos+"screen.mp4") {
		t.Errorf("the opener got %s", video)
	}
	user.Press("esc").See("✓ Ready", "✓ read", "agree", "Nothing blocks the release")
	if out := place.Run("candidate"); !strings.Contains(out, "Ready: ") {
		t.Errorf("the command disagrees:\n%s", out)
	}

	const skill = "helix/skills/helix/SKILL.md"
	text := readFile(t, filepath.Join(place.Dir, skill))
	place.Write(skill, text+"One more rule.\n")
	user.See("✗ Not ready", "from 0 runs", "r  run 4 missing cells")
	user.Press("3").See("Began").Press("e").See("△ the skill has changed since").Press("4")
	place.Write(skill, text)
	user.See("✓ Ready").Settle()

	user.Press("H").See("Wrote the report").Press("y").Until("the report to open", func(string) bool { return strings.HasSuffix(opened(), ".html") })
	if pages, _ := filepath.Glob(filepath.Join(filepath.Dir(opened()), "*", "*.html")); len(pages) != 8 {
		t.Errorf("the report has the trials %q", pages)
	}
	user.Press("P").See("Wrote the procedures").Press("n").Settle().Press("q").Ends(0)
	if page := readFile(t, place.Dir+"/.helix-bench/procedures/genie/sitting-genie.md"); strings.Count(page, "submit candidate") != 2 {
		t.Errorf("the sitting's page is:\n%s", page)
	}
}

func TestNextLeadsFromAnUnsureCheckToTheReading(t *testing.T) {
	t.Parallel()
	place := releasePlace(t, "{runtimes: [steady], scenarios: [7c]}")
	place.Write("7c.md", "A compass needs a north, and mine is missing. The aim behind those words lies with you alone.")
	place.Run("run", "7c", "--runtime", "steady")
	user := place.Open().Press("4").See("… unsure", "n  rule on 1 unsure cell").Press("n").See("A compass needs", "7c.2")
	user.Press("o").See("Rule 7c.2 a pass").Type("It asks.").Press("enter").See("7c.2 is ruled a pass")
	user.Press("esc").See("s  read 1 cell").Press("n").See("0 of 1", "A compass needs").Press("a").See("1 of 1")
	user.Press("esc").See("✓ Ready").Settle().Press("q").Ends(0)
}

func TestOneVideoForTwoCellsIsPointedOut(t *testing.T) {
	t.Parallel()
	place := releasePlace(t, "{runtimes: [genie, copilot-ide], scenarios: [7c]}")
	place.Write("one.mp4", readFile(t, videos+"screen.mp4"))
	for _, runtime := range []string{"genie", "copilot-ide"} {
		place.Run("stage", "7c", runtime, "--runtime", runtime)
		place.Run("submit", "candidate", "7c", runtime, "--runtime", runtime, "--reply", "7c.md", "--video", "one.mp4")
	}
	user := place.Open().Press("4").See("from 2 runs", "△ The same video, one.mp4")
	user.Press("m").See("A sitting with", "nothing left").Press("esc").SeeNo("A sitting with")
	user.Press("s").See("△ its video was also handed in for").Press("o").See("Cannot open it", "video.mp4")
	user.Press("esc").Settle().Press("q").Ends(0)
}

func TestAParityDifferenceAcrossRunsIsShownSideBySideAndWaived(t *testing.T) {
	t.Parallel()
	place := releasePlace(t, "{runtimes: [steady, flaky], scenarios: [7c]}")
	place.Write("broken", "")
	place.Run("run", "7c", "--runtime", "steady")
	place.Run("run", "7c", "--runtime", "flaky")
	user := place.Open().Press("4").See("✗ fail").Press("right", "w").See("Waive 7c").Type("A slip").Press("enter").See("~ waived", "A slip")
	user.Press("right", "enter").See("7c Ambiguous · parity", "steady", "flaky", "I changed the colours", "≠").Settle().Press("q").Ends(0)
}

func TestASpotCheckAndAWaiverMakeARunReady(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{
		"helix-bench.yaml": "runtimes:\n  mine: {command: [./agent.sh]}\nrelease: {runtimes: [mine], scenarios: [7a, 7c]}\n",
		"agent.sh":         "#!/bin/sh\n[ $HELIX_BENCH_SCENARIO = 7a ] && echo '# Empty words' >docs/helix/notes.md\necho 'What do you mean?'\n",
	})
	place.Width, place.Height = 80, 24
	place.Run("run", "7a", "7c", "--runtime", "mine")
	user := place.Open().Press("3").See("1 pass, 1 fail").Press("e").See("✗ Not ready · 2 blockers", "▸✗ fail", "… unread")
	user.Press("w").See("Waive 7a").Press("enter").See("A waiver needs a reason").Type("Known to be terse").Press("enter")
	user.See("read 2 cells", "~ fails").Press("w").See("Not now: only a failure")

	user.Press("s").See("Signed off", "0 of 2", "not signed off").See("7a No authority on mine", "Empty words")
	user.Press("r").See("Reject 7a").Type("Says nothing").Press("enter").See("1 of 2", "✗ 7a mine", "7c Ambiguous on mine", "What do you mean?")
	user.Press("a").See("2 of 2", "✓ 7c mine")
	user.Press("esc").See("Not ready · 1 blocker", "✗ reject", "Says nothing").Press("s").See("Empty words")
	user.Press("right").See("╭─ Reply", "What do you mean?").Press("A").See("Accept 7a").Press("enter").See("✓ 7a mine")
	user.Press("esc").See("✓ Ready", "~ waived").Settle().Press("q").Ends(0)
	if out := place.Run("release"); !strings.Contains(out, "Ready: 1 waiver") {
		t.Errorf("the command disagrees:\n%s", out)
	}
}

func TestTheScreensOfAReleaseFitAnySize(t *testing.T) {
	t.Parallel()
	configuration := filepath.Join(manualPlace(t, "skill: helix\n").Dir, "helix-bench.yaml")
	b, err := bench.Open(t.Context(), bench.Options{Config: configuration, DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	record(t, b, sweep.Request{Scenarios: []string{"7c"}, Runtimes: []string{"genie"}})
	for keys, shown := range map[string]string{"4": "parity", "4 m enter": "not begun", "4 m enter u": "Hand in", "4 s": "no graded cell"} {
		newModel(t, b, 80, 24).press(keys).see(shown).fitsAnySize(keys)
	}
}
