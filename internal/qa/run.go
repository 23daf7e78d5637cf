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
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// Request is what to run. The zero value runs every story, and files what fails.
type Request struct {
	// Stories are paths, folders or slugs.
	Stories []string
	// Scenario, unless empty, keeps only the scenarios with this name.
	Scenario string
	BaseURL  string
	Jobs     int
	Fix      bool
	// NoFile leaves .bees alone.
	NoFile bool
	// Timeout bounds an agent's turn, and a run of the tests.
	Timeout time.Duration
	// Watch, unless nil, is told what happens, one event at a time.
	Watch func(Event)
}

// DefaultTimeout is the Timeout of a request that has none.
const DefaultTimeout = 15 * time.Minute

// Event is one piece of news. One of its fields is set.
type Event struct {
	Scenario *worker.Result
	Fix      *fix.Ledger
	// Agent is what an agent says or does.
	Agent *outcome.Event
	Note  string
}

// lead is one run.
type lead struct {
	*Project
	request  Request
	settings steps.Settings
	agents   map[role.Name]role.Agent
	app      *app
	plans    []worker.Plan
	report   Report
	// fresh are the steps of prose that were put to the interpreter in this run, with its refusals.
	fresh   map[string]error
	telling sync.Mutex
}

// Run runs stories against the app. An error means that the input is at
// fault, and that nothing was run; all else is in the report.
func (p *Project) Run(ctx context.Context, request Request) (Report, error) {
	l := &lead{Project: p, request: request, fresh: map[string]error{}}
	stories, err := l.prepare()
	if err != nil {
		return Report{}, err
	}
	if request.Fix {
		unlock, err := l.lock(ctx)
		if err != nil {
			return Report{}, err
		}
		defer unlock()
	}
	if err := l.planAll(ctx, stories); err != nil {
		return Report{}, err
	}
	l.app = &app{lead: l, life: ctx}
	defer l.app.close()
	l.runAll(ctx, l.app.open(ctx))
	l.refresh(ctx)
	if ctx.Err() == nil {
		l.file(ctx, l.failures())
	}
	if request.Fix && ctx.Err() == nil {
		l.fix(ctx)
	}
	l.finish(ctx)
	return l.report, nil
}

func (l *lead) prepare() (stories []gherkin.Story, err error) {
	if l.request.Fix && l.request.NoFile {
		return nil, errors.New("--fix works on filed issues, so it cannot go with --no-file")
	}
	l.request.Timeout = cmp.Or(l.request.Timeout, DefaultTimeout)
	if l.settings, err = l.Project.settings(l.request.BaseURL); err != nil {
		return nil, err
	}
	paths, err := l.locate(l.request.Stories)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		read, err := l.read(path)
		if rejections := gherkin.Rejections(err); len(rejections) > 1 {
			err = fmt.Errorf("%w (and %d more; see `helix-bench qa lint`)", rejections[0], len(rejections)-1)
		}
		if err != nil {
			return nil, errors.New(l.secrets.HideStep(err.Error()))
		}
		if !slices.ContainsFunc(stories, func(s gherkin.Story) bool { return s.Path == read.Path }) {
			stories = append(stories, read)
		}
	}
	l.report = newReport(l.Root, l.Stack.Kind)
	return stories, l.cast()
}

func (l *lead) tell(event Event) {
	l.telling.Lock()
	defer l.telling.Unlock()
	if l.request.Watch != nil {
		l.request.Watch(event)
	}
}

func (l *lead) tellScenario(result worker.Result) { l.tell(Event{Scenario: &result}) }

func (l *lead) note(format string, args ...any) {
	note := l.secrets.Known(fmt.Sprintf(format, args...))
	if !slices.Contains(l.report.Notes, note) {
		l.report.Notes = append(l.report.Notes, note)
	}
}

// trouble is a note that keeps the run from passing.
func (l *lead) trouble(format string, args ...any) {
	l.report.Errors = append(l.report.Errors, l.secrets.Hide(fmt.Sprintf(format, args...)))
}

// runAll gives each scenario a worker of its own, unless the app is down.
func (l *lead) runAll(ctx context.Context, down error) {
	l.report.Scenarios = make([]worker.Result, len(l.plans))
	var workers errgroup.Group
	workers.SetLimit(max(1, l.request.Jobs))
	for i := range l.plans {
		workers.Go(func() error {
			if down != nil {
				l.report.Scenarios[i] = l.plans[i].Unrun(down).Hidden(l.secrets)
				l.tellScenario(l.report.Scenarios[i])
			} else {
				l.runOne(ctx, i)
			}
			return nil
		})
	}
	_ = workers.Wait() // a worker's faults are in its result
}

func (l *lead) runOne(ctx context.Context, i int) {
	l.report.Scenarios[i] = l.plans[i].Run(ctx, l.settings, l.tellScenario)
	l.tellScenario(l.report.Scenarios[i])
}

func (l *lead) repository() string { return filepath.Base(l.Root) }

// failures gathers the workers' requests.
func (l *lead) failures() (requests []bees.Request) {
	for _, result := range l.report.Scenarios {
		if result.Status == worker.Fail {
			requests = append(requests, result.Hidden(l.secrets).Request(l.repository()))
		}
	}
	return requests
}

// file applies a batch to the end, even if we are interrupted in the middle of it.
func (l *lead) file(ctx context.Context, requests []bees.Request) {
	if l.request.NoFile {
		l.report.Requests = requests
		return
	}
	result, err := bees.Apply(context.WithoutCancel(ctx), l.Root, requests)
	if err != nil {
		l.trouble("cannot file issues: %v", err)
	}
	if result.Note != "" {
		l.note("%s", result.Note)
	}
	l.report.record(requests, result.Issues)
}

func (l *lead) finish(ctx context.Context) {
	for i, result := range l.report.Scenarios {
		l.report.Scenarios[i] = result.Hidden(l.secrets)
	}
	l.report.BaseURL, l.report.Interrupted = l.secrets.Hide(l.settings.BaseURL), ctx.Err() != nil
	l.report.Block = bees.Block(l.Root, l.report.Requests)
	if err := l.keep(l.report); err != nil {
		l.note("the results were not kept: %v", err)
	}
}
