package tapes

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// Words quotes each text as one word of a command, which bash takes
// literally and which can be typed on one line.
func Words(texts ...string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = word(text)
	}
	return strings.Join(words, " ")
}

// Path is Words for file names, so that no program takes one for an option.
func Path(names ...string) string {
	safe := make([]string, len(names))
	for i, name := range names {
		safe[i] = shellword.Operand(name)
	}
	return Words(safe...)
}

var bareWord = lazy.MustCompile(`^[A-Za-z0-9_./:,@+-]+$`)

func word(text string) string {
	switch {
	case bareWord.MatchString(text):
		return text
	case !strings.ContainsFunc(text, untypable):
		return shellword.POSIX(text)
	}
	return shellword.Escaped(text)
}

// untypable reports whether a tape cannot type r as text: a control character, an
// invalid one, an arrow (VHS would press the arrow key), or a mark that ends a prompt.
func untypable(r rune) bool {
	return r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune("←↑→↓❯✗", r)
}
