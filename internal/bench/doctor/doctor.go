// Package doctor runs every check that costs no tokens: on the suite, the skill and the machine.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/system/program"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Status is the verdict on one item. Only Fail fails the examination.
type Status string

// The verdicts.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Warn Status = "warn"
	Skip Status = "skip"
	// Missing is for an optional tool.
	Missing Status = "missing"
)

// Group is a part of the examination.
type Group string

// The groups, in the order of a report.
const (
	Suite    Group = "suite"
	Controls Group = "controls"
	Skill    Group = "skill"
	Catalog  Group = "catalog"
	Tools    Group = "tools"
)

// Item is one thing that was checked.
type Item struct {
	Group  Group  `json:"group"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	Text   string `json:"text"`
	// Install says how to get a tool that is missing.
	Install string `json:"install,omitempty"`
}

// Report is the whole examination.
type Report struct {
	Status Status `json:"status"`
	Items  []Item `json:"checks"`
}

// Examine checks a suite, the skill unless that is nil, and the programs that the bench uses.
func Examine(ctx context.Context, suite *scenarios.Suite, checkout *skill.Skill, runtimes registry.Registry) Report {
	r := Report{Status: Pass}
	r.checkSuite(ctx, suite)
	r.checkSkill(suite, checkout)
	r.findTools(runtimes)
	return r
}

// Count gives the number of items with a status.
func (r Report) Count(status Status) (count int) {
	for _, item := range r.Items {
		if item.Status == status {
			count++
		}
	}
	return count
}

func (r *Report) add(group Group, name string, status Status, format string, args ...any) {
	r.Items = append(r.Items, Item{Group: group, Name: name, Status: status, Text: fmt.Sprintf(format, args...)})
	if status == Fail {
		r.Status = Fail
	}
}

// Text is the report as a table for each group, and a total.
func (r Report) Text() (text string) {
	var rows [][]string
	for i, item := range r.Items {
		rows = append(rows, []string{"  " + string(item.Status), printable.Line(item.Name), printable.Line(item.Text)})
		if item.Install != "" {
			rows = append(rows, []string{"", "", item.Install})
		}
		if i+1 == len(r.Items) || r.Items[i+1].Group != item.Group {
			text += string(item.Group) + "\n" + table.Format(rows)
			rows = nil
		}
	}
	return fmt.Sprintf("%s\n%s: %s, %s, %s missing\n", text, r.Status, figure.Count(r.Count(Fail), "failure"),
		figure.Count(r.Count(Warn), "warning"), figure.Count(r.Count(Missing), "optional tool"))
}

// checkSuite runs a suite's controls, to show that its checks tell right from wrong.
func (r *Report) checkSuite(ctx context.Context, suite *scenarios.Suite) {
	checks := 0
	for _, scenario := range suite.Scenarios {
		checks += len(scenario.Checks)
	}
	controls := suite.RunControls(ctx, capture.Missing)
	r.add(Suite, suite.Name, Pass, "is valid; scenarios: %d, checks: %d, controls: %d", len(suite.Scenarios), checks, len(controls))
	byScenario := map[string][]scenarios.Control{}
	for _, control := range controls {
		byScenario[control.Scenario] = append(byScenario[control.Scenario], control)
	}
	folded, tables := suite.Folded()
	for _, scenario := range folded.Scenarios {
		if cases := tables[scenario.ID]; cases != nil {
			r.checkTable(scenario, cases, byScenario)
		} else {
			r.checkControls(scenario, byScenario[scenario.ID])
		}
	}
}

func (r *Report) checkControls(scenario *scenarios.Scenario, controls []scenarios.Control) {
	name, before := scenario.Label(), len(r.Items)
	for _, control := range controls {
		if control.Fault != "" {
			r.add(Controls, name, Fail, "%s", control.Fault)
		}
	}
	has := func(kind scenarios.ControlKind, check string) bool {
		return slices.ContainsFunc(controls, func(c scenarios.Control) bool { return c.Kind == kind && c.Check == check })
	}
	var proven, lacking, unbroken, untried []string
	for _, kind := range []scenarios.ControlKind{scenarios.ReferencePasses, scenarios.FlawedFails} {
		if !has(kind, "") {
			lacking = append(lacking, "a "+string(kind)+" answer")
		}
	}
	for _, check := range scenario.Checks {
		looksAtCalls := check.Kind == "tool" || check.Kind == "order"
		switch {
		case check.Advisory:
		case has(scenarios.CheckCanFail, check.ID):
			proven = append(proven, check.ID)
		case check.Kind == verify.RubricKind, looksAtCalls && !scenario.Answers.Reference.ReportsTools:
			untried = append(untried, check.ID)
		default:
			unbroken = append(unbroken, check.ID)
		}
	}
	if len(unbroken) > 0 {
		lacking = append(lacking, "a broken_by for "+strings.Join(unbroken, " "))
	}
	if len(lacking) > 0 {
		r.add(Controls, name, Warn, "unproven without %s", strings.Join(lacking, ", "))
	}
	if len(r.Items) == before {
		r.add(Controls, name, Pass, "reference passes %s; each can fail; noop and flawed fail", strings.Join(proven, " "))
	}
	if len(untried) > 0 {
		const why = "a rubric needs a judge, and a check on tool calls needs `calls` in the reference answer"
		r.add(Controls, name, Skip, "no control tries %s: %s", strings.Join(untried, " "), why)
	}
}

// findTools starts no runtime; the preflight checks whether one is logged in.
func (r *Report) findTools(runtimes registry.Registry) {
	r.findProgram(program.Git(), "every workspace", Fail)
	if sandbox := program.Bubblewrap(); sandbox.Path() == "" {
		r.findProgram(sandbox, "keeping an agent's writes in its workspace", Missing)
	} else if err := new(child.Jail).Check(); err != nil {
		r.add(Tools, sandbox.Name, Warn, "%v", err)
	} else {
		r.add(Tools, sandbox.Name, Pass, "%s", sandbox.Path())
	}
	for _, p := range program.ForReels() {
		r.findProgram(p, "reels", Missing)
	}
	for _, name := range runtimes.Names() {
		entry, err := runtimes.Get(name, false)
		missing := runtimes.Locate(name)
		switch {
		case err != nil:
			r.add(Tools, name, Fail, "%v", err)
		case !entry.NeedsSkill && entry.Base != registry.Command: // it starts no program
		case missing != nil:
			r.add(Tools, name, Missing, "%v", missing)
		default:
			r.add(Tools, name, Pass, "installed")
		}
	}
}

func (r *Report) findProgram(p program.Program, use string, ifMissing Status) {
	if path := p.Path(); path != "" {
		r.add(Tools, p.Name, Pass, "%s", path)
		return
	}
	r.add(Tools, p.Name, ifMissing, "not found; it is needed for %s", use)
	r.Items[len(r.Items)-1].Install = p.Install()
}
