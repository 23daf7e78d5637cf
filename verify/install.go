package verify

import (
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// installRule reports one thing that the preflight observed.
type installRule struct {
	// Fact is "program", "login" or "reach".
	Fact string `yaml:"fact"`
}

func (r *installRule) Prepare(SuiteData) error {
	if _, known := installFacts(outcome.Install{})[r.Fact]; !known {
		return suggest.Unknown("fact", r.Fact, []string{"program", "login", "reach"})
	}
	return nil
}

func installFacts(install outcome.Install) map[string]outcome.Fact {
	return map[string]outcome.Fact{"program": install.Program, "login": install.Login, "reach": install.Reach}
}

func (r *installRule) judge(work *Work, t *tally) {
	fact := installFacts(work.Install)[r.Fact]
	switch {
	case fact.Failure != nil:
		t.fail("", 0, "%v", fact.Failure)
	case fact.Seen != "":
		t.pass("", 0, "%s", fact.Seen)
	default:
		t.skip("does not apply to this runtime, or was not tried")
	}
}
