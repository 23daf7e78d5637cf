package session

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	// firstRuntime is the control that needs no set-up.
	firstRuntime = "reference"
	// choiceFile, in the data folder, holds the last Choice. It is a convenience, so a failure to read or write it is no error.
	choiceFile = "workbench.json"
)

// Choice is how a scenario is run from the graph.
type Choice struct {
	Runtime  string `json:"runtime"`
	Rehearse bool   `json:"rehearse"`
	Strict   bool   `json:"strict"`
}

// Request asks for some scenarios, or for all.
func (c Choice) Request(scenarios ...string) sweep.Request {
	return sweep.Request{Scenarios: scenarios, Runtimes: []string{c.Runtime}, Rehearse: c.Rehearse, Strict: c.Strict}
}

// Source says whose work a run of the choice would be.
func (s *Session) Source() agent.Source {
	runtime := s.Runtime(s.Choice.Runtime)
	if s.Choice.Rehearse && runtime.NeedsSkill {
		return agent.FromRehearsal
	}
	return runtime.Source
}

// Recall takes the choice of the last start. It reads a file, so call it before the loop begins.
func (s *Session) Recall() {
	var last Choice
	data, _ := disk.Read(filepath.Join(s.Bench.Store.Dir(), choiceFile), disk.MiB)
	_ = json.Unmarshal([]byte(data), &last)
	if entry, err := s.Bench.Runtimes.Get(last.Runtime, false); err == nil {
		// The first frame says whose work it is, before FindRuntimes has ended.
		s.Choice, s.Runtimes = last, []Runtime{{Entry: entry}}
	}
	s.Tasks().AtExit(func() string {
		s.memory.write(s.Bench.Store.Dir())
		return ""
	})
}

// choose changes the choice, and remembers it.
func (s *Session) choose(change func(*Choice)) {
	change(&s.Choice)
	s.memory.unwritten.Store(new(s.Choice))
	s.Tasks().Go(func(context.Context) func() {
		s.memory.write(s.Bench.Store.Dir())
		return nil
	})
}

// memory writes the newest choice, whatever the order in which its writers start.
type memory struct {
	unwritten atomic.Pointer[Choice]
	writing   sync.Mutex
}

func (m *memory) write(dataDir string) {
	m.writing.Lock()
	defer m.writing.Unlock()
	choice := m.unwritten.Swap(nil)
	if choice != nil && datadir.Make(dataDir) == nil {
		data, _ := json.Marshal(choice)
		_ = disk.Write(filepath.Join(dataDir, choiceFile), string(data)+"\n", 0o644)
	}
}
