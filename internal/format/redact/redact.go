// Package redact takes secrets out of text before it is stored or shown.
package redact

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// longestKey bounds the search for the end of a key.
const longestKey = 8192

var (
	// providerKey matches the keys of the providers that agents log in to, which may come from a login file.
	providerKey = lazy.MustCompile(`^(?:sk-(?:ant|proj|svcacct)-[\w-]{16,}|sk-[A-Za-z0-9]{32,}|gh[pousr]_[A-Za-z0-9]{20,}|` +
		`github_pat_\w{20,}|A[KS]IA[A-Z0-9]{16}|dapi[0-9a-f]{32}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})`)
	// colourCode matches a terminal's escape sequence, also as JSON spells it.
	colourCode = lazy.MustCompile(`(?:\x1b|\\u001b)(?:\[[0-?]*[@-~]|[ -/]+[0-~])`)
	escapable  = lazy.MustCompile(`[^[:alnum:]]`)
	// escapeAtEnd matches an escape of JSON, a URL or a terminal. Its last letter belongs to no word.
	escapeAtEnd = lazy.MustCompile(`(?:\\[a-z]|(?:\\u..|\\x|%)[[:xdigit:]]{2}|\[[0-9;]*m)$`)
)

// Redactor replaces known secrets, and anything shaped like a provider's key.
// The zero value knows no secrets.
type Redactor struct {
	secrets []secret
	// learned is shared by all copies of a redactor.
	learned *learned
}

// learned holds the secrets that came to light while a redactor was in use.
type learned struct {
	mu      sync.RWMutex
	secrets []secret
}

// Learn adds another redactor's secrets to this one and to all its copies. It needs one that began with FromEnv.
func (r Redactor) Learn(from Redactor) {
	if r.learned == nil {
		return
	}
	r.learned.mu.Lock()
	defer r.learned.mu.Unlock()
	for _, s := range from.secrets {
		if !has(r.learned.secrets, s.text) {
			r.learned.secrets = append(r.learned.secrets, s)
		}
	}
}

func (r Redactor) all() []secret {
	if r.learned == nil {
		return r.secrets
	}
	r.learned.mu.RLock()
	defer r.learned.mu.RUnlock()
	return append(slices.Clip(r.secrets), r.learned.secrets...)
}

func has(secrets []secret, text string) bool {
	return slices.ContainsFunc(secrets, func(s secret) bool { return s.text == text })
}

// secret is a value to strike out.
type secret struct {
	text string
	// spelt matches the text however its punctuation is escaped. Anchor is its longest part that is never escaped.
	spelt  *regexp.Regexp
	anchor string
	// plain marks ordinary words, which count only where they stand as whole words.
	plain bool
}

// With returns a redactor that knows further secrets.
func (r Redactor) With(values ...string) Redactor {
	all := slices.Clone(r.secrets)
	for _, value := range values {
		// Line by line, so that line numbers survive.
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(strings.ToValidUTF8(line, "\uFFFD"))
			for _, text := range []string{line, norm.NFC.String(line), norm.NFD.String(line)} {
				if text != "" && !has(all, text) {
					all = append(all, newSecret(text))
				}
			}
		}
	}
	return Redactor{all, r.learned}
}

func newSecret(text string) secret {
	// escaped is any one character as JSON, a URL or HTML may spell it.
	const escaped = `(?:\\+u[[:xdigit:]]{4}){1,2}|\\+[bfrt]|(?:%[[:xdigit:]]{2}){1,4}|&#?\w+;`
	pattern := escapable.ReplaceAllStringFunc(text, func(char string) string {
		if char == " " {
			return `(?:[ +]|` + escaped + `)`
		}
		return `(?:` + escaped + `|\\*` + regexp.QuoteMeta(char) + `)`
	})
	if len(text) > longestKey {
		pattern = regexp.QuoteMeta(text)
	}
	anchor := slices.MaxFunc(escapable.Split(text, -1), func(a, b string) int { return len(a) - len(b) })
	return secret{text: text, spelt: regexp.MustCompile(pattern), anchor: anchor, plain: plainWords.MatchString(text)}
}

// WithoutPublic forgets the secrets that are ordinary words and that isPublic accepts.
func (r Redactor) WithoutPublic(isPublic func(text string) bool) Redactor {
	r.secrets = slices.DeleteFunc(slices.Clone(r.secrets), func(s secret) bool { return s.plain && isPublic(s.text) })
	return r
}

// Text returns text without its secrets, on the same number of lines.
func (r Redactor) Text(text string) string {
	if strings.Contains(text, "\x00") {
		text = r.wideText(text)
	}
	text = r.strike(text)
	// A colour code, such as grep puts around a match, may split a secret.
	if strings.Contains(text, "\x1b") || strings.Contains(text, `\u001b`) {
		if colourless := colourCode.ReplaceAllString(text, ""); r.find(colourless) != nil {
			return r.strike(colourless)
		}
	}
	return text
}

func (r Redactor) strike(text string) string {
	isSecret := r.find(text)
	if isSecret == nil {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	written := 0
	for start, end := range spans(isSecret) {
		out.WriteString(text[written:start])
		out.WriteString(Mark)
		written = end
	}
	out.WriteString(text[written:])
	return out.String()
}

// wideText strikes secrets out of UTF-16, wherever in the text it starts.
func (r Redactor) wideText(text string) string {
	var found []string
	for _, s := range r.all() {
		if !isASCII(s.text) {
			found = append(found, s.text)
		}
	}
	// Without its zero bytes, ASCII in UTF-16 reads as it does in UTF-8.
	narrow := strings.ReplaceAll(text, "\x00", "")
	for start, end := range spans(r.find(narrow)) {
		found = append(found, narrow[start:end])
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, secret := range slices.Compact(found) {
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			encoder := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder()
			wideSecret, _ := encoder.String(secret)
			wideMark, _ := encoder.String(Mark)
			text = strings.ReplaceAll(text, wideSecret, wideMark)
		}
	}
	return text
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// find marks each byte of text that belongs to a secret. It returns nil if there is none.
func (r Redactor) find(text string) (isSecret []bool) {
	mark := func(start, end int) {
		if isSecret == nil {
			isSecret = make([]bool, len(text))
		}
		for at := start; at < end; at++ {
			isSecret[at] = true
		}
	}
	for _, s := range r.all() {
		s.find(text, mark)
	}
	// Searching for each prefix is many times quicker than one unanchored pattern.
	for _, prefix := range []string{"sk-", "gh", "github_pat_", "AKIA", "ASIA", "dapi", "eyJ"} {
		for at := index(text, prefix, 0); at >= 0; {
			key := ""
			if startsWord(text, at) {
				key = providerKey.FindString(text[at:min(len(text), at+longestKey)])
			}
			if key != "" {
				mark(at, at+len(key))
			}
			at = index(text, prefix, at+max(len(key), len(prefix)))
		}
	}
	return isSecret
}

func (s secret) find(text string, mark func(start, end int)) {
	if !strings.Contains(text, s.anchor) {
		return
	}
	for from := 0; ; {
		found := s.spelt.FindStringIndex(text[from:])
		if found == nil {
			return
		}
		start, end := from+found[0], from+found[1]
		if !s.plain || startsWord(text, start) && endsWord(text, end) {
			mark(start, end)
		}
		from = end
	}
}

// spans yields the start and end of each stretch of marked bytes.
func spans(marked []bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(marked); start = end + 1 {
			end = start
			for end < len(marked) && marked[end] {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
		}
	}
}

// index is strings.Index from an offset.
func index(text, part string, from int) int {
	at := strings.Index(text[from:], part)
	if at < 0 {
		return -1
	}
	return from + at
}

// startsWord reports whether no word runs on into the offset. Only ASCII counts,
// since Chinese and Japanese put no space before a key.
func startsWord(text string, at int) bool {
	if at == 0 || !isWordByte(text[at-1]) {
		return true
	}
	before := text[max(0, at-24):at]
	return strings.ContainsAny(before, `\%[`) && escapeAtEnd.MatchString(before)
}

func endsWord(text string, at int) bool { return at == len(text) || !isWordByte(text[at]) }

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
