package secret

import (
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// tokenChars are trimmed from both sides of a cut. A token may be learnt as
// a secret only after the text was shortened, and half of it would not be found.
const tokenChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+/"

// Clip redacts text, and then puts it on one line of at most limit characters.
func (k *Keeper) Clip(text string, limit int) string {
	line := printable.Squeeze(k.Hide(text))
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	return strings.TrimRight(printable.Clip(line, limit), tokenChars+"…") + "…"
}

// Tail redacts text, and then keeps its last limit bytes.
func (k *Keeper) Tail(text string, limit int) string {
	text = strings.TrimSpace(k.Hide(text))
	if len(text) > limit {
		text = "[…]" + text[len(text)-limit:]
	}
	return strings.ToValidUTF8(text, "")
}

// Excerpt redacts text. It then shortens it to its start and the part that holds about, or else its end.
func (k *Keeper) Excerpt(text, about string) string {
	const part = 2000
	text = k.Hide(text)
	if len(text) > 2*part {
		from := len(text) - part
		if at := strings.Index(text, about); about != "" && at >= 0 {
			from = min(from, max(part, at-part/2))
		}
		rest := strings.TrimLeft(text[from:from+part], tokenChars)
		if from+part < len(text) {
			rest = strings.TrimRight(rest, tokenChars)
		}
		text = strings.TrimRight(text[:part], tokenChars) + "\n[…]\n" + rest
	}
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimSpace(text), "\x00", "␀"), "�")
}
