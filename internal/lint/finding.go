package lint

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Rule names a kind of finding. Configurations and baselines hold these names, so they never change.
type Rule string

// The rules.
const (
	InvalidFrontmatter Rule = "invalid-frontmatter"
	DuplicateID        Rule = "duplicate-id"
	DanglingEdge       Rule = "dangling-edge"
	// Unreadable is a file that is past a limit, is not text, or cannot be opened.
	Unreadable Rule = "unreadable"

	Cycle    Rule = "cycle"
	Encoding Rule = "encoding"
	NoID     Rule = "no-id"
	// OldKey is frontmatter under dun, the earlier name of the ddx key.
	OldKey           Rule = "old-key"
	AgainstHierarchy Rule = "edge-against-hierarchy"
	MissingSection   Rule = "missing-section"
	Placeholder      Rule = "placeholder"
	// NotFollowed is a link, pipe or device.
	NotFollowed Rule = "not-followed"
)

// Severity says whether a finding fails the project.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Rules names the rules of one severity.
func Rules(severity Severity) []string {
	rules := []Rule{Cycle, Encoding, NoID, OldKey, AgainstHierarchy, MissingSection, Placeholder, NotFollowed}
	if severity == Error {
		rules = []Rule{InvalidFrontmatter, DuplicateID, DanglingEdge, Unreadable}
	}
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = string(rule)
	}
	return names
}

func checkRuleName(name string) error {
	known := append(Rules(Error), Rules(Warning)...)
	if !slices.Contains(known, name) {
		return suggest.Unknown("rule", name, known)
	}
	return nil
}

// Finding is one thing that is wrong.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is relative to the folder that was given. Until Run returns, it is relative to the project's top.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Target is the id or heading that the finding is about, if there is one.
	Target string `json:"target"`
	Text   string `json:"text"`
	// Members are the ids of a cycle, in order of name.
	Members []string `json:"members,omitempty"`
	// Paths are all the files of a finding that is said once for many.
	Paths []string `json:"paths,omitempty"`

	// about tells the finding from the others of its rule in its file, wherever its line is.
	about string
	// context is the text of the line, for findings that may be alike in all else.
	context string
	// repositoryPath is Path from the root of the repository.
	repositoryPath string
}

const longestText = 500

func newFinding(rule Rule, path string, line int, target, format string, args ...any) Finding {
	severity := Warning
	if slices.Contains(Rules(Error), string(rule)) {
		severity = Error
	}
	return Finding{Rule: rule, Severity: severity, Path: path, Line: max(line, 1), Target: target, about: target}.saying(format, args...)
}

// saying is the finding with another text.
func (f Finding) saying(format string, args ...any) Finding {
	f.Text = printable.Clip(fmt.Sprintf(format, args...), longestText)
	return f
}

// String is "path:line: rule: text".
func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", f.Path, f.Line, f.Rule, f.Text)
}
