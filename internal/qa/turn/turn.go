// Package turn has an agent take one turn in the user's own project, and reports what it changed and said.
package turn

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Role is an agent's job. A command sees it as HELIX_BENCH_ROLE.
type Role string

// The roles.
const (
	Writer      Role = "writer"
	Implementer Role = "implementer"
	Interpreter Role = "interpreter"
)

// Agent is a runtime in a role.
type Agent struct {
	Role     Role
	Runtime  registry.Entry
	WorkTree rollback.WorkTree
	Timeout  time.Duration
	Secrets  *secret.Keeper
	// Emit takes what the agent says and does, redacted. Any goroutine may call it.
	Emit func(outcome.Event)
}

// Turn is what an agent did. Its reply is not redacted.
type Turn struct {
	Role Role
	// Before is nil if the agent was never started.
	Before  *rollback.Snapshot
	Changes rollback.Changes
	Reply   string
	Usage   *outcome.Usage
	// Failure says why the agent did not finish, if it did not.
	Failure error
}

// Ask runs the agent until every process that it started has ended. An error means that its changes are unknown.
func (a Agent) Ask(ctx context.Context, prompt string) (Turn, error) {
	t := Turn{Role: a.Role}
	scratch, err := os.MkdirTemp("", "helix-bench-"+string(a.Role)+"-")
	if err != nil {
		return t, err
	}
	defer tree.Remove(scratch)
	before, err := rollback.Take(ctx, a.WorkTree)
	if err != nil {
		return t, err
	}
	ctx, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()
	result := a.Runtime.Runtime.Run(ctx, agent.Turn{
		Role: string(a.Role), Prompt: a.Secrets.HideKnown(prompt), Dir: a.WorkTree.Root, Scratch: scratch,
		Env: []string{rollback.TraceVariable(scratch)}, Transcript: io.Discard, Secrets: a.Secrets.Redactor(),
		Emit: func(event outcome.Event) {
			event.Text, event.Target = a.Secrets.Hide(event.Text), a.Secrets.Hide(event.Target)
			a.Emit(event)
		},
	})
	a.WorkTree.Journal.Record(scratch, a.WorkTree.Root)
	t.Before, t.Reply, t.Usage = before, result.Reply, result.Usage
	if result.Failure != nil {
		t.Failure = fmt.Errorf("%s (%s) did not finish: %s", a.Role, a.Runtime.Name, a.Secrets.Hide(result.Failure.Error()))
	}
	t.Changes, err = before.Changes(context.WithoutCancel(ctx))
	return t, err
}

// Label names the runtime, and says so if its model is scripted.
func (a Agent) Label() string {
	if a.Runtime.Source == agent.FromRehearsal {
		return a.Runtime.Name + " (rehearsed)"
	}
	return a.Runtime.Name
}

// LastJSON returns the last complete JSON object in a reply, whatever prose or fences are around it.
func LastJSON[T any](reply string, complete func(T) bool) (found T, ok bool) {
	// Only the end is searched, since each brace starts a new attempt.
	reply = reply[max(0, len(reply)-64<<10):]
	for at := strings.LastIndex(reply, "{"); at >= 0; at = strings.LastIndex(reply[:at], "{") {
		var object T
		if json.NewDecoder(strings.NewReader(reply[at:])).Decode(&object) == nil && complete(object) {
			return object, true
		}
	}
	return found, false
}
