// Package doctor runs every check that costs no tokens: on the suite, the skill and the machine.
package doctor

import (
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/scenarios"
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
