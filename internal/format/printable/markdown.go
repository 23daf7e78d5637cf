package printable

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var (
	// markdownToken is a word that can stand in a code span, even in a table, or else one character that cannot.
	markdownToken = lazy.MustCompile("[^ `|\\\\<>\\[\\]]+|.")
	// linkLike matches what GitHub acts on in spite of backslashes: URLs, addresses, mentions, references, math and emoji.
	linkLike    = lazy.MustCompile(`(?i)://|www\.|[@$]|#\w|\bgh-\d|:[a-z_+-][\w+-]*:`)
	punctuation = lazy.MustCompile("[\\\\`*_\\[\\]<>|&~#]")
	listMarker  = lazy.MustCompile(`^[+=-]|^\d+[.)]( |$)`)
)

// Markdown puts text on one line that GitHub shows as it is, whether in a paragraph, a list or a table.
func Markdown(text string) string {
	line := markdownToken.ReplaceAllStringFunc(Line(text), func(token string) string {
		if strings.ContainsAny(token, ":.@$#-") && linkLike.MatchString(token) {
			return "`" + token + "`"
		}
		return punctuation.ReplaceAllString(token, `\$0`)
	})
	if listMarker.MatchString(line) {
		at := strings.IndexAny(line, "+=-.)")
		return line[:at] + `\` + line[at:]
	}
	return line
}
