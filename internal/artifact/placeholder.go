package artifact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

var (
	// candidate is a stretch of text that may be a placeholder, or a quotation mark.
	candidate = lazy.MustCompile(`\[[^\[\]]*\]|\{\{[^{}]*\}\}|[Ll]orem ipsum|\b[A-Z]+-(?:XXX|NNN|YYY)\b|["“”]`)
	// unnumbered is an id whose number was never filled in.
	unnumbered = lazy.MustCompile(`\b[A-Z]+-(?:XXX|NNN|YYY)\b`)
	// annotation opens a note in brackets that an author wrote on purpose.
	annotation = lazy.MustCompile(`(?i)^(?:sic|assum(?:ed|ption)s?|inferred|needs clarification|optional|deferred|` +
		`deprecated|superseded|updated?|new|planned|proposed|unverified|draft|see|source|ref|note|image|figure|diagram|screenshot|` +
		`critical|blocking|high|medium|low|warning)(?: \d+)?(?:$|:| [—–-] )|^(?:see|per|from|ref) `)

	// instruction tells the author what to write.
	instruction = lazy.MustCompile(`(?i)^(?:describe|explain|summari[sz]e|specify|specific|brief(?:ly)?|your|e\.g\.|` +
		`(?:one|two|\d)[\w –-]{0,10} (?:sentence|paragraph|line)s?)(?:\W|$)|` +
		`\bfill (?:in|out)\b|\b(?:goes|go) here\b|^(?:insert|add|enter) .* here$`)
	// question asks the author something, at its start or after a name for the answer.
	question = lazy.MustCompile(`(?i)(?:^|[—–:] )(?:what|why|how|who|insert|e\.g\.)(?:[ ,]|$)|^(?:which|when|where) |\?$`)
	// slot names a kind of content, as "target customer" does, where the content itself should be.
	slot = lazy.MustCompile(`(?i)^(?:[\pL/-]+ ){0,3}(?:[\pL-]+[/-])?(?:` +
		`name|title|date|timestamp|timeframe|timeline|description|statement|summary|detail|link|number|amount|version|type|category|` +
		`customer|user|persona|role|owner|audience|segment|team|person|product|project|feature|component|system|service|` +
		`need|problem|goal|benefit|value|solution|alternative|competitor|differentiator|advantage|capability|functionality|` +
		`action|response|outcome|result|state|condition|precondition|behaviou?r|trigger|scenario|step|input|output|` +
		`requirement|criteri(?:on|a)|metric|target|threshold|reason|rationale|decision|strategy|approach|risk|impact|mitigation|` +
		`evidence|command|path)s?(?: \d)?(?:$| [—–-] | \(| or )`)
	// aside opens words that belong to the sentence around them.
	aside = lazy.MustCompile(`(?i)^(?:the|this|that|these|our|their|its|his|her|an?|no|not|in|on|at|as|by|for|to|of|with|without|` +
		`and|or|but|if|after|before|until|since|only|also|now|still)\b`)
	// editorial says what became of a text, gives a date or a source, or is a statement: "Diagram omitted", "This was true in May".
	editorial = lazy.MustCompile(`(?i)^(?:[\pL\d'’.&-]+,? ){0,4}(?:(?:intentionally|(?:19|20)\d\d|et al)\b|` +
		`(?:omitted|removed|redacted|deleted|elided|truncated|moved|preserved|kept|retained|archived|added|edited|revised|updated|` +
		`corrected|resolved|withdrawn|superseded|unchanged|continued|quoted|adapted|translated|shown|attached)` +
		`(?:\.?$|[,;:]| (?:\d|(?:in|on|to|by|for|from|at|as|after|with|below|above)\b)))|` +
		`^(?:this|these|the|it|we) (?:\pL+ ){0,3}(?:is|are|was|were|has|have|had) .*\.$`)
	// choice leaves something for the author to decide, and values is a list of single words.
	choice = lazy.MustCompile(`(?i) or |\pL ?[|/] ?\pL+$|(?:^| )(?:if|should|must|what|why|how|whether) `)
	values = lazy.MustCompile(`^[\w-]+(?:, ?[\w-]+)+$|^none$`)
	// control says that brackets draw a part of a screen, and button is what such a part commonly reads.
	control = lazy.MustCompile(`(?i)\b(?:button|badge|tab|menu|label|tag|key|control|shortcut|chip|cta)s?:?$`)
	button  = lazy.MustCompile(`^(?:Save|Cancel|Submit|Delete|Remove|Close|Back|Retry|Edit|Continue|Done|Apply|Confirm|Undo|Sign|Yes)\b`)
)

// Placeholder is left-over template text.
type Placeholder struct {
	Line int
	Text string
}

// Placeholders finds the template text that a document still holds, outside code, comments and quotations.
func (d *Document) Placeholders() []Placeholder {
	var found []Placeholder
	if unnumbered.MatchString(d.ID) {
		found = append(found, Placeholder{Line: d.Frontmatter.Field("ddx.id").Line, Text: d.ID})
	}
	for _, unit := range d.Units() {
		if unit.Kind != markdown.Code && mayHoldPlaceholder(unit.Source) {
			found = append(found, placeholdersIn(unit)...)
		}
	}
	return found
}

// mayHoldPlaceholder is a quick test that avoids parsing the words of most units.
func mayHoldPlaceholder(source string) bool {
	return strings.Count(source, "[") > strings.Count(source, "](") || strings.Contains(source, "{{") ||
		strings.Contains(source, "-XXX") || strings.Contains(source, "-NNN") || strings.Contains(source, "orem ipsum")
}

func placeholdersIn(unit *markdown.Unit) []Placeholder {
	// These bound the work on a paragraph that is made to hurt.
	const mostCandidates, mostFound = 1000, 20
	var found []Placeholder
	text := unit.Words().Masked('_', markdown.Literal, markdown.Link)
	opened := false
	for _, at := range candidate.FindAllStringIndex(text, mostCandidates) {
		s := stretch{unit: unit, before: text[:at[0]], text: text[at[0]:at[1]], after: text[at[1]:]}
		s.quoted = opened && strings.ContainsAny(s.after, `"”`)
		switch {
		case s.text == `"`:
			// After a digit, a mark that opens nothing means inches.
			opened = !opened && !unicode.IsDigit(s.previous())
		case s.text == "“", s.text == "”":
			opened = s.text == "“"
		case len(found) < mostFound && s.isPlaceholder():
			found = append(found, Placeholder{Line: unit.LineAt(at[0]), Text: printable.Squeeze(unit.Text()[at[0]:at[1]])})
		}
	}
	return found
}

// stretch is a candidate within its unit's text.
type stretch struct {
	unit                *markdown.Unit
	before, text, after string
	quoted              bool
}

func (s stretch) previous() rune {
	last, _ := utf8.DecodeLastRuneInString(s.before)
	return last
}

func (s stretch) isPlaceholder() bool {
	switch {
	case s.text[0] == '[':
		return s.isPrompt()
	case s.text[0] == '{':
		return !s.quoted && s.previous() != '$'
	case unnumbered.MatchString(s.text):
		// In prose an unnumbered id may describe a convention; in a heading it names the document.
		return s.unit.Kind == markdown.Heading
	}
	return true
}

// isPrompt tells a template's "[Describe the user]" from an id, an index, a citation, an aside and the label of a button.
// Brackets within a sentence are text unless they read like a prompt. Those that fill a field are a prompt unless they read like text.
func (s stretch) isPrompt() bool {
	inside := printable.Squeeze(s.text[1 : len(s.text)-1])
	first, _ := utf8.DecodeRuneInString(inside)
	words := len(strings.Fields(inside))
	attached := isWordRune(s.previous()) || strings.ContainsRune(`[]/"“`, s.previous()) || strings.HasPrefix(s.after, "[")
	isName := words == 1 && strings.ContainsAny(inside, "0123456789._-")
	isToken := isName || len(inside) < 3 || !strings.ContainsFunc(inside, unicode.IsLower)
	switch {
	case unnumbered.MatchString(inside), inside == "YYYY-MM-DD":
		return true
	case attached, annotation.MatchString(inside):
		return false
	case instruction.MatchString(inside):
		return true
	case !unicode.IsLetter(first):
		return false
	case IsBlank(inside):
		return true
	case isToken, s.quoted:
		return false
	}
	namesSlot := slot.MatchString(inside) && !aside.MatchString(inside)
	switch {
	case s.fillsField() && (question.MatchString(inside) || choice.MatchString(inside)):
		return true
	case s.fillsField():
		isControl := words <= 3 && (button.MatchString(inside) && !namesSlot || control.MatchString(s.label()))
		isAside := unicode.IsLower(first) && (words <= 3 && aside.MatchString(inside) || values.MatchString(inside))
		return !isControl && !isAside && !editorial.MatchString(inside)
	case s.unit.Kind == markdown.Heading:
		return namesSlot || question.MatchString(inside) || choice.MatchString(inside)
	case unicode.IsUpper(first) && words <= 3:
		return false
	}
	return namesSlot || question.MatchString(inside) && !strings.HasSuffix(inside, "?")
}

// fillsField reports whether the stretch is all of a line, of a cell, or of the value after a label.
func (s stretch) fillsField() bool {
	before, after := strings.TrimRight(s.before, " "), strings.TrimLeft(s.after, " .")
	opens := before == "" || strings.ContainsAny(before[len(before)-1:], ":|\n")
	closes := after == "" || strings.ContainsAny(after[:1], "|\n")
	return opens && closes
}

// label is the header of the stretch's column, or else the last words before it.
func (s stretch) label() string {
	const longest = 40
	if s.unit.Kind == markdown.Row {
		return s.unit.Parent.Cell(strings.Count(s.before, "|")).Text
	}
	return strings.TrimSpace(s.before[max(0, len(s.before)-longest):])
}
