// Package qa runs a project's user stories against its live app, files an issue
// for each failure, and on request has an opposed pair of agents fix it. The
// program parses, tests and reports; agents only write code.
package qa

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/qa/interpret"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// Project is a repository with stories. It supports one run at a time.
type Project struct {
	// Root is the top of the worktree, or the folder itself outside git. It is free of links.
	Root    string
	Catalog *steps.Catalog

	stack stack.Stack

	dir, dataDir string
	config       config.Config
	mappings     *interpret.Mappings
	secrets      *secret.Keeper
}

// Open reads the project that holds dir. It writes nothing.
func Open(dir string, settings config.Config, dataDir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	top, _ := gitrepo.Top(dir)
	p := &Project{Root: cmp.Or(top, dir), dir: dir, dataDir: dataDir, config: settings, secrets: secret.NewKeeper()}
	p.stack = stack.Detect(p.Root)
	if p.Catalog, err = steps.Load(p.Root); err != nil {
		return nil, err
	}
	p.mappings, err = interpret.Load(p.Root, p.Catalog)
	return p, err
}

// settings validates the configuration, and fills in its defaults.
func (p *Project) settings(baseURL string) (steps.Settings, error) {
	given := p.config.QA
	s := steps.Settings{
		Root: p.Root, BaseURL: cmp.Or(baseURL, os.ExpandEnv(given.BaseURL), os.Getenv("QA_APP_URL")), ForceURL: baseURL != "",
		Database: given.Database, Log: given.Log, Tidewave: p.stack.HasTidewave(), Browser: given.Browser, Secrets: p.secrets,
		KeepScreenshot: p.keepScreenshot,
	}
	s.Live = s.BaseURL != "" || given.Start != ""
	err := steps.ValidURL(s.BaseURL)
	if err != nil && baseURL == "" && given.BaseURL != "" {
		return s, p.config.At(err, "qa", "base_url")
	}
	if err != nil && s.BaseURL != "" {
		return s, err
	}
	if err := given.Tests.Validate(); err != nil {
		return s, p.config.At(err, "qa", "tests")
	}
	if err := given.Frozen.Validate(); err != nil {
		return s, p.config.At(err, "qa", "frozen")
	}
	if s.Wait, err = p.duration("wait", given.Wait, 5*time.Second); err != nil {
		return s, err
	}
	s.Timeout, err = p.duration("step_timeout", given.StepTimeout, time.Minute)
	return s, err
}

func (p *Project) duration(key, given string, fallback time.Duration) (time.Duration, error) {
	length, err := time.ParseDuration(cmp.Or(given, fallback.String()))
	if err != nil || length < 0 || length == 0 && key != "wait" {
		return 0, p.config.At(fmt.Errorf("%s is a length of time, such as %v, and not %q", key, fallback, given), "qa", key)
	}
	return length, nil
}

// ErrNoStories means that the project has none yet.
var ErrNoStories = errors.New("there are no stories in " + gherkin.Folder)

// StepsHint is for a story with a step that is not known.
func StepsHint() hint.Hint { return hint.New("To list the known steps", "qa steps") }

// locate turns paths, folders and slugs into the paths of stories. No name means all of them.
func (p *Project) locate(names []string) ([]string, error) {
	all, err := gherkin.Find(p.Root)
	if err == nil && len(names)+len(all) == 0 {
		err = hint.New("to write one", "qa new-story SLUG").After(fmt.Errorf("%s: %w", p.Root, ErrNoStories))
	}
	if err != nil || len(names) == 0 {
		return all, err
	}
	var paths []string
	for _, name := range names {
		for _, path := range p.named(name, all) {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// named returns the stories that a name matches. If there are none it returns the name as a path, which Read rejects.
func (p *Project) named(name string, all []string) []string {
	path := config.Resolve(p.dir, name)
	if _, err := os.Lstat(path); err != nil && strings.HasPrefix(name, gherkin.Folder) {
		path = filepath.Join(p.Root, name)
	}
	found := slices.DeleteFunc(slices.Clone(all), func(candidate string) bool {
		isSlug := strings.HasSuffix(filepath.ToSlash(candidate), "/"+name+".md")
		return !isSlug && !strings.HasPrefix(candidate, filepath.Clean(path)+string(filepath.Separator))
	})
	if len(found) == 0 {
		return []string{path}
	}
	return found
}

// Reading is what is known of a story without running it.
type Reading struct {
	Path    string `json:"path"`
	Feature string `json:"feature"`
	// Scenarios are pending or undefined.
	Scenarios []worker.Result  `json:"scenarios"`
	Findings  gherkin.Findings `json:"findings"`
}

// CanRun reports whether nothing was found that keeps a scenario from running.
func (r Reading) CanRun() bool { return len(r.Findings) == 0 }

// Lint reads stories, and finds broken rules, undefined steps and steps that come too soon. It asks no agent.
func (p *Project) Lint(names []string) ([]Reading, error) {
	if _, err := p.settings(""); err != nil {
		return nil, err
	}
	paths, err := p.locate(names)
	var readings []Reading
	for _, path := range paths {
		readings = append(readings, p.lint(path))
	}
	return readings, err
}

func (p *Project) lint(path string) Reading {
	story, err := p.read(path)
	reading := Reading{Path: story.Path, Feature: story.Feature, Scenarios: []worker.Result{}, Findings: gherkin.Findings{}}
	add := func(line int, rule gherkin.Rule, text string) {
		reading.Findings = append(reading.Findings, gherkin.Finding{Path: story.Path, Line: line, Rule: rule, Text: text})
	}
	findings, ok := errors.AsType[gherkin.Findings](err)
	if err != nil && !ok {
		add(1, 0, err.Error())
	}
	for _, finding := range findings {
		add(finding.Line, finding.Rule, p.secrets.HideStep(finding.Text))
	}
	for _, scenario := range story.Scenarios {
		plan := p.plan(scenario)
		result := plan.Result().Redacted(p.secrets)
		reading.Scenarios = append(reading.Scenarios, result)
		for i, step := range result.Steps {
			switch {
			case slices.ContainsFunc(reading.Findings, func(f gherkin.Finding) bool { return f.Line == step.Line }):
			case step.Status == worker.Undefined:
				add(step.Line, 0, fmt.Sprintf("undefined: %s: %s", step, step.Message))
			case plan.Meanings[i].Premature != nil:
				add(step.Line, 0, fmt.Sprintf("%s: %v", step, plan.Meanings[i].Premature))
			}
		}
	}
	return reading
}

// read is gherkin.Read, with a suggestion for a mistyped name.
func (p *Project) read(path string) (gherkin.Story, error) {
	story, err := gherkin.Read(p.Root, path)
	if findings, ok := errors.AsType[gherkin.Findings](err); ok && findings[0].Rule == gherkin.Unreadable {
		slug := func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".md") }
		all, _ := gherkin.Find(p.Root)
		for i := range all {
			all[i] = slug(all[i])
		}
		if nearest, near := suggest.Nearest(slug(path), all); near && nearest != slug(path) {
			findings[0].Text += "; did you mean " + nearest + "?"
		}
	}
	return story, err
}

func (p *Project) plan(scenario gherkin.Scenario) worker.Plan {
	return worker.NewPlan(scenario, p.secrets, func(scene steps.Scene, step gherkin.Step) worker.Meaning {
		// A mapping that was reviewed outranks a built-in step.
		if mapped, ok := p.mappings.Calls(scenario.Story, step); ok && !p.Catalog.Defines(step) {
			return worker.Meaning{Calls: mapped, Interpreted: true}
		}
		calls, err := p.Catalog.Resolve(scene, step)
		return worker.Meaning{Calls: calls, Err: err}
	})
}

// NewStory writes a story, and reads it back.
func (p *Project) NewStory(draft gherkin.Draft) (Reading, error) {
	written, err := draft.Write(p.Root)
	if err != nil {
		return Reading{}, err
	}
	return p.lint(filepath.Join(p.Root, written.Path)), nil
}
