package verify

import (
	"crypto/sha256"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// RubricKind is the kind of check that no rule decides.
const RubricKind = "rubric"

// rubricRule is a statement in prose. Nothing is taken on faith, so it is an unsure failure until
// [a person or a judge](doubt.md) answers. It surely fails when there is no reply and no change.
type rubricRule struct {
	// Statement says what must be true of the work; by default the check's title.
	Statement string `yaml:"statement"`
	// Path is a path or a pattern for files that must exist, and that a judge is shown even if they did not change.
	Path string `yaml:"path"`
}

func (r *rubricRule) prepare(s *setup) {
	if r.Path != "" {
		s.workspacePattern(r.Path)
	}
}

func (r *rubricRule) judge(g *grading) {
	const why = "only a person or a judge can answer this"
	files := matching(g.work.Outcome.End, r.Path)
	switch {
	case g.didNothing():
		g.fail(InReply, 0, "there is no reply and no change to judge")
		return
	case r.Path != "" && len(files) == 0:
		g.failNoFile(r.Path)
		return
	}
	g.suspect(why, InReply, 0, "not yet shown: %s", r.Statement)
	// A ruling holds wherever the same is cited, so the digest binds it to these calls.
	if calls := g.calls(); len(calls) > 0 || len(g.work.Outcome.Earlier) > 0 {
		digest := sha256.New()
		for _, call := range calls {
			fmt.Fprintf(digest, "%q %q %v", call.Tool, call.Target, call.failed)
		}
		g.suspect(why, InTranscript, 0, "it may rest on the transcript, with %s (%.4x)", figure.Count(len(calls), "tool call"), digest.Sum(nil))
	}
	for _, file := range files {
		g.suspect(why, file.Path, 0, "it may rest on this file")
	}
}
