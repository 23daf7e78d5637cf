package stories

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/qareport"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

const maxAgentLines = 8

// run is the work under way.
type run struct {
	job *task.Job
	// follows is true until the user moves the cursor.
	follows    bool
	agentLines []string
}

func (r *run) following() bool { return r != nil && r.follows }

func (s *Screen) path(at row) string { return config.Resolve(s.saved.Value.root, at.story.Path) }

func (s *Screen) offerFix(request qa.Request) {
	given := s.host.Config.QA
	if given.Writer == "" || given.Implementer == "" {
		s.host.Ask(&dialog.Notice{Title: "No agents to fix with", Text: "Set qa.writer and qa.implementer in " + config.FileName +
			" to runtimes, such as claude-code, and start the workbench again."})
		return
	}
	request.Fix = true
	s.host.Ask(&dialog.Confirm{Title: "Fix what fails?", Verb: "fix", Yes: func() { s.start(request) }, Text: pane.Safe(fmt.Sprintf(
		"For each issue, %s writes a failing test and %s makes it pass, in up to %d turns. A real agent spends tokens. "+
			"They change your work tree, so leave it alone meanwhile; nothing is committed.",
		given.Writer, given.Implementer, 2*fix.MaxRounds))})
}

func (s *Screen) start(request qa.Request) {
	tasks := s.host.Tasks()
	before := s.report
	request.Watch = func(event qa.Event) { tasks.Post(func() { s.apply(event) }) }
	s.report = qa.Report{Started: time.Now(), Scenarios: slices.Clone(before.Scenarios)}
	s.run, s.stale = &run{follows: true}, true
	s.run.job = tasks.Start("running stories", func(ctx context.Context) func() {
		var report qa.Report
		project, err := s.open()
		if err == nil {
			report, err = project.Run(ctx, request)
		}
		return func() {
			follows := s.run.follows
			s.run, s.stale = nil, true
			s.host.Reload()
			if err != nil {
				s.report = before
				s.host.Ask(dialog.Failure("Cannot run", err))
				return
			}
			s.finish(report, follows)
		}
	})
}

// finish selects the first problem, unless the user has moved the cursor.
func (s *Screen) finish(report qa.Report, follows bool) {
	s.host.Say(qareport.Tally(report))
	ran := report.Scenarios
	report.Scenarios = s.report.Scenarios
	for _, result := range ran {
		report.Scenarios = put(report.Scenarios, result, result.Is)
	}
	s.report = report
	s.arrange()
	at := slices.IndexFunc(s.rows, func(r row) bool {
		if len(report.Fixes)+len(report.Errors) > 0 {
			return r == row{}
		}
		return r.scenario != nil && r.scenario.Status != worker.Pass && slices.ContainsFunc(ran, r.scenario.Is)
	})
	if follows && at >= 0 {
		s.list.Index = at
	}
}

func (s *Screen) stop() { s.run.job.Cancel() }

func (s *Screen) apply(event qa.Event) {
	s.stale = true
	switch {
	case event.Scenario != nil:
		s.report.Scenarios = put(s.report.Scenarios, *event.Scenario, event.Scenario.Is)
	case s.run == nil:
	case event.Fix != nil:
		s.report.Fixes = put(s.report.Fixes, *event.Fix, func(l fix.Ledger) bool { return l.ExternalRef == event.Fix.ExternalRef })
		s.run.agentLines = nil
		s.run.job.Title = pane.Safe(fmt.Sprintf("fixing %s, round %d", event.Fix.Issue, event.Fix.Rounds))
	case event.Agent != nil && event.Agent.Kind != outcome.Result:
		line := strings.TrimSpace(event.Agent.Tool + " " + cmp.Or(event.Agent.Target, event.Agent.Text))
		kept := s.run.agentLines[max(0, len(s.run.agentLines)+1-maxAgentLines):]
		s.run.agentLines = slices.Concat(kept, []string{line[:min(len(line), 400)]})
	case event.Note != "":
		s.host.Say(pane.Safe(event.Note))
	}
}

// put replaces the entry that is the same one, or adds it.
func put[T any](list []T, entry T, same func(T) bool) []T {
	if at := slices.IndexFunc(list, same); at >= 0 {
		list[at] = entry
		return list
	}
	return append(list, entry)
}

func (s *Screen) edit() {
	path := s.path(s.selected())
	s.host.Edit(filepath.Dir(path), path, s.host.Reload)
}

// answers outlast the form, so that nothing typed is lost when a story is refused.
type answers struct {
	gherkin.Draft
	given, when, then string
	// refusal is why the last answers were not written.
	refusal string
}

func (s *Screen) newStory(a *answers) {
	s.host.Ask(&dialog.Form{Title: cmp.Or(a.refusal, "New story"), Verb: "write", Groups: []*huh.Group{huh.NewGroup(
		dialog.LineField("Slug ", &a.Slug).Inline(true).Placeholder("the file's name, such as scale-a-recipe"),
		dialog.LineField("URL  ", &a.URL).Inline(true).Placeholder("of the app; optional"),
		dialog.TextField(offer(gherkin.Given)+" (optional; ctrl+j adds a step)", &a.given, 1),
		dialog.TextField(offer(gherkin.When), &a.when, 1),
		dialog.TextField(offer(gherkin.Then), &a.then, 1),
	)}, Submit: func() error {
		if strings.TrimSpace(a.when) == "" || strings.TrimSpace(a.then) == "" {
			return errors.New("a story needs a When and a Then")
		}
		s.save(a)
		return nil
	}})
}

func offer(kind gherkin.Kind) string {
	return fmt.Sprintf("%s, as in: %s", kind, steps.Offers(kind)[0])
}

func (s *Screen) save(a *answers) {
	draft := a.Draft
	draft.Given, draft.When, draft.Then = []string{a.given}, []string{a.when}, []string{a.then}
	s.host.Tasks().Start("writing a story", func(context.Context) func() {
		var written qa.Reading
		project, err := s.open()
		if err == nil {
			written, err = project.NewStory(draft)
		}
		return func() {
			s.host.Reload()
			if err != nil {
				a.refusal = pane.Safe(err.Error())
				s.newStory(a)
			}
			if !written.CanRun() {
				s.host.Say("written, but it cannot run yet; e edits it")
			}
			s.wanted = written.Path
		}
	})
}
