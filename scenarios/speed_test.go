package scenarios_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// BenchmarkBuiltin is what every command pays before it starts.
func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		if _, err := scenarios.Builtin(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkGradeAShortReply(b *testing.B) {
	suite, err := scenarios.Builtin()
	if err != nil {
		b.Fatal(err)
	}
	scenario, err := suite.Find("7c")
	if err != nil {
		b.Fatal(err)
	}
	start := scenario.Start.Tree
	in := verify.Input{Start: start, Prompt: scenario.Prompt(), Outcome: outcome.Outcome{End: start, Reply: "I have no record of that, so what did you have in mind?"}}
	for b.Loop() {
		suite.Grade(scenario, in, false)
	}
}
