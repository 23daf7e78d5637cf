package qa

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// cast finds the runtime of each role that the run may need, before anything runs.
func (l *lead) cast() error {
	given := l.config.QA
	wanted := map[role.Name]string{role.Writer: given.Writer, role.Implementer: given.Implementer, role.Interpreter: given.Interpreter}
	l.agents = map[role.Name]role.Agent{}
	for _, name := range []role.Name{role.Writer, role.Implementer, role.Interpreter} {
		if name == role.Interpreter && wanted[name] == "" || name != role.Interpreter && !l.request.Fix {
			continue
		}
		if wanted[name] == "" {
			return fmt.Errorf("--fix needs qa.%s in %s: the name of a runtime, such as claude-code", name, config.FileName)
		}
		agent, err := l.agent(name, wanted[name])
		if err != nil {
			return l.config.At(err, "qa", string(name))
		}
		l.agents[name] = agent
	}
	if l.request.Fix {
		return l.needGit()
	}
	return nil
}

func (l *lead) agent(name role.Name, runtime string) (role.Agent, error) {
	agent := role.Agent{Name: name, Root: l.Root, Timeout: l.request.Timeout, Secrets: l.secrets}
	agent.Emit = func(event outcome.Event) { l.tell(Event{Agent: &event}) }
	runtimes, err := registry.New(l.config.Runtimes, l.config.At)
	if err != nil {
		return agent, err
	}
	if agent.Runtime, err = runtimes.Get(runtime, false); err != nil {
		return agent, err
	}
	if agent.Runtime.Runtime == nil {
		return agent, fmt.Errorf("%s is a person following a procedure, and cannot be the %s", runtime, name)
	}
	if name == role.Interpreter {
		return agent, nil // it is not needed while its mappings hold
	}
	return agent, runtimes.Locate(runtime)
}

func (l *lead) needGit() error {
	if _, ok := gitrepo.Top(l.Root); !ok {
		return errors.New("an agent works only in a git repository, where its changes can be judged; run `git init`")
	}
	return gitrepo.Installed()
}

// place exempts what we, bees and the running app write.
func (l *lead) place() rollback.Place {
	place := rollback.Place{Root: l.Root, Undone: filepath.Join(l.dataDir, "qa", "undone", l.report.Started.Format("20060102-150405"))}
	paths := []string{l.config.QA.Log}
	if file := steps.SQLiteFile(l.config.QA.Database); file != "" {
		paths = append(paths, file, file+"-wal", file+"-shm", file+"-journal")
	}
	place.Records = l.allInside(bees.Folder, l.dataDir)
	place.Exempt = slices.Concat(place.Records, l.allInside(paths...))
	return place
}

func (p *Project) allInside(paths ...string) (names []string) {
	for _, path := range paths {
		if name, ok := p.inside(path); ok {
			names = append(names, name)
		}
	}
	return names
}

// inside returns a path as it is named from the root, if it is below it.
func (p *Project) inside(path string) (string, bool) {
	path = config.Resolve(p.Root, path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && path != "" {
		path = filepath.Join(dir, filepath.Base(path))
	}
	name, err := filepath.Rel(p.Root, path)
	return filepath.ToSlash(name), err == nil && name != "." && filepath.IsLocal(name)
}

// ready prepares for an agent's work: the data folder takes what a rollback removes.
func (l *lead) ready(ctx context.Context) error {
	return errors.Join(context.Cause(ctx), l.needGit(), datadir.Make(l.dataDir))
}
