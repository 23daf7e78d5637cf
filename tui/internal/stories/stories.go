// Package stories is the QA tab: the project's user stories, their steps as
// they run, the evidence, and the rounds of the fix loop.
package stories

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/qareport"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// saved is what the project has on disk.
type saved struct {
	root     string
	readings []qa.Reading
	last     qa.Report
}

// row is a line of the list: a story, one of its scenarios, the work on an issue, or else the run.
type row struct {
	story    *qa.Reading
	scenario *worker.Result
	ledger   *fix.Ledger
}

// Screen is the tab.
type Screen struct {
	host  screen.Project
	saved task.Query[int, saved]
	// report is the last run, updated by the events of the one under way.
	report qa.Report
	run    *run

	rows []row
	// stale is set when the rows and the details have to be made again.
	stale     bool
	list      pane.List
	details   details
	onDetails bool
	// wanted is the path of a story to go to, once it is listed.
	wanted string
}

// New makes the tab.
func New(host screen.Project) *Screen {
	s := &Screen{host: host}
	s.list.OnSelect = func() {
		s.onDetails = false
		if s.run != nil {
			s.run.follows = false
		}
	}
	return s
}

// open reads the project afresh, so that an edit to a story or a step counts at once. It may be called off the loop.
func (s *Screen) open() (*qa.Project, error) { return qa.Open(".", s.host.Config, s.host.DataDir) }

func (s *Screen) load() {
	arrived := s.saved.Want(s.host.Tasks(), s.host.Generation(), func(context.Context) (saved, error) {
		project, err := s.open()
		if err != nil {
			return saved{}, err
		}
		readings, err := project.Lint(nil)
		if err != nil && !errors.Is(err, qa.ErrNoStories) {
			return saved{}, err
		}
		last, err := project.Last()
		return saved{project.Root, readings, last}, err
	})
	if arrived && s.run == nil && !s.saved.Value.last.Started.Before(s.report.Started) {
		s.report = s.saved.Value.last
	}
	if arrived || s.stale {
		s.arrange()
	}
}

// arrange makes the rows. A result is shown only while its scenario has the same steps.
func (s *Screen) arrange() {
	s.rows, s.stale, s.details.lines = nil, false, nil
	for i := range s.saved.Value.readings {
		story := &s.saved.Value.readings[i]
		if story.Path == s.wanted {
			s.list.Index, s.wanted = len(s.rows), ""
		}
		s.rows = append(s.rows, row{story: story})
		for _, scenario := range story.Scenarios {
			at := slices.IndexFunc(s.report.Scenarios, scenario.Is)
			if at >= 0 && s.report.Scenarios[at].Version == scenario.Version {
				scenario = s.report.Scenarios[at]
			}
			if scenario.Status == worker.Running && s.run.following() {
				s.list.Index = len(s.rows)
			}
			s.rows = append(s.rows, row{story: story, scenario: &scenario})
		}
	}
	if len(s.rows) == 0 || s.report.Started.IsZero() {
		return
	}
	s.rows = append(s.rows, row{})
	for _, ledger := range s.report.Fixes {
		if ledger.Status == fix.Working && s.run.following() {
			s.list.Index = len(s.rows)
		}
		s.rows = append(s.rows, row{ledger: &ledger})
	}
}

func (s *Screen) selected() row { return pane.At(s.rows, s.list.Index) }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	idle := keys.Unless(s.run == nil, "a run is under way")
	running := keys.Unless(s.run != nil, "nothing is running")
	none := keys.Unless(len(s.rows) > 0, "there are no stories; n writes one")
	some, one := cmp.Or(none, idle), idle
	if s.selected().story == nil {
		one = cmp.Or(none, "choose a story or a scenario")
	}
	var mover keys.Mover = &s.list
	if s.onDetails {
		mover = &s.details.text
	}
	fixChosen := func() { s.offerFix(s.chosen()) }
	switchPane := func() { s.onDetails = !s.onDetails }
	toggleEvidence := func() { s.details.verbose, s.stale = !s.details.verbose, true }
	return []keys.Group{{Title: "QA", Bindings: append([]keys.Binding{
		{Keys: "r", Help: "Run the story or scenario, and file what fails", Footer: "run", Why: one, Do: func() { s.start(s.chosen()) }},
		{Keys: "a", Help: "Run all the stories", Footer: "all", Why: some, Do: func() { s.start(qa.Request{}) }},
		{Keys: "f", Help: "Run the story or scenario, and have the agents fix what fails", Footer: "fix", Why: one, Do: fixChosen},
		{Keys: "F", Help: "The same for all the stories", Why: some, Do: func() { s.offerFix(qa.Request{}) }},
		{Keys: "x", Help: "Stop the run, and roll back unfinished work", Footer: "stop", Why: running, Do: s.stop},
		{Keys: "enter tab", Help: "Go to the details, or back to the list", Footer: "details", Why: none, Do: switchPane},
		{Keys: "v", Help: "Show the whole evidence of steps that passed, or not", Footer: "evidence", Why: none, Do: toggleEvidence},
		{Keys: "n", Help: "Write a new story", Footer: "new", Why: idle, Do: func() { s.newStory(&answers{}) }},
		{Keys: "e", Help: "Edit the story in $EDITOR", Why: one, Do: s.edit},
	}, keys.Details(&s.details.text)...)}, keys.Move(mover)}
}

// chosen is the request for the selected story or scenario.
func (s *Screen) chosen() qa.Request {
	at := s.selected()
	request := qa.Request{Stories: []string{s.path(at)}}
	if at.scenario != nil {
		request.Scenario = at.scenario.Name
	}
	return request
}

// Draw implements screen.Screen. On a narrow terminal the panes stack.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.load()
	if len(s.rows) == 0 {
		inside := c.Box(area, pane.Box{Title: "Stories", Focused: true})
		if s.saved.Err != nil {
			c.Empty(inside, "Cannot read the stories", pane.Safe(s.saved.Err.Error())+". Fix that, and press ctrl+l.")
		} else if s.saved.Ready {
			c.Empty(inside, "No stories in docs/user-stories",
				"Press n to write one. To try this on a small app first, see docs/qa.md in helix-bench's repository.")
		}
		return
	}
	list, rest := area.Left(pane.Clamp(area.W/3, 36, 56))
	if area.W < 100 && s.onDetails {
		list, rest = pane.Rect{}, area
	} else if area.W < 100 {
		list, rest = area.Top(min(len(s.rows)+2, area.H*9/20))
	}
	if list.H > 0 {
		inside := c.Box(list, pane.Box{Title: "Stories", Note: s.tally(c), Focused: !s.onDetails, Focus: func() { s.onDetails = false }})
		s.list.Draw(c, inside, len(s.rows), !s.onDetails, func(i int) []string { return []string{s.line(c, s.rows[i])} })
	}
	s.drawDetails(c, rest)
}

func mark(c *pane.Canvas, status worker.Status) string {
	if status == worker.Running {
		return c.Spinner()
	}
	styles := map[worker.Status]*lipgloss.Style{worker.Pass: &c.Good, worker.Fail: &c.Bad, worker.Error: &c.Bad, worker.Undefined: &c.Warn}
	return cmp.Or(styles[status], &c.Muted).Render(qareport.Mark(status))
}

func ledgerMark(c *pane.Canvas, ledger fix.Ledger) string {
	return mark(c, cmp.Or(map[fix.Status]worker.Status{fix.Fixed: worker.Pass, fix.Working: worker.Running}[ledger.Status], worker.Fail))
}

func (s *Screen) line(c *pane.Canvas, at row) string {
	switch {
	case at.scenario != nil:
		return " " + mark(c, at.scenario.Status) + " " + pane.Safe(at.scenario.Name)
	case at.story != nil && len(at.story.Scenarios) == 0:
		return c.Strong.Render(name(at.story)) + c.Bad.Render(" refused")
	case at.story != nil:
		return c.Strong.Render(name(at.story))
	case at.ledger != nil:
		return " " + ledgerMark(c, *at.ledger) + " " + pane.Safe(at.ledger.Issue) + " " +
			c.Dots(string(at.ledger.Status), c.Muted.Render(figure.Count(at.ledger.Rounds, "round")))
	case s.run != nil:
		return c.Strong.Render("This run")
	}
	return c.Dots(c.Strong.Render("Last run"), c.Muted.Render(figure.Count(len(s.report.Issues), "issue")))
}

func name(reading *qa.Reading) string {
	return pane.Safe(strings.TrimSuffix(strings.TrimPrefix(reading.Path, gherkin.Folder+"/"), ".md"))
}

func (s *Screen) tally(c *pane.Canvas) string {
	var parts []string
	for _, status := range worker.FinalStatuses() {
		others := func(r row) bool { return r.scenario == nil || r.scenario.Status != status }
		if n := len(slices.DeleteFunc(slices.Clone(s.rows), others)); n > 0 {
			parts = append(parts, fmt.Sprint(mark(c, status), " ", n))
		}
	}
	return strings.Join(parts, "  ")
}
