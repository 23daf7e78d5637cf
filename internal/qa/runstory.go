package qa

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// RunStory runs one story for the board, and reports each scenario as "pass", "fail" or "error".
// It files no issue, since what fails there is work under review.
func RunStory(ctx context.Context, dir, path string, settings config.Config, dataDir string, report func(name, status, detail string)) {
	var result Report
	project, err := Open(dir, settings, dataDir)
	if err == nil {
		result, err = project.Run(ctx, Request{Stories: []string{path}, NoFile: true})
	}
	if err != nil {
		report("QA scenarios", "error", err.Error())
		return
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
