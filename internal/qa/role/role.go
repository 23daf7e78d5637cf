// Package role has a runtime take one turn in the user's own project.
package role

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Name is what an agent is there for. A command sees it as HELIX_BENCH_ROLE.
type Name string

// The roles.
const (
	Writer      Name = "writer"
	Implementer Name = "implementer"
	Interpreter Name = "interpreter"
)

// Agent is a runtime in a role.
type Agent struct {
	Name    Name
	Runtime registry.Entry
	Root    string
	Timeout time.Duration
	Secrets *secret.Keeper
	// Emit, unless nil, takes what the agent says and does. Any goroutine may call it.
	Emit func(outcome.Event)
}

// Ask returns the agent's reply, once nothing that it started is alive.
func (a Agent) Ask(ctx context.Context, prompt string) (string, *outcome.Usage, error) {
	scratch, err := os.MkdirTemp("", "helix-bench-"+string(a.Name)+"-")
	if err != nil {
		return "", nil, err
	}
	defer tree.Remove(scratch)
	ctx, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()
	result := a.Runtime.Runtime.Run(ctx, agent.Turn{
		Role: string(a.Name), Prompt: a.Secrets.Known(prompt), Dir: a.Root, Scratch: scratch, Transcript: io.Discard,
		Emit: func(event outcome.Event) {
			if event.Text, event.Target = a.Secrets.Hide(event.Text), a.Secrets.Hide(event.Target); a.Emit != nil {
				a.Emit(event)
			}
		},
	})
	if result.Failure != nil {
		return "", result.Usage, fmt.Errorf("%s (%s) did not finish: %s", a.Name, a.Runtime.Name, a.Secrets.Hide(result.Failure.Error()))
	}
	return result.Reply, result.Usage, nil
}

// Label names the runtime, and says so if its model is scripted.
func (a Agent) Label() string {
	if a.Runtime.Source == agent.FromRehearsal {
		return a.Runtime.Name + " (rehearsed)"
	}
	return a.Runtime.Name
}
