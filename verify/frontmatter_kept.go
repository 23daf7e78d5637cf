package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// frontmatterKeptRule asks that some keys of a file's frontmatter survive an edit as they were written, and in their order.
type frontmatterKeptRule struct {
	// Path is a path or a pattern; every file of the start tree that matches must meet the rule.
	Path string `yaml:"path"`
	// Keys are dotted names, such as ddx.links. Other keys may come, go and change.
	Keys []string `yaml:"keys"`
}

func (r *frontmatterKeptRule) prepare(s *setup) {
	s.workspacePattern(r.Path)
	s.require(len(r.Keys) > 0, "keys must list the keys to keep")
}

func (r *frontmatterKeptRule) judge(g *grading) {
	staged := matching(g.work.Start, r.Path)
	if len(staged) == 0 {
		g.fail(r.Path, 0, "not in the start tree, so there is no frontmatter to keep")
	}
	for _, file := range staged {
		left, exists := g.work.Outcome.End.Get(file.Path)
		if !exists || !left.Readable() {
			g.fail(file.Path, 0, "the file is gone")
			continue
		}
		before, after := artifact.Parse(file.Path, file.Data), artifact.Parse(file.Path, left.Data)
		if !g.failOn(after.Frontmatter.Fault) {
			r.compare(before, after, g)
		}
	}
}

func (r *frontmatterKeptRule) compare(before, after *artifact.Document, g *grading) {
	keys := slices.Clone(r.Keys)
	slices.SortStableFunc(keys, func(a, b string) int { return before.Frontmatter.Field(a).Line - before.Frontmatter.Field(b).Line })
	previousKey, previousLine := "", 0
	for _, key := range keys {
		was, now := before.Frontmatter.Field(key), after.Frontmatter.Field(key)
		switch {
		case !was.Present:
			g.fail(before.Path, was.Line, "%s has no value in the start tree, so there is nothing to keep", key)
		case !now.Present:
			g.fail(after.Path, now.Line, "%s is gone from the frontmatter", key)
		case entryAt(before, was.Line) != entryAt(after, now.Line):
			g.fail(after.Path, now.Line, "%s was rewritten; it was “%s”", key, entryAt(before, was.Line))
		case now.Line < previousLine:
			g.fail(after.Path, now.Line, "%s was moved above %s", key, previousKey)
		default:
			g.pass(after.Path, now.Line, "%s is as it was", key)
			previousKey, previousLine = key, now.Line
		}
	}
}

// entryAt returns the key on a line of the frontmatter with its value, as written.
func entryAt(doc *artifact.Document, line int) string {
	lines := strings.Split(doc.Frontmatter.Source, "\n")[line-doc.Frontmatter.Line-1:]
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }
	end := 1
	for i := 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if text == "" || strings.HasPrefix(text, "#") {
			continue // it belongs to the value only if more of the value follows
		}
		// The items of a list need not be indented below their key.
		isItem := indent(lines[i]) == indent(lines[0]) && (text == "-" || strings.HasPrefix(text, "- "))
		if indent(lines[i]) <= indent(lines[0]) && !isItem {
			break
		}
		end = i + 1
	}
	return strings.Join(lines[:end], "\n")
}
