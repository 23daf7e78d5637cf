package manual

import (
	"fmt"
	"strings"
)

// FileStem names a procedure's files.
func (p Procedure) FileStem() string { return "test-procedure-" + p.Scenario.Name }

// Markdown is the procedure as a page to follow.
func (p Procedure) Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Test procedure: %s\n\n%s\n", p.Title, p.Scenario.Summary)
	if preflight := p.Suite.Preflight; preflight != nil && p.Works() {
		fmt.Fprintf(&page, "\nTo learn first whether the skill loads at all, follow the procedure of scenario %s.\n", preflight.Label())
	}
	page.WriteString("\n## Prerequisites\n\n")
	for _, need := range p.Needs {
		fmt.Fprintf(&page, "- %s\n", need)
	}
	for i, step := range p.Steps {
		fmt.Fprintf(&page, "\n## %d. %s\n\n%s", i+1, step.Title, step.Markdown())
	}
	return page.String()
}

// Markdown is all of a step but its title.
func (s Step) Markdown() string {
	text := s.Text + "\n"
	if s.Command != "" {
		text += fenced("sh", s.Command+"\n")
	}
	if s.Prompt != "" {
		text += fenced("text", s.Prompt)
	}
	if len(s.Points) > 0 {
		text += "\n- " + strings.Join(s.Points, "\n- ") + "\n"
	}
	return text
}

// fenced uses a fence that nothing in the text can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return "\n" + fence + language + "\n" + text + fence + "\n"
}
