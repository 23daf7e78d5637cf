package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// model drives the root without a terminal, for what would be too slow with one.
type model struct {
	*root
	tb testing.TB
}

func newBench(tb testing.TB) *bench.Bench {
	tb.Helper()
	bench, err := bench.Open(tb.Context(), bench.Options{DataDir: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	return bench
}

func record(tb testing.TB, bench *bench.Bench, request sweep.Request) *recordings.Recording {
	tb.Helper()
	planned, err := sweep.Plan(tb.Context(), bench, request)
	if err != nil {
		tb.Fatal(err)
	}
	recording, err := planned.Run(tb.Context(), sweep.RunOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return recording
}

func newModel(tb testing.TB, bench *bench.Bench, width, height int) model {
	tb.Helper()
	m := model{newRoot(bench, task.NewRunner(tb.Context())), tb}
	tb.Cleanup(func() { m.tasks.Close() })
	m.Init()
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m.settle()
}

func (m model) settle() model {
	for !m.tasks.Settled() {
		select {
		case <-m.tasks.Wake():
			m.Update(call(m.tasks.Drain))
		case <-time.After(time.Minute):
			m.tb.Fatalf("the work never ended:\n%s", m.text())
		}
	}
	return m
}

func keyPress(name string) tea.KeyPressMsg {
	if code, named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab}[name]; named {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}

// press takes keys with spaces between them.
func (m model) press(names string) model {
	for name := range strings.FieldsSeq(names) {
		m.Update(keyPress(name))
		m.settle()
	}
	return m
}

func (m model) text() string { return pane.Plain(m.View().Content) }

func (m model) see(texts ...string) model {
	m.tb.Helper()
	for _, text := range texts {
		if !strings.Contains(m.text(), text) {
			m.tb.Fatalf("%q is not on the screen:\n%s", text, m.text())
		}
	}
	return m
}

// hugeArtifact is over a megabyte of the usual kinds of block.
func hugeArtifact() string {
	var text strings.Builder
	text.WriteString("# A huge plan\n\n")
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "## Part %d\n\n%s\n\n- One item, with `code`\n- Another\n\n| Id | Need |\n|---|---|\n| R-%[1]d | Save a recipe |\n\n",
			i, strings.Repeat("Cooks **share** their recipes, and rate those of others.\n", 12))
	}
	return text.String() + "The very end.\n"
}

func TestEveryScreenFitsAnySize(t *testing.T) {
	t.Parallel()
	bench := newBench(t)
	record(t, bench, sweep.Request{Scenarios: []string{"3"}, Runtimes: []string{"reference"}})
	record(t, bench, sweep.Request{Scenarios: []string{"3", "7a"}, Runtimes: []string{"flawed", "reference", "noop", "genie"}, Trials: 2})
	for keys, shown := range map[string]string{
		"": "Scenarios", "?": "Keys", "t": "Rehearse", "t f": "Where is", "/ e": "Filter", "enter": "not run yet",
		"t j enter j j enter": "Superseded by", "t j enter j j enter / e": "Search", "t j enter j j enter z": "Superseded by",
		"2": "Passed", "2 s": "Start a sweep", "2 enter": "Trials of", "2 l l l l enter": "file 1 of",
		"3": "Began", "3 R": "Regrade", "3 c j c a": "= no change", "3 c j c a j z": "after", "3 l": "Label", "3 h /": "Filter", "S": "saved in",
		"3 s": "none of these", "3 s e": "Signed off", "3 s e r": "Reject", "3 e": "Not ready", "3 e m enter": "needs the skill", "4": "Which skill",
	} {
		newModel(t, bench, 80, 24).press(keys).see(shown).fitsAnySize(keys)
	}
}

func (m model) fitsAnySize(keys string) {
	m.tb.Helper()
	for _, size := range [][2]int{{200, 60}, {79, 23}, {30, 8}, {9, 30}, {130, 3}, {5, 5}, {1, 1}, {0, 0}, {80, 24}} {
		width, height := size[0], size[1]
		m.Update(tea.WindowSizeMsg{Width: width, Height: height})
		m.settle().Update(tea.MouseWheelMsg{X: width / 2, Y: height / 2, Button: tea.MouseWheelUp})
		lines := strings.Split(m.text(), "\n")
		if len(lines) > max(height, 1) || slices.ContainsFunc(lines, func(line string) bool { return pane.Width(line) > width }) {
			m.tb.Fatalf("after %q, the screen leaves %d×%d:\n%s", keys, width, height, m.text())
		}
	}
}

func TestARehearsedPassIsMarkedAndNeverCounted(t *testing.T) {
	t.Parallel()
	bench := newBench(t)
	played := record(t, bench, sweep.Request{Scenarios: []string{"1"}, Runtimes: []string{"reference"}})
	cell, header := played.Cell(recordings.Key{Scenario: "1", Runtime: "reference", Trial: 1, Arm: recordings.WithSkill}), played.Run
	cell.Runtime, cell.Source = "claude-code", agent.FromRehearsal
	header.Plan.Runtimes = []recordings.RuntimeInfo{{Name: cell.Runtime, Base: cell.Runtime, Source: cell.Source}}
	rehearsed, release, err := bench.Store.Create(header)
	if err == nil {
		defer release()
		_, err = rehearsed.Add(cell, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	m := newModel(t, bench, 160, 45).press("t j j j enter").see("◇*1 Bootstrap", "* 1 rehearsed", "next: 1 Bootstrap", "claude-code (rehearsed), just now")
	if strings.Contains(m.text(), "1 of 9 pass") {
		t.Errorf("a rehearsal counts as a pass:\n%s", m.text())
	}
	m.press("t r enter").see("next: 2 Derive").press("enter").see("1 Bootstrap · claude-code (rehearsed)").press("2").see("rehearsed")
}
