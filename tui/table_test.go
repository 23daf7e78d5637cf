package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv/standin"
)

const tableScenario = `
id: t
title: Triggers
cases: cases.jsonl
prompt: "{{prompt}}"
reference: [{reply: Done., calls: [{skill: helix}]}]
checks: [{id: loads, title: It loads the skill when it should, kind: skill-used, with: {expected: "{{loads}}"}}]
`

const conversationScenario = `
id: u
title: Ask
prompt: Write a plan.
conversation: ["Yes, go on."]
reference:
  - {turn: 1, from: draft, reply: I have begun.}
  - {from: plan, reply: It is written.}
checks:
  - {id: early, title: The draft is final, turn: 1, kind: text, with: {path: plan.md, lacks: rough}}
  - {id: asks, title: It asks, turn: 1, kind: text, with: {reply: true, lacks: begun}}
  - {id: reads, title: It reads first, kind: order, with: {first: {action: read}, then: {action: write}}}
`

// tableBench has a conversation, and a table of trigger cases. The reference answer always loads the skill, and so fails every fifth case.
func tableBench(tb testing.TB, cases int) *bench.Bench {
	tb.Helper()
	var rows strings.Builder
	for i := 1; i <= cases; i++ {
		fmt.Fprintf(&rows, `{"prompt": "Request number %d", "loads": %t}`+"\n", i, i%5 != 0)
	}
	dir := tb.TempDir()
	err := tree.New(
		tree.Text("helix-bench.yaml", "skill: helix\nsuite: suite\n"),
		tree.Text("suite/suite.yaml", "name: cases\nfixture: fixture\nskill: {name: helix}\n"),
		tree.Text("suite/1-t.yaml", tableScenario), tree.Text("suite/fixture/cases.jsonl", rows.String()),
		tree.Text("suite/2-ask.yaml", conversationScenario),
		tree.Text("suite/fixture/draft/plan.md", "A rough draft.\n"), tree.Text("suite/fixture/plan/plan.md", "The whole plan.\n"),
	).Write(dir)
	if err == nil {
		err = standin.WriteSkill(dir + "/helix")
	}
	if err != nil {
		tb.Fatal(err)
	}
	opened, err := bench.Open(tb.Context(), bench.Options{Config: dir + "/helix-bench.yaml", DataDir: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	return opened
}

func (m model) seeNo(text string) model {
	m.tb.Helper()
	if strings.Contains(m.text(), text) {
		m.tb.Fatalf("%q is on the screen:\n%s", text, m.text())
	}
	return m
}

func TestATableIsOneRowThatOpens(t *testing.T) {
	t.Parallel()
	bench := tableBench(t, 10)
	record(t, bench, sweep.Request{Runtimes: []string{"reference", "noop"}})
	m := newModel(t, bench, 120, 40).see("✗ t Triggers [+10]", "0 of 2 pass", "8/10 pass", "precision 80% (8/10)", "✗ t.5 ").seeNo("t.1 ")
	m.press("enter").see("[-10]", "✓ t.1 Request").press("l o").see("[+10]").seeNo("t.1 ")
	m.press("2").see("t Triggers [+10]", "✗ 8/10 pass", "recall 100% (8/8)").seeNo("t.1 ")
	m.press("f").see("[-10]", "t.5 Request number 5 · reference").press("f").see("t.10 Request number 10 · reference")
	m.press("o").see("[+10]", "t Triggers · reference").press("C").see("Cells that opened", "skills/helix/SKILL.md").press("esc")
	m.press("4").see("[+10]", "10 cases: not run", "n/a").press("enter").see("t.7 Req").fitsAnySize("4 enter")
}

func TestACheckOnAnEarlierTurnShowsThatTurn(t *testing.T) {
	t.Parallel()
	bench := tableBench(t, 1)
	record(t, bench, sweep.Request{Scenarios: []string{"u"}, Runtimes: []string{"reference"}})
	m := newModel(t, bench, 160, 45).press("j").see("Message 2", "Yes, go on.").press("enter")
	m.see("Turn 1: plan.md", "A rough draft.", "It reads first (not seen)").seeNo("The whole plan.")
	m.press("j").see("Turn 1: Reply", "I have begun.").seeNo("It is written.")
	m.press("p").see("Write a plan.", "I have begun.", "Turn 2", "Yes, go on.", "It is written.").fitsAnySize("p")
}

func TestASittingKeepsEachTurn(t *testing.T) {
	t.Parallel()
	bench := tableBench(t, 2)
	m := newModel(t, bench, 160, 45).press("j t G enter enter").see("0 of 1 done").press("s").see("turn 1 of 2")
	sitting, _ := tree.Snapshot(bench.Store.Dir(), tree.Filter{Only: tree.Globs{"sittings/*/*/.helix-bench-stage.json"}})
	workspace := bench.Store.Dir() + "/" + strings.TrimSuffix(sitting.Files()[0].Path, ".helix-bench-stage.json")
	for _, turn := range []struct{ plan, reply string }{{"A rough draft.", "May I?"}, {"The whole plan.", "I have begun."}} {
		if err := tree.New(tree.Text("plan.md", turn.plan)).Write(workspace); err != nil {
			t.Fatal(err)
		}
		m.press("p").Update(tea.PasteMsg{Content: turn.reply})
		m.settle().see("turn 2 of 2", "copy message 2")
		tree.Remove(workspace + "plan.md")
	}
	for began := time.Now(); !strings.Contains(m.text(), "✓ asks"); m.settle() {
		// The checks follow the files by polling, which is no task.
		select {
		case <-m.tasks.Wake():
			m.Update(call(m.tasks.Drain))
		case <-time.After(time.Until(began.Add(time.Minute))):
			t.Fatalf("the first reply was never graded:\n%s", m.text())
		}
	}
	m.see("✗ early")
}

// BenchmarkTable times a key from its message to the finished frame, at 200×60 with a table of 500 cases on three runtimes.
func BenchmarkTable(b *testing.B) {
	bench := tableBench(b, 500)
	record(b, bench, sweep.Request{Runtimes: []string{"reference", "flawed", "noop"}})
	for _, screen := range []struct{ name, keys string }{
		{"graph-folded", ""}, {"graph-open", "o"}, {"matrix-folded", "2"}, {"matrix-open", "2 o"}, {"release-folded", "4"}, {"release-open", "4 o"},
	} {
		b.Run(screen.name, func(b *testing.B) {
			m := newModel(b, bench, 200, 60).press(screen.keys).see("500]")
			var times []time.Duration
			for b.Loop() {
				for key := range strings.FieldsSeq("j k G k g") {
					began := time.Now()
					m.Update(keyPress(key))
					m.View()
					times = append(times, time.Since(began))
				}
			}
			reportTimes(b, times)
		})
	}
}
