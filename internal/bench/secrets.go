package bench

import (
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// findSecrets learns the secrets that a runtime could see in its environment.
func (b *Bench) findSecrets() redact.Redactor {
	var passed []string
	for _, settings := range b.Config.Runtimes {
		passed = append(passed, settings.Env...)
	}
	isPassed := func(name string) bool { return child.Among(name, passed) }
	return redact.FromEnv(append(os.Environ(), b.Suite.Variables()...), isPassed).WithoutPublic(b.suiteMentions)
}

// suiteMentions reports whether the suite's prompts or fixture hold a text, such as a project's name.
func (b *Bench) suiteMentions(text string) bool {
	inPrompt := func(s *scenarios.Scenario) bool {
		return strings.Contains(s.Prompt()+strings.Join(s.Conversation, "\n"), text)
	}
	inFile := func(f tree.File) bool { return strings.Contains(f.Path, text) || strings.Contains(f.Data, text) }
	return slices.ContainsFunc(b.Suite.Scenarios, inPrompt) || slices.ContainsFunc(b.Suite.Terms.Fixture.Files(), inFile)
}

// Redact returns a scenario's outcome as it may be stored or shown.
func (b *Bench) Redact(scenario *scenarios.Scenario, work outcome.Outcome) outcome.Outcome {
	return work.RedactedExcept(b.Secrets, scenario.Start.Tree)
}
