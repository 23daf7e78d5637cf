package tdd

import (
	"context"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
)

// runScenarios runs the QA story that a card came from, as its branch has it.
// It files no issue, since what fails here is work under review.
func (b *Board) runScenarios(ctx context.Context, card Card) (checks []Check) {
	path := config.Resolve(string(card.Worktree), filepath.FromSlash(card.Source.Path))
	var report qa.Report
	project, err := qa.Open(string(card.Worktree), b.settings, b.dataDir)
	if err == nil {
		report, err = project.Run(ctx, qa.Request{Stories: []string{path}, NoFile: true})
	}
	if err != nil {
		return []Check{{"QA scenarios", Error, err.Error()}}
	}
	for _, scenario := range report.Scenarios {
		check := Check{"Scenario: " + scenario.Name, Error, scenario.Message}
		if scenario.Status == worker.Pass || scenario.Status == worker.Fail {
			check.Status = Status(scenario.Status)
		}
		checks = append(checks, check)
	}
	for _, text := range report.Errors {
		checks = append(checks, Check{"QA scenarios", Error, text})
	}
	// The agent can edit the file, but not the card.
	if now, err := intake.Read([]string{path}); err != nil || !textfile.SameWords(now[0].Criteria, card.Criteria) {
		checks = append(checks, Check{"These scenarios are not the card's criteria", Error, "`story import --update` takes them from " + card.Source.Path})
	}
	return checks
}
