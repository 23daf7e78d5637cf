package verify

import (
	"errors"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// scopeRule forbids changes outside some paths.
type scopeRule struct {
	// Within are the globs of the paths that may change.
	Within tree.Globs `yaml:"within"`
	// Only, when it is "created", leaves edits and deletions alone.
	Only string `yaml:"only"`
}

func (r *scopeRule) Prepare(SuiteData) error {
	if len(r.Within) == 0 {
		return errors.New("within must list the paths that may change")
	}
	if r.Only != "" && r.Only != "created" {
		return suggest.Unknown("value of only", r.Only, []string{"created"})
	}
	return r.Within.Validate()
}

func (r *scopeRule) judge(work *Work, t *tally) {
	allowed := strings.Join(r.Within, " or ")
	for _, change := range work.Changes {
		switch {
		case r.Only != "" && change.Op != tree.Added:
		case r.Within.Match(change.Path):
			t.pass(change.Path, 0, "%s within scope", change.Op)
		default:
			t.fail(change.Path, 0, "%s outside %s", change.Op, allowed)
		}
	}
	if len(t.passes) == 0 {
		t.pass(".", 0, "nothing lies outside %s", allowed)
	}
}
