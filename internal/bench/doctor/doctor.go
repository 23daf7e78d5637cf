// Package doctor runs every check that costs no tokens: on the suite, the skill and the machine.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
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

// Item is one thing that was looked at.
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

// Examine looks at a suite, at the skill unless that is nil, and for the programs that the bench uses.
func Examine(ctx context.Context, suite *scenarios.Suite, with *skill.Skill, runtimes registry.Registry) Report {
	report := Report{Status: Pass, Items: slices.Concat(examineSuite(ctx, suite), examineSkill(suite, with), findTools(runtimes))}
	if report.Count(Fail) > 0 {
		report.Status = Fail
	}
	return report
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

func (g Group) item(name string, status Status, format string, args ...any) Item {
	return Item{Group: g, Name: name, Status: status, Text: fmt.Sprintf(format, args...)}
}
