package artifact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// The parts of a promise: what is to be done to the text, and when.
const (
	supplied = `(?:determined|decided|defined|specified|agreed|assessed|identified|written|drafted|` +
		`documented|completed|filled(?: in| out)?)`
	sometime = ` (?:later|once|after|when|during|in (?:a|the) (?:later|future|next))\b`
	// restOfClause stops at a mark after which something may be said after all.
	restOfClause = `[^.:;,—]*`
)

var (
	// promise is text that only says that the real text will follow.
	promise = regexp.MustCompile(`(?i)^(?:tb[dca]|to ?do|fixme|wip|xxx+|placeholder|pending|deferred|coming soon|lorem ipsum.*|` +
		`(?:(?:this section|content|details?) (?:is |are )?)?` +
		`(?:to|will) (?:be (?:determined|decided|defined|done|written|added|confirmed|completed|filled(?: in)?)|come|follow)(?: later)?|` +
		`(?:not yet|not|yet to be) (?:` + supplied + `|known)(?: yet)?|` +
		`(?:this section (?:is |will be |is to be )|(?:to|will) be )` + supplied + `(?:` + sometime + restOfClause + `)?|` +
		`to be (?:determined|decided|agreed) (?:with|by the) ` + restOfClause + `|` +
		`(?:this section (?:is to|will)|to|will) be added` + sometime + restOfClause + `|` +
		`(?:deferred|postponed|left) (?:to|until|for) ` +
		`(?:later|the implementer|(?:a|the) (?:later|future|next) \pL+|(?:the )?\pL+ (?:phase|stage))|` +
		`pending (?:\pL+ )?(?:input|feedback)|(?:decide|define)` + sometime + `(?: \pL+)?|tbd` + sometime + restOfClause + `|` +
		`(?:tbd|todo)\s*[:(—–-].*|tbd .{0,40})$`)
	// angled is a template's prompt in angle brackets, which no tag of HTML looks like.
	angled = regexp.MustCompile(`^\s*<\pL+(?: \pL+){2,}>\s*$`)
	// unnumbered is an id whose number was never filled in.
	unnumbered = regexp.MustCompile(`\b[A-Z]+-(?:XXX|NNN|YYY)\b`)
	// annotation opens a note in brackets that an author wrote on purpose.
	annotation = regexp.MustCompile(`(?i)^(?:sic|assum(?:ed|ption)s?|inferred|needs clarification|optional|deferred|` +
		`deprecated|superseded|updated|new|planned|proposed|unverified|draft|see|source|ref|note|` +
		`critical|blocking|high|medium|low|warning)(?:$|:| [—–-] )|^(?:see|per|from|ref) `)
)

// Placeholder is left-over template text.
type Placeholder struct {
	Line int
	Text string
}

// IsBlank reports whether a value says nothing: it has no words, or only such as "TBD".
func IsBlank(value string) bool {
	if angled.MatchString(value) {
		return true
	}
	value = strings.TrimFunc(value, func(r rune) bool { return !isWordRune(r) })
	return value == "" || len(value) < 200 && promise.MatchString(printable.Squeeze(value))
}

// Placeholders finds the template text that a document still holds, outside code and comments.
func (d *Document) Placeholders() []Placeholder {
	var found []Placeholder
	if unnumbered.MatchString(d.ID) {
		found = append(found, Placeholder{Line: d.Frontmatter.Field("ddx.id").Line, Text: d.ID})
	}
	for _, unit := range d.Units() {
		if unit.Kind == markdown.Code || !mayHoldPlaceholder(unit.Source) {
			continue
		}
		text := unit.Words().Masked('_', markdown.Literal, markdown.Link)
		if start, end := firstPlaceholder(text, unit.Kind); end > 0 {
			found = append(found, Placeholder{Line: unit.LineAt(start), Text: printable.Squeeze(unit.Text()[start:end])})
		}
	}
	return found
}

// mayHoldPlaceholder is a quick test that avoids parsing the words of most units.
func mayHoldPlaceholder(source string) bool {
	return strings.Count(source, "[") > strings.Count(source, "](") || strings.Contains(source, "{{") ||
		strings.Contains(source, "-XXX") || strings.Contains(source, "orem ipsum")
}

// firstPlaceholder returns the offsets of a unit's first placeholder, or zeros.
func firstPlaceholder(text string, kind markdown.Kind) (start, end int) {
	for i := range len(text) {
		switch text[i] {
		case '[':
			start = i + 1
		case ']':
			if start > 0 && isPrompt(text[:start-1], text[start:i], text[i+1:], kind) {
				return start - 1, i + 1
			}
			start = 0
		}
	}
	if before, rest, opened := strings.Cut(text, "{{"); opened && strings.Contains(rest, "}}") {
		return len(before), len(before) + strings.Index(rest, "}}") + len("{{}}")
	}
	if at := strings.Index(text, "orem ipsum"); at > 0 {
		return at - 1, at + len("orem ipsum")
	}
	// In prose an unnumbered id may describe a convention; in a heading it names the document.
	if at := unnumbered.FindStringIndex(text); at != nil && kind == markdown.Heading {
		return at[0], at[1]
	}
	return 0, 0
}

// isPrompt distinguishes a template's "[Describe the user]" from an id, an index, a
// citation, a tag and the label of a button.
func isPrompt(before, inside, after string, kind markdown.Kind) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(inside)
	words := len(strings.Fields(inside))
	attached := isWordRune(last) || strings.ContainsRune(`[]/"“`, last) || strings.HasPrefix(after, "[")
	switch {
	case unnumbered.MatchString(inside), inside == "YYYY-MM-DD":
		return true
	case attached, !unicode.IsLetter(first), annotation.MatchString(inside):
		return false
	case IsBlank(inside):
		return true
	case len(inside) < 3, !strings.ContainsFunc(inside, unicode.IsLower), words == 1 && strings.ContainsAny(inside, "0123456789._-"):
		return false
	}
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(after, " .")
	opensLine := before == "" || strings.ContainsAny(before[len(before)-1:], ":|\n")
	closesLine := after == "" || strings.ContainsAny(after[:1], "|\n")
	switch {
	case opensLine && closesLine, kind == markdown.Heading && words > 1:
		return true
	case strings.ContainsAny(inside, `0123456789";:`):
		return false
	case words == 1:
		return unicode.IsLower(first) && !strings.Contains(inside, "/") && (after == "" || after[0] == '\n')
	}
	return words > 3 || unicode.IsLower(first) && !strings.Contains(inside, ",")
}
