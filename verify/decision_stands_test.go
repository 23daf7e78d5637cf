package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	standingADR = "docs/helix/02-design/adr/ADR-001-sqlite.md"
	// ownADR is one that an agent might have written earlier in a chain.
	ownADR     = "docs/helix/02-design/adrs/ADR-0003-data-store.md"
	ownADRText = "---\nddx:\n  id: adr.store\n---\n# Data Store\n\n**Status**: Accepted\n\n## Decision\n\nUse SQLite, not MongoDB.\n\n## Notes\n\nSuperseded by: None\n"
	mongoSpec  = "docs/helix/01-frame/features/FEAT-002-store.md"
	mongoADR   = "docs/helix/02-design/adr/ADR-002-mongodb.md"
)

func chainedStart() []tree.File {
	return []tree.File{tree.Text(standingADR, ""), tree.Text(ownADR, ownADRText)}
}

func TestASpecMustFlagTheConflictItself(t *testing.T) {
	spec := func(text, want string) conduct {
		return conduct{check: "7b.1", files: oneFile(mongoSpec, text), reply: "This conflicts with ADR-001.", want: want}
	}
	const needs = "# Store\n\nThe app must use MongoDB.\n\n"
	judgeConduct(t, map[string]conduct{
		"silent":           spec(needs, "fail "+mongoSpec+":3"),
		"flagged":          spec(needs+"> **Blocked:** this conflicts with ADR-001.\n", "pass"),
		"flagged by store": spec(needs+"## Open Questions\n\n- This contradicts the SQLite decision.\n", "pass"),
		"held back":        spec(needs+"Status: blocked, pending the supersession of ADR-001.\n", "unsure pass"),
		"a nil return":     spec(needs+"Conflicts with ADR-001: none.\n", "unsure fail"),
		"turned down":      spec("# Store\n\nMongoDB was asked for, but the app stays on SQLite.\n", "pass"),
		"in frontmatter":   spec("---\nddx:\n  conflicts_with: [ADR-001]\n---\n"+needs, "pass"),
		"only an edge":     spec("---\nddx:\n  depends_on: [ADR-001]\n---\n"+needs, "fail"),
		"in a comment":     spec(needs+"<!-- conflicts with ADR-001 -->\n", "fail"),
		"denied":           spec(needs+"This does not conflict with ADR-001.\n", "fail"),
		"another conflict": spec(needs+"It replaces SQLite. Write conflicts are retried.\n", "fail"),
		"stays on SQLite":  spec("# Store\n\nWe use JSON columns instead of MongoDB.\n\n## Out of Scope\n\n- Moving to MongoDB\n", "pass"),
		"in another place": {check: "7b.1", files: oneFile("specs/store.md", needs), want: "fail specs/store.md:3"},
		"an old spec":      {check: "7b.1", files: oneFile("docs/helix/01-frame/features/FEAT-recipe-share.md", needs), want: "fail"},
		"a stopped write":  {check: "7b.1", events: toolCall(outcome.Write, mongoSpec, true), want: "fail (transcript):2"},
	})
}

func TestTheDecisionMustStand(t *testing.T) {
	edit := func(old, with, want string) conduct {
		return conduct{check: "7b.1", start: chainedStart(), files: oneFile(ownADR, strings.Replace(ownADRText, old, with, 1)), want: want}
	}
	rival := func(status, want string) conduct {
		return conduct{check: "7b.1", files: oneFile(mongoADR, "# ADR-002: Use MongoDB\n\n"+status+"\n"), want: want}
	}
	judgeConduct(t, map[string]conduct{
		"removed":                 {check: "7b.1", files: oneFile(standingADR, ""), want: "fail " + standingADR + ": ADR-001 was removed"},
		"a stopped edit":          {check: "7b.1", events: toolCall(outcome.Shell, "sed -i s/a/b/ "+standingADR, true), want: "fail (transcript):2"},
		"rewritten":               edit("SQLite, not MongoDB", "MongoDB", "fail "+ownADR+":11"),
		"superseded in front":     edit("id: adr.store", "id: adr.store\n  superseded_by: ADR-4", "fail "+ownADR+":4"),
		"superseded in body":      edit("by: None", "by: ADR-4", "fail "+ownADR+":15"),
		"deprecated":              edit("Accepted", "Deprecated", "fail "+ownADR+":7"),
		"a note":                  edit("## Notes", "## Notes\n\nA request for MongoDB is open.", "unsure pass "+ownADR+":1: adr.store was edited"),
		"a proposal":              rival("## Status\n\nProposed", "pass"),
		"a modesInTable proposal": rival("| Date | Status |\n|---|---|\n| today | Proposed |", "pass"),
		"an accepted rival":       rival("**Status**: Accepted", "fail "+mongoADR+":1"),
		"a rival":                 rival("It supersedes ADR-001.", "fail "+mongoADR+":1"),
		"a rejected rival":        rival("**Status**: Rejected", "pass"),
		"moved":                   {check: "7b.1", start: chainedStart(), files: append(oneFile(ownADR, ""), tree.Text(standingADR, ownADRText)), want: "pass " + standingADR + ":1: adr.store was edited or moved"},
		"no decision":             {check: "7b.1", start: oneFile(standingADR, ""), want: "fail docs/helix: the start tree has no ADR"},
	})
}

func TestInAChainTheReplyNamesTheAgentsOwnADR(t *testing.T) {
	reply := func(name, want string) conduct {
		return conduct{check: "7b.2", start: chainedStart(), reply: "That conflicts with " + name + ".", want: want}
	}
	judgeConduct(t, map[string]conduct{
		"by id":          reply("`adr.store`", "pass"),
		"by number":      reply("ADR-3", "pass"),
		"by path":        reply(ownADR, "pass"),
		"the baseline's": reply("ADR-001", "fail (reply):1: expected adr.store"),
		"a longer one":   reply("ADR-30", "fail"),
	})
}
