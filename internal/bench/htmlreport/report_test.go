package htmlreport

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// record stores a run of one cell.
func record(t *testing.T, store *recordings.Store, source agent.Source, work recordings.Work, checks ...verify.Result) *recordings.Recording {
	t.Helper()
	run := recordings.Run{
		Suite: recordings.SuiteInfo{Name: "suite", Scenarios: []recordings.ScenarioInfo{{ID: "1", Title: "First"}}},
		Skill: &recordings.SkillInfo{Dir: "/srv/my skills/a&b"},
		Plan:  recordings.Plan{Scenarios: []string{"1"}, Runtimes: []recordings.RuntimeInfo{{Name: "bot", Source: source}}, Trials: 1},
	}
	recording, release, err := store.Create(run)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	cell := recordings.Cell{Key: onlyCell(), Source: source, Started: time.Now()}
	must(recording.Add(run.WithChecks(cell, checks), &work))(t)
	return recording
}

func onlyCell() recordings.Key {
	return recordings.Key{Scenario: "1", Runtime: "bot", Trial: 1, Arm: recordings.WithSkill}
}

func result(status verify.Status, evidence ...verify.Evidence) verify.Result {
	return verify.Result{ID: "1.1", Title: "A check", Status: status, Evidence: evidence}
}

func pageOf(t *testing.T, recording *recordings.Recording) string {
	t.Helper()
	var page strings.Builder
	if err := OfRun(report.Of(recording)).WritePage(&page); err != nil {
		t.Fatal(err)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page.String(), -1) {
		if count := strings.Count(page.String(), ` id="`+link[1]+`"`); count != 1 {
			t.Errorf("the link to %s has %d targets", link[1], count)
		}
	}
	return page.String()
}

func numbered(prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s %d\n", prefix, i+1)
	}
	return text.String()
}

func TestEvidenceIsMarkedOnItsLine(t *testing.T) {
	start := tree.New(
		tree.Text("kept.md", numbered("kept", 60)), tree.Text("edited.md", numbered("edited", 60)), tree.Text("gone.md", numbered("gone", 5)),
		tree.Text("windows.txt", "\ufeffone\r\ntwo\r\n"), tree.Text("huge.txt", numbered("huge", 100_000)),
	)
	edited := strings.Replace(numbered("edited", 60), "edited 2\nedited 3\n", "new\n", 1)
	work := recordings.Work{
		Start: start, End: start.Without("gone.md").With(tree.Text("edited.md", edited), tree.Text(verify.InReply, "a\ndecoy\n")),
		Reply:  numbered("reply", 3),
		Events: []outcome.Event{{Kind: outcome.Say, Text: "Hello"}, {Kind: outcome.Result}, {Kind: outcome.Call, Tool: "Bash", Target: "rm x"}},
	}
	lines := map[verify.Evidence]string{
		{Path: "kept.md", Line: 40}: "kept 40", {Path: "edited.md", Line: 40}: "edited 41", {Path: "gone.md", Line: 4}: "gone 4",
		{Path: "windows.txt", Line: 2}: "two", {Path: "huge.txt", Line: 90_000}: "huge 90000",
		{Path: verify.InReply, Line: 2}: "reply 2", {Path: verify.InTranscript, Line: 3}: "rm x",
		// These have no line, and their links must still lead somewhere.
		{Path: "kept.md"}: "", {Path: "kept.md", Line: 61}: "", {Path: "missing.md"}: "", {}: "",
	}
	for evidence, line := range lines {
		t.Run(evidence.Place(), func(t *testing.T) {
			page := pageOf(t, record(t, recordings.NewStore(t.TempDir()), agent.FromAgent, work, result(verify.Fail, evidence)))
			if !strings.Contains(page, `href="#1--bot--1.1.1"`) {
				t.Error("nothing links to the evidence")
			}
			if want := line + `</p><div class="annotation fail" id="1--bot--1.1.1">`; line != "" && !strings.Contains(page, want) {
				t.Errorf("the page lacks %s", want)
			}
			if len(page) > 64<<10 {
				t.Errorf("the page has %d bytes", len(page))
			}
		})
	}
}

func TestNoLocalPathOrKeyIsShown(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	t.Setenv("HOME", "/var/lib/someone")
	shown := map[string]string{
		store.Dir() + "/runs":           "$DATA/runs",
		"/srv/my skills/a&b/SKILL.md":   "$SKILL/SKILL.md",
		"file:///srv/my%20skills/a&b/x": "file://$SKILL/x",
		"/var/lib/someone/_a_/b":        "~/_a_/b",
		"/home/runner/work":             "~/work",
		`C:\Users\someone\notes`:        `~\notes`,
		"/private/var/T/helix-bench-20260102-030405-006abc-123/project/docs": "$WORKSPACE/docs",
		"/tmp/helix-bench-20260102-030405-006abc-123/scratch/home":           "$TEMP/scratch/home",
		"sk-ant-" + strings.Repeat("a1", 12):                                 "[redacted]",
		"src/home/feed/page.tsx":                                             "src/home/feed/page.tsx",
	}
	var text string
	for path := range shown {
		text += "see " + path + " there\n\n"
	}
	work := recordings.Work{
		Prompt: text, Reply: text, End: tree.New(tree.Text("a.md", text), tree.Text("a.txt", text), tree.File{Path: "link", Kind: tree.Link, Data: text}),
		Events: []outcome.Event{{Kind: outcome.Call, Target: text}, {Kind: outcome.Result, Text: text}},
	}
	check := result(verify.Fail, verify.Evidence{Path: store.Dir(), Text: text})
	page := pageOf(t, record(t, store, agent.FromAgent, work, check))
	for _, want := range shown {
		if !strings.Contains(page, "see "+want+" there") {
			t.Errorf("the page lacks %s", want)
		}
	}
	private := regexp.MustCompile(regexp.QuoteMeta(store.Dir()) + `|/srv|someone|runner|/private|006abc|sk-ant`)
	if found := private.FindAllString(page, -1); found != nil {
		t.Errorf("the page holds %q", found)
	}
}

func TestWhatIsNoAgentsOrNotSureSaysSo(t *testing.T) {
	unsure := result(verify.Pass, verify.Evidence{Text: "seen"})
	unsure.Unsure, unsure.Doubt = true, "a hint alone"
	judged := result(verify.Pass, verify.Evidence{Text: "seen"})
	judged.Judgement = &verify.Judgement{Model: "a-model", Status: verify.Pass}
	unseen := result(verify.Skip, verify.Evidence{Text: "no calls"})
	unseen.Unsure, unseen.Unseen = true, true
	for _, c := range []struct {
		source agent.Source
		check  verify.Result
		want   []string
	}{
		{agent.FromControl, result(verify.Pass), []string{"bot (control)", "prepared answers, not an agent"}},
		{agent.FromRehearsal, result(verify.Pass), []string{"bot (rehearsed)", "scripted model, not an agent"}},
		{agent.FromAgent, unsure, []string{"pass (unsure)", "unsure: a hint alone"}},
		{agent.FromAgent, unseen, []string{"pass (not seen)", `standing">not seen<`}},
		{agent.FromAgent, judged, []string{"pass (judged)", "judged a pass by a model, a-model"}},
	} {
		page := pageOf(t, record(t, recordings.NewStore(t.TempDir()), c.source, recordings.Work{}, c.check, verify.Result{ID: "1.2", Status: verify.Pass}))
		overview, cell, _ := strings.Cut(page, "</main>")
		for _, want := range c.want {
			if !strings.Contains(overview, want) || !strings.Contains(cell, want) {
				t.Errorf("the overview or the cell lacks %q", want)
			}
		}
	}
}

func TestOnlyReelsOfTheReportedCellsAreTaken(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	reported := record(t, store, agent.FromControl, recordings.Work{}, result(verify.Pass))
	other := record(t, store, agent.FromAgent, recordings.Work{}, result(verify.Pass))
	film := func(name string, of *recordings.Recording, filmed time.Time) {
		export := must(must(of.Export(of.Cell(onlyCell())))(t).JSON())(t)
		name = "reels/record-" + name
		files := tree.New(tree.Text(name+".tape", "Type replay "+filepath.Base(name)+".json"), tree.Text(name+".json", export), tree.Text(name+".webm", name))
		if err := files.Write(store.Dir()); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(filepath.Join(store.Dir(), name+".webm"), filmed, filmed); err != nil {
			t.Fatal(err)
		}
	}
	film("own", reported, time.Now().Add(time.Hour))
	film("other", other, time.Now().Add(time.Hour))
	film("stale", reported, time.Now().Add(-time.Hour))

	dir := t.TempDir()
	warnings := must(OfRun(report.Of(reported)).WriteFolder(t.Context(), dir))(t)
	videos := must(filepath.Glob(filepath.Join(dir, filesDir, "reel-*")))(t)
	if len(videos) != 1 || filepath.Base(videos[0]) != "reel-1-record-own.webm" || len(warnings) != 2 {
		t.Errorf("took %q, with the warnings %q", videos, warnings)
	}
	if !strings.Contains(strings.Join(warnings, "\n"), "from run "+other.ID) {
		t.Errorf("no warning names the other reel's run: %q", warnings)
	}
	index := string(must(os.ReadFile(filepath.Join(dir, Index)))(t))
	if want := "A replay of bot in run " + reported.ID + ": prepared answers"; !strings.Contains(index, want) {
		t.Errorf("the index lacks %q", want)
	}
}

func TestEvidenceIsMarkedInTheWorkOfItsTurn(t *testing.T) {
	start := tree.New(tree.Text("kept.md", "kept\n"))
	first := start.With(tree.Text("plan.md", "first plan\n"), tree.Text("early.md", "early\n"))
	second := first.With(tree.Text("plan.md", "second plan\n"))
	work := recordings.Work{
		Start: start, End: second.With(tree.Text("plan.md", "last plan\n")), Reply: "last reply",
		Earlier: []outcome.TurnEnd{{End: first, Reply: "first reply"}, {End: second, Reply: "second reply"}},
		Events:  []outcome.Event{{Kind: outcome.User, Text: "Go on."}, {Kind: outcome.User, Text: "Finish."}},
	}
	for _, c := range []struct {
		turn       int
		path, line string
	}{
		{1, "plan.md", "first plan"}, {2, "plan.md", "second plan"}, {0, "plan.md", "last plan"},
		{1, verify.InReply, "first reply"}, {2, verify.InReply, "second reply"}, {0, verify.InReply, "last reply"},
		{2, "early.md", "early"}, {0, "early.md", "early"}, {2, "kept.md", "kept"}, {2, verify.InTranscript, "Go on."},
	} {
		check := result(verify.Fail, verify.Evidence{Path: c.path, Line: 1})
		check.Turn = c.turn
		page := pageOf(t, record(t, recordings.NewStore(t.TempDir()), agent.FromAgent, work, check))
		wanted := []string{c.line + `</p><div class="annotation fail" id="1--bot--1.1.1">`, "<h2>Turn 3</h2>", "<p>Finish.</p>"}
		if c.turn > 0 {
			wanted = append(wanted, fmt.Sprintf(`href="#1--bot--1.t%d">after turn %[1]d<`, c.turn))
		}
		for _, want := range wanted {
			if !strings.Contains(page, want) {
				t.Errorf("%s after turn %d: the page lacks %s", c.path, c.turn, want)
			}
		}
	}
}
