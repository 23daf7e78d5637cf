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
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// resolveAgents finds the runtime of each role that the run may need, before anything runs.
func (r *run) resolveAgents() (err error) {
	given := r.project.config.QA
	if given.Interpreter != "" {
		err = r.addAgent(turn.Interpreter, given.Interpreter)
	}
	if err != nil || !r.request.Fix {
		return err
	}
	if err := r.addAgent(turn.Writer, given.Writer); err != nil {
		return err
	}
	if err := r.addAgent(turn.Implementer, given.Implementer); err != nil {
		return err
	}
	if err := r.project.stack.RegressionErr; err != nil && given.Regression == "" {
		return fmt.Errorf("%w; fix that, or set qa.regression", err)
	}
	return r.project.requireGit()
}

func (r *run) addAgent(role turn.Role, name string) error {
	settings := r.project.config
	if name == "" {
		return fmt.Errorf("--fix needs qa.%s in %s: the name of a runtime, such as claude-code", role, config.FileName)
	}
	runtimes, err := registry.New(settings.Runtimes, settings.At)
	if err != nil {
		return err
	}
	runtime, err := runtimes.Get(name, false)
	if err == nil && runtime.Runtime == nil {
		err = fmt.Errorf("%s is a person following a procedure, and cannot be the %s", name, role)
	}
	// The interpreter need not be installed while its saved mappings still apply.
	if err == nil && role != turn.Interpreter {
		err = runtimes.Locate(name)
	}
	if err != nil {
		return settings.At(err, "qa", string(role))
	}
	r.agents[role] = turn.Agent{
		Role: role, Runtime: runtime, WorkTree: r.workTree(), Timeout: r.request.Timeout, Secrets: r.secrets,
		Emit: func(event outcome.Event) { r.emit(Event{Agent: &event}) },
	}
	return nil
}

func (p *Project) requireGit() error {
	if _, ok := gitrepo.Top(p.Root); !ok {
		return errors.New("an agent works only in a git repository, where its changes can be judged; run `git init`")
	}
	return gitrepo.Installed()
}

// prepareForAgent checks for git, and creates the data folder that keeps what a rollback removes.
func (p *Project) prepareForAgent(ctx context.Context) error {
	return errors.Join(context.Cause(ctx), p.requireGit(), datadir.Make(p.dataDir))
}

// workTree exempts the files that we, bees and the running app write.
func (r *run) workTree() rollback.WorkTree {
	p := r.project
	appFiles := []string{p.config.QA.Log}
	if file := steps.SQLiteFile(p.config.QA.Database); file != "" {
		appFiles = append(appFiles, file, file+"-wal", file+"-shm", file+"-journal")
	}
	records := p.inside(bees.Folder, p.dataDir)
	return rollback.WorkTree{
		Root: p.Root, Journal: &r.journal, Records: records, Exempt: slices.Concat(records, p.inside(appFiles...)),
		BackupDir: filepath.Join(p.dataDir, "qa", "undone", r.report.Started.Format("20060102-150405")),
	}
}

// inside returns those of the paths that are below the root, relative to it.
func (p *Project) inside(paths ...string) (names []string) {
	for _, path := range paths {
		path = config.Resolve(p.Root, path)
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && path != "" {
			path = filepath.Join(dir, filepath.Base(path))
		}
		if name, err := filepath.Rel(p.Root, path); err == nil && name != "." && filepath.IsLocal(name) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}
