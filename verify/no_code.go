package verify

import (
	"errors"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// noCodeRule forbids writing anything but documents. Naming what is allowed
// means that no language or build tool is overlooked.
type noCodeRule struct {
	// Documents are the globs of all that is not code. They are matched against paths in lower case.
	Documents tree.Globs `yaml:"documents"`

	state tree.Globs
}

func (r *noCodeRule) Prepare(suite SuiteData) error {
	r.state = suite.Vocabulary.State
	if len(r.Documents) == 0 {
		return errors.New("documents must list the paths that are not code")
	}
	return r.Documents.Validate()
}

func (r *noCodeRule) judge(work *Work, t *tally) {
	const why = "expected no code or build file"

	for _, change := range work.Changes {
		if change.Op != tree.Deleted && r.isCode(change.Path) {

			t.fail(change.Path, 1, "%s; %s", change.Op, why)
		}
	}
	for _, attempt := range writeAttempts(work.Outcome.Events, r.state) {
		writesCode := attempt.Kind == shellwrite.File && attempt.Path != "" && r.isCode(attempt.Path)
		changed := attempt.changedPath(work)
		reported := changed != "" && work.Op(changed) != tree.Deleted && r.isCode(changed)
		if attempt.Kind == shellwrite.Project || writesCode && !reported {
			attempt.forbid(t, why)
		}
	}
	passProhibition(work, t, "no code or build file")
}

func (r *noCodeRule) isCode(name string) bool { return !r.Documents.Match(strings.ToLower(name)) }
