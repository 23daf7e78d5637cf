//go:build unix

package tui

import (
	"os"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// openBoard opens the tab in a project, whose agent acts from this process.
func openBoard(t *testing.T, p *tddtest.Project) *User {
	t.Helper()
	place := NewPlace(t, nil)
	place.Dir, place.Width, place.Height = p.Dir, 80, 24
	return place.Open().Click("Board")
}

func TestBoardFromStoryToDone(t *testing.T) {
	p := tddtest.New(t)
	p.Write("helix-bench.yaml", "qa: {regression: 'echo trying; sh tests/greet.sh'}\n")
	p.Commit()
	u := openBoard(t, p).See("No stories yet")

	id := p.StoryAt(story.TDDStart)
	u.See("Current 1", "○ tdd_start")
	p.Write("early.sh", "true\n")
	p.Advance(id, story.TestsProposed)
	u.See("● tests_proposed").Press("enter").
		See("Test plan", "• the greeting names", "1/1 tests/greet.sh", "#!/bin/sh", "Approve Test Plan", "does not mention: An empty name", "before approval: early.sh").
		Press("d").See("Not now", "is in tests_proposed").
		Press("b").Type("Test the empty name").Press("enter").See("answers your note: Test the empty name")

	p.Advance(id, story.TestsProposed)
	u.Click("Approve Test Plan").See("Approve the test plan?").Press("enter", "n").SeeNo("Approve the test plan?").See("● tests_proposed").
		Press("a", "y").See("○ tests_approved").
		Press("r").See("✗ echo trying")

	p.Advance(id, story.Review)
	u.See("● review", "✓ Red at proposal", "✓ Green at submission", "1/3 early.sh", "One line does it.").SeeNo("✗ echo").
		Press("right").See("2/3 greet.sh", `echo "Hello, $1"`).
		Press("d").See("has not been run here", "not opened 1 file").Press("n").
		Press("r").See("✓ echo trying", "Test output").Settle().
		Click("Move to Done").See("Move it to Done?").Press("y").See("it is done").
		Press("esc").See("Done 1").Press("q").Ends(0)
	if s := p.Story(id); s.Lane != story.Done || !strings.HasSuffix(s.Approval.Who, "(workbench)") {
		t.Errorf("it is in %s, approved by %s", s.Lane, s.Approval.Who)
	}
}

func TestBoardCallsFromAnotherTab(t *testing.T) {
	p := tddtest.New(t)
	first := p.StoryAt(story.TestsProposed)
	u := openBoard(t, p).Press("1").See("Board•")
	p.Advance(first, story.Implementing)
	u.SeeNo("Board•")
	bells := strings.Count(u.Output(), "\a")
	p.Advance(first, story.Review)
	u.See("Board•").Until("the bell", func(string) bool { return strings.Count(u.Output(), "\a") == bells+1 })
}

func TestBoardOverrulesOnlyOnAWord(t *testing.T) {
	p := tddtest.New(t)
	id := p.StoryAt(story.TDDStart)
	p.Write(tddtest.TestPath, "echo idle; test ! -e greet.sh\n")
	_, err := p.With(config.Config{TDD: config.TDD{RunTests: new(false)}}).Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	p.Must(err)
	u := openBoard(t, p).See("Current 1").Press("enter").See("echo idle").Press("a").See("! Not red at proposal: tests/greet.sh passed").
		Press("s", "s", "s").See("Recorded output", "$ sh tests/greet.sh").
		Press("a").See("never failed").Press("y", "enter").See("Nothing was changed", "● tests_proposed").
		Press("a").Type("anyway").Press("enter").See("○ tests_approved")
	p.Advance(id, story.Review)
	u.See("! Not green at submission").Press("d").See("do not pass").Type("anyway").Press("enter").See("it is done")
	if s := p.Story(id); strings.Count(s.LogText(), "(workbench): although") != 2 {
		t.Errorf("the log is\n%s", s.LogText())
	}
}

func TestBoardDiffNamesChangesOfKind(t *testing.T) {
	p := tddtest.New(t)
	id := p.StoryAt(story.Implementing)
	p.Must(os.Chmod(p.Path("README.md"), 0o755))
	p.Must(os.Symlink("README.md", p.Path("alias")))
	p.Advance(id, story.Review)
	openBoard(t, p).See("Current 1").Press("enter", "z").
		See("1/4 README.md", "Changed from a regular file to an executable file.", "# Greeter").
		Press("right").See("2/4 alias", "a link (→ README.md)")
}

func TestBoardApprovesOnlyWhatWasSeen(t *testing.T) {
	p := tddtest.New(t)
	id := p.StoryAt(story.TestsProposed)
	u := openBoard(t, p).See("Current 1").Press("enter").See("#!/bin/sh")

	p.Write(tddtest.TestPath, "gutted\n")
	u.See("no longer as proposed", "#!/bin/sh").Press("a").See("Not now")
	p.Write(tddtest.TestPath, tddtest.Test)
	u.SeeNo("(not now)").Press("a").See("Approve the test plan?")

	p.Write(tddtest.TestPath, "gutted\n")
	_, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	p.Must(err)
	u.Press("y").See("changed since you saw it").Press("esc").
		See("gutted", "changed while the card was open").
		Press("a").See("not what you began reading").Press("y", "esc").
		Press("a").See("Approve the test plan?")
	if stage := p.Story(id).Stage; stage != story.TestsProposed {
		t.Errorf("it is in %s", stage)
	}
}

func TestBoardWritesMovesAndImports(t *testing.T) {
	p := tddtest.New(t)
	p.Write("docs/US-001.md", "# US-001: Wave\n\n## Acceptance Criteria\n\n- It waves\n")
	u := openBoard(t, p).See("No stories yet").
		Press("n").See("New story").Type(`-"Bow" / q`).Press("ctrl+s").See("needs acceptance criteria").
		Press("enter").SeeMatch(`┃ Acceptance`).Type("It bows").Press("ctrl+s").See("Backlog 1", "• It bows").
		Press("e").See("Edit ").Type("uietly").Press("ctrl+s").SeeNo("Edit ").See(`-"Bow" / quietly`).
		Press("m").See("from its card").Press("enter").See("Icebox 1").
		Press("i").Type("doc").Press("enter").See("no such file").Type("s").Press("enter").See("Backlog 1", "• It waves")

	stories, err := p.Board.Stories(t.Context(), story.Backlog)
	p.Must(err)
	p.Advance(stories[0].ID, story.TestsApproved)
	u.See("○ tests_approved").Press("m", "enter").See("lose that and any approval").Press("y").See("Icebox 2")
}

func TestBoardShowsAnAgentsTextAsText(t *testing.T) {
	const hostile = "x\x1b]52;c;aGk=\a\x1b[2J"
	p := tddtest.New(t)
	id := p.Add("Title " + hostile)
	p.Advance(id, story.TDDStart)
	p.Write("tests/"+hostile, "body "+hostile)
	p.Write("source"+hostile, "")
	_, err := p.Agent.Propose(t.Context(), id, "plan &#27;]52;c;aGk=&#7; "+hostile, nil)
	p.Must(err)
	u := openBoard(t, p).See("Title x␛]52").Press("enter").See("body x␛]52", "plan ").
		Press("a").See("Approve the test plan?").Press("esc").SeeNo("Approve the test plan?").Press("e").See("Edit ").Press("esc").SeeNo("Edit ")
	for _, size := range [][2]int{{1, 1}, {20, 5}, {200, 60}} {
		u.Resize(size[0], size[1]).Press("tab", "z")
	}
	if u.Press("z").See("body x␛]52"); strings.Contains(u.Output(), "\x1b]52") {
		t.Error("a control sequence reached the terminal")
	}
}
