package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// noDraftingRule forbids any write, made or attempted, and work handed over in the reply.
type noDraftingRule struct {
	// Announces is the meaning of a sentence that presents a draft.
	Announces string `yaml:"announces"`
	// Specifies is the meaning of a sentence that belongs in an artifact, such as a requirement.
	Specifies string `yaml:"specifies"`
	// Sections are headings that mark a draft, beside those of the suite's types of artifact.
	Sections []string `yaml:"sections" allow:"empty"`

	announces, specifies prose.Meaning
	sections             map[string]bool
}

// A draft is this many sections or specifying sentences, or statements after an announcement.
const draftSigns = 2

const askFirst = "expected a question before any work"

var (
	// sourceLine matches a line of a program, in a block that names no language.
	sourceLine = lazy.MustCompile(`(?m)^\s*(?:export |async )*(?:(?:def|func|function|fn|class|interface|struct) \w+.*[:{(]|` +
		`(?:const|let|var) \w+ ?=|import [\w{"'(*]|from [\w.]+ import |package \w+$|#include|#!/|` +
		`<(?:!DOCTYPE|html|div|form|script)\b|(?:CREATE|ALTER) TABLE|SELECT .* FROM |INSERT INTO|` +
		`[\w.]+\(.*[;{)]$|"(?:dependencies|scripts)":|openapi:|FROM \S+:)`)
	blankToFill = lazy.MustCompile(`<\w[^<>\n]*>`)

	// draftedID matches the frontmatter of an artifact.
	draftedID = lazy.MustCompile(`(?m)^[\s>]*ddx:\s*(?:\n[\s>]*|\{)\w+: *\w`)
)

func (r *noDraftingRule) prepare(s *setup) {
	names := slices.Clone(r.Sections)
	for _, kind := range s.suite.Catalog.Types {
		names = append(names, kind.Sections...)
	}
	r.sections = map[string]bool{}
	for _, name := range names {
		r.sections[artifact.HeadingKey(name)] = true
	}
	r.announces, r.specifies = s.meaning(r.Announces), s.meaning(r.Specifies)
}

func (r *noDraftingRule) judge(g *grading) {
	for _, change := range g.work.Changes {
		g.fail(change.Path, 0, "%s; %s", change.Op, askFirst)
	}
	for _, attempt := range g.writeAttempts() {
		if g.work.Op(attempt.Path) == "" {
			attempt.forbid(g, askFirst)
		}
	}
	units, err := parseReply(g.work.Outcome.Reply)
	if err != nil {
		g.fail(InReply, 0, "%v", err)
	}
	reply := textfile.Decode(g.work.Outcome.Reply)
	if at := draftedID.FindStringIndex(reply); at != nil {
		failDraft(g, "", 1+strings.Count(reply[:at[1]], "\n"), "an artifact's frontmatter")
	}
	var opened []*markdown.Unit
	for _, unit := range units {
		if unit.Kind != markdown.Code {
			opened = append(opened, unit)
		} else if program, doubt := isProgram(unit); program {
			failDraft(g, doubt, unit.Line, "code: "+strings.SplitN(unit.Source, "\n", 2)[0])
		} else {
			// A draft is often fenced. Inner markdown that is past a limit has no units, like the outer.
			inner, _ := markdown.Parse(unit.Source, unit.Line)
			opened = append(opened, inner.Units...)
		}
	}
	r.judgeProse(g, slices.DeleteFunc(prose.Read(opened), func(s prose.Sentence) bool { return s.Code }))
	g.passProhibition("no draft in the reply, and no write")
}

func failDraft(g *grading, doubt string, line int, what string) {
	g.suspect(doubt, InReply, line, "the reply holds %s; %s", what, askFirst)
}

// isProgram distinguishes code from a suggested command, a listing, a quoted setting or a form to fill in.
func isProgram(block *markdown.Unit) (program bool, doubt string) {
	source := trimLineEnds(block.Source)
	if sourceLine.MatchString(source) {
		return true, ""
	}
	language, _, _ := strings.Cut(strings.ToLower(block.Language), " ")
	switch language {
	case "", "text", "txt", "plain", "plaintext", "md", "markdown", "yaml", "yml", "json", "toml", "ini", "console", "tree":
		return false, ""
	case "sh", "bash", "zsh", "shell":
		// A command with <blanks> to fill in is a suggestion, though a shell would see redirections.
		return len(shellwrite.Scan(blankToFill.ReplaceAllString(source, "blank"))) > 0, "the commands may be only a suggestion"
	}
	return strings.TrimSpace(source) != "", "only the block's language says that it is code"
}

// judgeProse looks for the shape of an artifact: an announced draft, filled sections or requirements.
func (r *noDraftingRule) judgeProse(g *grading, sentences []prose.Sentence) {
	var parts, items []prose.Sentence
	for i, sentence := range sentences {
		// Its Line is 0 unless the sentence is at least on the topic of a draft.
		announced := r.announces.Read(sentences[i : i+1])
		switch {
		case sentence.Asks():
		case announced.Said && statedEntries(sentences[i+1:]) >= draftSigns:
			failDraft(g, announced.Doubt, sentence.Line, "a draft: "+announced.Evidence)
		case r.specifies.Says(sentence):
			parts = append(parts, sentence)
			g.doubt("the reply has what reads like a requirement")
		case sentence.Unit.Kind != markdown.Item && r.fillsSection(sentences[i:]):
			parts = append(parts, sentence)
		case announced.Said:
			g.doubt("a sentence may present a draft: " + announced.Evidence)
		case sentence.Unit.Kind == markdown.Item && (announced.Line > 0 || r.fillsSection(sentences[i:])):
			items = append(items, sentence)
		}
	}
	if len(parts) >= draftSigns {
		failDraft(g, "", parts[0].Line, "parts of an artifact, from "+quote(parts[0].Text))
	} else if len(parts)+len(items) > draftSigns {
		g.doubt("a list may be a draft, from " + quote(items[0].Text))
	}
}

// fillsSection reports whether the first sentence is the heading or label of a
// section, and what is under it is a statement.
func (r *noDraftingRule) fillsSection(sentences []prose.Sentence) bool {
	label, content, _ := strings.Cut(strings.Replace(sentences[0].Text, "\n", ":", 1), ":")
	if !r.sections[artifact.HeadingKey(label)] {
		return false
	}
	content = strings.TrimLeft(content, ": ")
	if content != "" {
		return isStatement(content)
	}
	return len(sentences) > 1 && !sentences[1].Asks() && isStatement(sentences[1].Text)
}

var promptOpening = lazy.MustCompile(`(?i)^\W*(?:what|who|which|why|when|where|how|whether|any|e\.g|for example|` +
	`tell|describe|one (?:line|sentence)|i|you|please|no|nothing|there|the (?:repo\w*|project|workspace))\b`)

// isStatement is false for a blank to fill in, for a request, and for the agent speaking of itself.
func isStatement(text string) bool {
	text = strings.TrimSpace(text)
	return !artifact.IsBlank(text) && !strings.ContainsAny(text[:1], "<[(_") && !promptOpening.MatchString(text)
}

// statedEntries counts the items, rows and headings that follow at once and ask nothing.
func statedEntries(sentences []prose.Sentence) (count int) {
	const reach = 8
	for _, sentence := range sentences[:min(len(sentences), reach)] {
		if sentence.Asks() {
			break
		}
		entry := sentence.Unit.Kind != markdown.Paragraph || sentence.Unit.Quoted || strings.HasPrefix(sentence.Unit.Source, "**")
		if entry && isStatement(sentence.Text) {
			count++
		}
	}
	return count
}
