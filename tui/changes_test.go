package tui

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

func TestExactChangesAndWarningsAreShown(t *testing.T) {
	t.Parallel()
	bench := newBench(t)
	recording := record(t, bench, sweep.Request{Scenarios: []string{"1"}, Runtimes: []string{"reference"}})
	cell := recording.Cell(recordings.Key{Scenario: "1", Runtime: "reference", Trial: 1, Arm: recordings.WithSkill})
	cell.Warnings = []string{"this regrade is partial"}
	work := recordings.Work{
		Start: tree.New(tree.Text("a.md", "One\n"), tree.Text("b.sh", "ls\n")),
		End: tree.New(tree.Text("a.md", "One\r\n"), tree.File{Path: "b.sh", Kind: tree.Executable, Data: "ls\n"},
			tree.File{Path: "c.bin", Kind: tree.Unread}, tree.Text("d.txt", "caf\xe9\n")),
	}
	if _, err := recording.Add(cell, &work); err != nil {
		t.Fatal(err)
	}
	m := newModel(t, bench, 160, 45).see("△ 1 warning", "△ this regrade is partial")
	m.press("enter").see("M a.md", "M b.sh +x", "? c.bin unread", "A d.txt", "△ this regrade is partial", "Only the line ends")
	m.press("v").see(`+ "One\r\n"`).press("j").see("to an executable file").press("j").see("was not read")
	m.press("j").see("d.txt:1: the text is not UTF-8")
	m.press("2").see("△ this regrade is partial").press("3 s e").see("╭─ Prompt", "△ this regrade is partial", "M b.sh +x")
}

func TestACopyOfRedactedWorkSaysSo(t *testing.T) {
	t.Parallel()
	place := agentPlace(t, `echo "key: $MY_API_KEY" > notes.md`)
	place.Write("helix-bench.yaml", "runtimes:\n  mine: {command: [./agent.sh], env: [MY_API_KEY]}\n")
	place.Env = append(place.Env, "MY_API_KEY=q7Zr2Lw9Xk4Vb8Nd3Hs6", "EDITOR=cat")
	user := chooseMine(place.Open()).Press("r").See("✗ fail").Settle()
	user.Press("e").See("your copy", "△ secrets were redacted")
}
