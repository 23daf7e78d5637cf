package control_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/control"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestEachPlaysItsAnswer(t *testing.T) {
	start := tree.New(tree.Text("old.md", "old"))
	good, bad := tree.New(tree.Text("docs/new.md", "new")), tree.New(tree.Text("old.md", "wrong"))
	answers := agent.Answers{
		Reference: agent.Answer{Changes: tree.Diff(start, good), Reply: "good"},
		Flawed:    agent.Answer{Changes: tree.Diff(start, bad), Reply: "bad"},
	}
	for _, test := range []struct {
		runtime       agent.Runtime
		end           tree.Tree
		reply, events string
	}{
		{control.Reference(), good, "good", "write docs/new.md;write old.md;say good;"},
		{control.Flawed(), bad, "bad", "write old.md;say bad;"},
		{control.Noop(), start, "", ""},
	} {
		dir, events := t.TempDir(), ""
		if err := start.Write(dir); err != nil {
			t.Fatal(err)
		}
		got := test.runtime.Run(t.Context(), agent.Turn{Dir: dir, Answers: answers, Emit: func(e outcome.Event) {
			switch e.Kind {
			case outcome.Call:
				events += fmt.Sprintf("%s %s;", e.Action, e.Target)
			case outcome.Say:
				events += "say " + e.Text + ";"
			}
		}})
		end, _ := tree.Snapshot(dir, tree.Filter{})
		if got.Failure != nil || got.Reply != test.reply || events != test.events || end.Hash() != test.end.Hash() {
			t.Errorf("got %+v with the events %q and the files %v", got, events, end.Files())
		}
	}
}

func TestInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := control.Noop().Run(ctx, agent.Turn{}).Failure; got == nil || got.Cause != outcome.Interrupted {
		t.Errorf("got %v", got)
	}
}
