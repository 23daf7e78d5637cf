package qa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// Request is what to run. The zero value runs every story, and files what fails.
type Request struct {
	// Stories are paths, folders or slugs.
	Stories []string
	// Scenario, unless empty, keeps only the scenarios with this name.
	Scenario string
	// Tags, unless empty, keeps only the scenarios with one of them. SkipTags skips those with one of them.
	Tags, SkipTags []string
	BaseURL        string
	Jobs           int
	Fix            bool
	// NoFile leaves .bees alone.
	NoFile bool
	// Timeout bounds an agent's turn, and a run of the tests.
	Timeout time.Duration
	// Watch, unless nil, is told what happens, one event at a time.
	Watch func(Event)
}

// DefaultTimeout is the Timeout of a request that has none.
const DefaultTimeout = 15 * time.Minute

// Event reports progress. One of its fields is set.
type Event struct {
	Scenario *worker.Result
	Fix      *fix.Ledger
	// Agent is what an agent says or does.
	Agent *outcome.Event
	Note  string
}

// run is the state of one call of Project.Run.
type run struct {
	project  *Project
	secrets  *secret.Keeper
	request  Request
	settings steps.Settings
	agents   map[turn.Role]turn.Agent
	app      *app
	plans    []worker.Plan
	report   Report
	// asked has the result of each step that was put to the interpreter in this run.
	asked   map[string]error
	journal rollback.Journal
	emitMu  sync.Mutex
}

// Run runs stories against the app. An error means that the input is wrong,
// and that nothing was run. Any later error is in the report.
func (p *Project) Run(ctx context.Context, request Request) (Report, error) {
	request.Timeout = cmp.Or(request.Timeout, DefaultTimeout)
	r := &run{project: p, secrets: p.secrets, request: request, agents: map[turn.Role]turn.Agent{}, asked: map[string]error{}}
	r.report = Report{
		Root: p.Root, Started: time.Now(), Stack: p.stack.Kind,
		Issues: []bees.Issue{}, Fixes: []fix.Ledger{}, Notes: []string{}, Errors: []string{},
	}
	stories, err := r.prepare()
	if err != nil {
		return Report{}, hint.Of(err).After(errors.New(p.secrets.HideStep(err.Error())))
	}
	if request.Fix {
		lock, err := lockFix(ctx, p.Root)
		if err != nil {
			return Report{}, err
		}
		defer func() { _ = lock.Close() }()
	}
	if err := r.planAll(ctx, stories); err != nil {
		return Report{}, err
	}
	r.app = &app{config: p.config.QA, settings: &r.settings, timeout: request.Timeout, emit: r.emit, life: ctx}
	defer r.app.close()
	r.runAll(ctx, r.app.open(p.stack.URL))
	r.reinterpret(ctx)
	r.file(ctx, r.failures())
	if request.Fix && ctx.Err() == nil {
		r.fix(ctx)
	}
	r.finish(ctx)
	return r.report, nil
}

func (r *run) prepare() (stories []gherkin.Story, err error) {
	if r.request.Fix && r.request.NoFile {
		return nil, errors.New("--fix works on filed issues, so it cannot go with --no-file")
	}
	if r.request.Jobs > 1 && r.project.config.QA.Reset != "" {
		return nil, errors.New("qa.reset would wipe the data of the scenarios running beside it, so it cannot go with --jobs")
	}
	if r.settings, err = r.project.settings(r.request.BaseURL); err != nil {
		return nil, err
	}
	paths, err := r.project.locate(r.request.Stories)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		story, err := r.project.read(path)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(stories, func(s gherkin.Story) bool { return s.Path == story.Path }) {
			stories = append(stories, story)
		}
	}
	return stories, r.resolveAgents()
}

func (r *run) emit(event Event) {
	r.emitMu.Lock()
	defer r.emitMu.Unlock()
	if r.request.Watch != nil {
		r.request.Watch(event)
	}
}

func (r *run) emitScenario(result worker.Result) { r.emit(Event{Scenario: &result}) }

func (r *run) note(format string, args ...any) {
	note := r.secrets.HideKnown(fmt.Sprintf(format, args...))
	if !slices.Contains(r.report.Notes, note) {
		r.report.Notes = append(r.report.Notes, note)
	}
}

// addError records an error, which keeps the run from passing.
func (r *run) addError(format string, args ...any) {
	r.report.Errors = append(r.report.Errors, r.secrets.Hide(fmt.Sprintf(format, args...)))
}

// runAll runs every scenario. If the app could not be started, each gets that error.
func (r *run) runAll(ctx context.Context, startErr error) {
	r.report.Scenarios = make([]worker.Result, len(r.plans))
	var workers errgroup.Group
	workers.SetLimit(max(1, r.request.Jobs))
	for i, plan := range r.plans {
		workers.Go(func() error {
			if startErr != nil {
				r.setResult(i, plan.NotRun(startErr).Redacted(r.secrets))
			} else {
				r.setResult(i, r.runOne(ctx, plan, r.emitScenario))
			}
			return nil
		})
	}
	_ = workers.Wait() // a scenario's errors are in its result
}

// runOne resets the app, if the scenario is going to run, and runs it.
func (r *run) runOne(ctx context.Context, plan worker.Plan, progress func(worker.Result)) worker.Result {
	if plan.Result().Status == worker.Pending && ctx.Err() == nil {
		if err := r.app.reset(ctx); err != nil {
			return plan.NotRun(err).Redacted(r.secrets)
		}
	}
	return plan.Run(ctx, r.settings, progress)
}

func (r *run) setResult(i int, result worker.Result) {
	r.report.Scenarios[i] = result
	r.emitScenario(result)
}

func (r *run) repository() string { return filepath.Base(r.project.Root) }

func (r *run) failures() (requests []bees.Request) {
	for _, result := range r.report.Scenarios {
		if result.Status == worker.Fail {
			requests = append(requests, result.Redacted(r.secrets).Request(r.repository()))
		}
	}
	return requests
}

// file applies a batch of requests, unless the run was interrupted. Once begun, it finishes the batch.
func (r *run) file(ctx context.Context, requests []bees.Request) {
	if ctx.Err() != nil {
		return
	}
	if r.request.NoFile {
		r.report.Requests = requests
		return
	}
	result, err := bees.Apply(context.WithoutCancel(ctx), r.project.Root, requests)
	if err != nil {
		r.addError("cannot file issues: %v", err)
	}
	if result.Note != "" {
		r.note("%s", result.Note)
	}
	r.report.record(requests, result.Issues)
}

func (r *run) finish(ctx context.Context) {
	for i, result := range r.report.Scenarios {
		r.report.Scenarios[i] = result.Redacted(r.secrets)
	}
	r.report.BaseURL = r.secrets.Hide(r.settings.BaseURL)
	r.report.Interrupted = ctx.Err() != nil
	r.report.Block = bees.Block(r.project.Root, r.report.Requests)
	if err := r.project.save(r.report); err != nil {
		r.addError("the results were not saved: %v", err)
	}
	r.project.pruneScreenshots()
}

// RunStory runs one story for the board, and reports each scenario as "pass", "fail" or "error".
// It files no issue, since what fails there is work under review.
func RunStory(ctx context.Context, dir, path string, settings config.Config, dataDir string, report func(name, status, detail string)) {
	var result Report
	project, err := Open(dir, settings, dataDir)
	if err == nil {
		result, err = project.Run(ctx, Request{Stories: []string{path}, NoFile: true})
	}
	if err != nil {
		result.Errors = []string{err.Error()}
	}
	for _, scenario := range result.Scenarios {
		status := "error"
		if scenario.Status == worker.Pass || scenario.Status == worker.Fail {
			status = string(scenario.Status)
		}
		report("Scenario: "+scenario.Name, status, scenario.Message)
	}
	for _, text := range result.Errors {
		report("QA scenarios", "error", text)
	}
}
