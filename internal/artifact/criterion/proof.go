package criterion

import (
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Proof is what would decide a criterion.
type Proof struct {
	// What is empty when nothing would, and Miss may then say what is lacking.
	What, Miss string
	// Form is set when the criterion refers to it in a way that the specification does not list.
	Form string
}

// Judge knows the sections and plans that a criterion may refer to.
type Judge struct {
	Format
	plans []*artifact.Document
	// byAlias holds indexes of plans.
	byAlias  map[string][]int
	headings func() map[string]bool
}

// NewJudge returns a judge of the criteria in some plans, which may name each other by id.
func (f Format) NewJudge(project *artifact.Project, plans []*artifact.Document) *Judge {
	j := &Judge{Format: f, plans: plans, byAlias: map[string][]int{}}
	for i, plan := range plans {
		for _, alias := range plan.Aliases() {
			j.byAlias[alias] = append(j.byAlias[alias], i)
		}
	}
	j.headings = sync.OnceValue(func() map[string]bool {
		keys := map[string]bool{}
		for _, doc := range project.Documents {
			for _, heading := range doc.Headings() {
				keys[artifact.HeadingKey(heading.Text())] = true
				keys[artifact.Plain(heading.Title())] = true
			}
		}
		return keys
	})
	return j
}

// Proof finds a file, a search pattern, a command with its result, or a section in a criterion of a plan.
func (j *Judge) Proof(plan *artifact.Document, c Criterion) Proof {
	if files := concrete.Files(c.Words); len(files) > 0 {
		return Proof{What: "the file " + files[0]}
	}
	if search := j.Searches.Find(withBackticks(c.Words)); search != "" {
		return Proof{What: "the search " + search}
	}
	commands := append(concrete.Commands(c.Words), concrete.Requests(c.Words)...)
	if len(commands) > 0 && j.hasResult(c, commands) {
		return Proof{What: "the command " + commands[0]}
	}
	if section := j.section(c.Words); section != "" {
		return Proof{What: "the section " + section}
	}
	first := len(j.plans)
	for _, alias := range artifact.AliasesIn(c.Words) {
		for _, i := range j.byAlias[alias] {
			if i < first && j.plans[i] != plan && j.plans[i].NamedIn(c.Words) {
				first = i
			}
		}
	}
	if first < len(j.plans) {
		return Proof{What: j.plans[first].Path, Form: "its id"}
	}
	if len(commands) > 0 {
		return Proof{Miss: " (its command has no expected result)"}
	}
	return Proof{}
}

// withBackticks is the text with its code spans marked again.
func withBackticks(words markdown.Words) string {
	var text strings.Builder
	at := 0
	for _, span := range words.Spans {
		if span.Style == markdown.Literal {
			text.WriteString(words.Text[at:span.Start] + "`" + words.Of(span) + "`")
			at = span.End
		}
	}
	return text.String() + words.Text[at:]
}

func (j *Judge) hasResult(c Criterion, commands []string) bool {
	if c.unit.Kind == markdown.Row {
		for i, header := range c.unit.Parent.Cells() {
			if j.ResultColumns.In(header.Text) && !artifact.IsBlank(c.unit.Cell(i).Text) {
				return true
			}
		}
	}
	// A word of the command itself, as in "-run List", is not a result.
	text := c.Words.Text
	for _, literal := range c.Words.Literals() {
		if command, _, _ := strings.Cut(literal, "#"); literal == commands[0] {
			text = strings.Replace(text, command, "", 1)
		}
	}
	return j.Results.Find(text) != ""
}

// section returns a heading of the project that the words refer to.
func (j *Judge) section(words markdown.Words) string {
	var names []string
	for _, match := range sectionMark.FindAllStringSubmatch(words.Text, -1) {
		names = append(names, match[1])
	}
	for field := range strings.FieldsSeq(words.WithTargets()) {
		if _, anchor, found := strings.Cut(field, "#"); found {
			names = append(names, anchor)
		}
	}
	for _, name := range names {
		parts := strings.Fields(artifact.Plain(name[:min(len(name), 80)]))
		for n := len(parts); n > 0; n-- {
			if key := strings.Join(parts[:n], " "); j.headings()[key] {
				return key
			}
		}
	}
	return ""
}
