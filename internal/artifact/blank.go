package artifact

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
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
	promise = lazy.MustCompile(`(?i)^(?:tb[dca]|to ?do|fixme|wip|xxx+|placeholder|pending|deferred|coming soon|lorem ipsum.*|` +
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
	angled = lazy.MustCompile(`^\s*<\pL+(?: \pL+){2,}>\s*$`)
)

// IsBlank reports whether a value says nothing: it has no words, or only such as "TBD".
func IsBlank(value string) bool {
	if strings.Contains(value, "<") && angled.MatchString(value) {
		return true
	}
	value = strings.TrimFunc(value, func(r rune) bool { return !isWordRune(r) })
	return value == "" || len(value) < 200 && promise.MatchString(printable.Squeeze(value))
}
