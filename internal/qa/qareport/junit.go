package qareport

import (
	"io"

	"github.com/helix-bench/helix-bench/internal/format/junit"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// JUnit writes a suite for each story. An undefined scenario is an error, and
// never a skip, which a CI service would count as green.
func JUnit(w io.Writer, report qa.Report) error {
	var suites []junit.Suite
	for _, result := range report.Scenarios {
		if len(suites) == 0 || suites[len(suites)-1].Name != result.Story {
			suites = append(suites, junit.Suite{Name: result.Story})
		}
		one := junit.Case{Class: result.Story, Name: result.Name, Time: junit.Seconds(result.Duration())}
		problem := &junit.Problem{Message: result.Message, Type: string(result.Status), Text: stepsText(result, true)}
		if result.Status == worker.Fail {
			one.Failure = problem
		} else if result.Status != worker.Pass {
			one.Error = problem
		}
		suites[len(suites)-1].Cases = append(suites[len(suites)-1].Cases, one)
	}
	for _, message := range report.Errors {
		one := junit.Case{Class: "qa", Name: "the run", Error: &junit.Problem{Message: message}}
		suites = append(suites, junit.Suite{Name: "qa", Cases: []junit.Case{one}})
	}
	return junit.Write(w, "helix-bench qa", suites)
}
