package criterion

import (
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Proof is what would decide a criterion.
type Proof struct {
	// What is empty when nothing would, and Miss may then say what is lacking.
	What, Miss string
	// Form is set when the criterion refers to it in a way that the specification does not list.
	Form string
	// Doubt says why the finding of What, or of nothing, is a guess, if it is one.
	Doubt string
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
	proof := j.find(plan, c)
	subjective := j.Judgements.In(c.Words.Masked(' ', markdown.Literal))
	switch {
	case proof.What != "" && subjective:
		proof.Doubt = "a criterion also asks for a person's judgement"
	case proof.What == "" && proof.Miss == "" && !subjective && unplaced.MatchString(withBackticks(c.Words)):
		proof.Doubt = "a criterion may name a pattern or a section in an unknown way"
	}
	return proof
}

// unplaced matches code that is more than a name, a quoted text that is looked for, and the word "section".
var unplaced = lazy.MustCompile("(?:^|\\s)`[^`@]*[^`\\w-][^`]*`(?:\\W|$)|contains? [^|]*[\"“]|\\b[Ss]ection\\b")

func (j *Judge) find(plan *artifact.Document, c Criterion) Proof {
	if files := concrete.Files(c.Words); len(files) > 0 {
		return Proof{What: "the file " + files[0]}
	}
	if search := j.Searches.Find(withBackticks(c.Words)); search != "" {
		return Proof{What: "the search " + search}
	}
	commands := append(concrete.Commands(c.Words), concrete.Requests(c.Words)...)
	after := ""
	if len(commands) > 0 {
		_, after, _ = strings.Cut(c.Words.Text, commands[0])
	}
	switch {
	case len(commands) == 0:
	case j.hasResultColumn(c), j.Results.Find(resultText(c.Words, commands[0], after)) != "":
		return Proof{What: "the command " + commands[0]}
	case j.Results.Find(c.Words.Masked(' ', markdown.Literal)) != "":
		return Proof{What: "the command " + commands[0], Doubt: "what stands before a command may not be its result"}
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
		proof := Proof{Miss: " (its command has no expected result)"}
		if len(strings.Fields(artifact.Plain(after))) > 1 {
			proof.Doubt = "the words after a command may be its result"
		}
		return proof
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

func (j *Judge) hasResultColumn(c Criterion) bool {
	if c.unit.Kind == markdown.Row {
		for i, header := range c.unit.Parent.Cells() {
			if j.ResultColumns.In(header.Text) && !artifact.IsBlank(c.unit.Cell(i).Text) {
				return true
			}
		}
	}
	return false
}

// resultText is what may give a command's result: what follows it, and its comment. A word of its own, as in "-run List", is none.
func resultText(words markdown.Words, command, after string) string {
	if !strings.Contains(words.Masked(' ', markdown.Literal), command) {
		_, command, _ = strings.Cut(command, "#")
	}
	return command + " " + after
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
