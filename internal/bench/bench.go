// Package bench is the application: a suite, its runtimes and its store, opened once.
// It stages and grades work. The packages below it run sweeps and read their results.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Bench is a suite with the runtimes that can work on it and the place where results are kept.
type Bench struct {
	Suite    *scenarios.Suite
	Config   config.Config
	Runtimes registry.Registry
	Store    *recordings.Store
	// Gaps are the suite's known gaps, as the configuration changes them.
	Gaps []scenarios.Gap
	// Secrets are those that a runtime could see in its environment.
	Secrets redact.Redactor
	// Version is that of helix-bench.
	Version string
	// Options are what it was opened with.
	Options Options
}

// Options say where a bench's parts are. Each path may be empty, for its default.
type Options struct {
	Config, DataDir, Suite string
	Version                string
}

// Open reads the configuration and the suite. It writes nothing.
func Open(ctx context.Context, options Options) (*Bench, error) {
	settings, err := config.Load(options.Config)
	if err != nil {
		return nil, err
	}
	b := &Bench{Config: settings, Version: options.Version, Options: options}
	if b.Runtimes, err = registry.New(settings.Runtimes, settings.At); err != nil {
		return nil, err
	}
	if dir := cmp.Or(options.Suite, settings.Suite); dir != "" {
		b.Suite, err = scenarios.Load(dir)
	} else {
		b.Suite, err = scenarios.Builtin()
	}
	if err != nil {
		return nil, err
	}
	if b.Gaps, err = b.configuredGaps(); err != nil {
		return nil, err
	}
	b.Secrets = b.findSecrets()
	dataDir, err := datadir.Find(ctx, options.DataDir)
	b.Store = recordings.NewStore(dataDir)
	return b, err
}

// Reopen reads the configuration and the suite again, as another bench. It returns b itself if the configuration is the same.
func (b *Bench) Reopen(ctx context.Context) (*Bench, error) {
	settings, err := config.Load(b.Options.Config)
	if err != nil || reflect.DeepEqual(settings, b.Config) {
		return b, err
	}
	return Open(ctx, b.Options)
}

func (b *Bench) configuredGaps() ([]scenarios.Gap, error) {
	changes := b.Config.KnownGaps
	gaps := slices.Clone(b.Suite.Gaps)
	var tags []string
	for _, gap := range gaps {
		tags = append(tags, gap.Tag)
	}
	for i, tag := range changes.Lift {
		if !slices.Contains(tags, tag) {
			return nil, b.Config.At(suggest.Unknown("known gap", tag, tags), "known_gaps", "lift", strconv.Itoa(i))
		}
		gaps = slices.DeleteFunc(gaps, func(gap scenarios.Gap) bool { return gap.Tag == tag })
	}
	for i, gap := range changes.Add {
		gap, err := b.Suite.ResolveGap(gap)
		if err == nil && !slices.Contains(b.Runtimes.Names(), gap.Runtime) {
			err = suggest.Unknown("runtime", gap.Runtime, b.Runtimes.Names())
		}
		if err != nil {
			return nil, b.Config.At(err, "known_gaps", "add", strconv.Itoa(i))
		}
		gaps = append(gaps, gap)
	}
	return gaps, nil
}

// ErrNoSkill means that work needs the skill, and nothing says where it is.
var ErrNoSkill = errors.New("give --skill DIR, or set skill in " + config.FileName)

// LoadSkill reads the skill from dir, or else from where the configuration
// says, as of a git ref unless that is empty. It fails with ErrNoSkill when neither names one.
func (b *Bench) LoadSkill(ctx context.Context, dir, ref string) (*skill.Skill, error) {
	dir = cmp.Or(dir, b.Config.Skill)
	switch {
	case dir == "":
		return nil, ErrNoSkill
	case ref != "":
		return skill.LoadAt(ctx, dir, ref, b.Suite.Skill)
	}
	return skill.Load(ctx, dir, b.Suite.Skill, b.Store.Dir())
}

// LastResults gives each scenario's newest result by id, on one runtime or, for "", on any.
func (b *Bench) LastResults(runtime string) map[string]recordings.Entry {
	var ids []string
	for _, scenario := range b.Suite.All() {
		ids = append(ids, scenario.ID)
	}
	return b.Store.LastResults(b.Suite.Name, ids, runtime)
}

// Workable finds a scenario that has a workspace, which the preflight does not.
func (b *Bench) Workable(name string) (*scenarios.Scenario, error) {
	scenario, err := b.Suite.Find(name)
	if err == nil && scenario == b.Suite.Preflight {
		check := hint.New("to run it", "run %s --runtime NAME", scenario.ID).WithSkill()
		err = check.After(fmt.Errorf("scenario %s looks at an installation and has no workspace", scenario.ID))
	}
	return scenario, err
}

// SameSuite refuses a run of another suite than the bench's.
func (b *Bench) SameSuite(run recordings.Run) error {
	if run.Suite.Name != b.Suite.Name {
		return fmt.Errorf("run %s is of the suite %q, not %q; give its folder with --suite", run.ID, run.Suite.Name, b.Suite.Name)
	}
	return nil
}

// SuiteInfo describes the suite as a run records it.
func (b *Bench) SuiteInfo() recordings.SuiteInfo {
	info := recordings.SuiteInfo{Name: b.Suite.Name, Hash: b.Suite.Hash}
	for _, s := range b.Suite.All() {
		info.Scenarios = append(info.Scenarios, recordings.ScenarioInfo{
			ID: s.ID, Name: s.Name, Title: s.Title, Preflight: s == b.Suite.Preflight, Overlap: s.Parity.Overlap,
			Table: s.Table.ID, TableTitle: s.Table.Title, NeedsSkill: s.NeedsSkill, Trigger: verify.TriggerOf(s.Checks),
		})
	}
	return info
}
