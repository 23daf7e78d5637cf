// Package secret keeps the passwords of stories and apps out of evidence,
// issues and prompts.
package secret

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
)

const (
	names = `(?i:passw(?:or)?d|passphrase|secret|token|api[_ -]?key|authorization)`
	// shortest is the least length of a value that is redacted in any text. A
	// shorter one is still hidden where it stands beside its name.
	shortest = 4
)

// Keeper knows the secrets of a run. Any goroutine may use it.
type Keeper struct {
	mu sync.RWMutex
	// words has the secrets that are short words or numbers, and redactor has the others.
	redactor, words redact.Redactor
	known           map[string]bool
	name            *regexp.Regexp
	// In each of these, the last group is the secret. labelled is for any text, and inSteps for the wording of steps.
	labelled, inSteps []*regexp.Regexp
}

// NewKeeper starts with the secrets of our environment.
func NewKeeper() *Keeper {
	const quoted = `\\?["'“]([^"'”]+)`
	environ := os.Environ()
	for _, variable := range environ {
		if decoded := textfile.Decode(variable); decoded != variable {
			environ = append(environ, decoded) // as it reads in decoded output
		}
	}
	return &Keeper{
		redactor: redact.FromEnv(environ, nil), known: map[string]bool{}, name: regexp.MustCompile(names + `|(?i:(^|[ -])cookie$)`),
		labelled: []*regexp.Regexp{
			regexp.MustCompile(names + `\w*"\s*:\s*"((?:[^"\\]|\\.)+)`),
			regexp.MustCompile(names + `\w*\\"\s*:\s*\\"([^"\\]+)`),
			regexp.MustCompile(names + `[\w\]]*=([^\s&"'` + "`" + `;,]+)`),
			regexp.MustCompile(`(?im)^(?:set-cookie: [^=\s]+=|authorization: )([^;\n]+)`),
			regexp.MustCompile(`\b[a-z]+://[^\s:/@]*:([^\s@/]+)@`),
		},
		inSteps: []*regexp.Regexp{
			regexp.MustCompile(names + `[\w ]*["'”]?(?: field| header)? (?:with|to|equal to|with value|is) ` + quoted),
			regexp.MustCompile(`(?i:passw(?:or)?d|passphrase) ` + quoted),
			regexp.MustCompile(quoted + `["'”] (?:in|into|as) (?:the |my |their )?\\?["'“]?[\w ]*` + names),
			regexp.MustCompile(`--` + names + ` ([^\s"'` + "`" + `]+)`),
		},
	}
}

// Learn adds secrets, in each spelling that evidence may give them.
func (k *Keeper) Learn(values ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, value := range values {
		if len(value) < shortest || k.known[value] || strings.Contains(value, "${") || value == redact.Mark {
			continue
		}
		k.known[value] = true
		if isShortWord(value) {
			k.words = k.words.With(value)
			continue
		}
		quoted := strconv.Quote(value)
		token := strings.TrimPrefix(value, "Bearer ")
		inSQL, inURL := strings.ReplaceAll(value, "'", "''"), strings.ReplaceAll(value, " ", "%20")
		k.redactor = k.redactor.With(value, quoted[1:len(quoted)-1], inSQL, inURL, textfile.Decode(value), token)
	}
}

func isShortWord(value string) bool {
	return len(value) <= len("password") && (strings.Trim(value, "0123456789") == "" || strings.TrimFunc(value, unicode.IsLetter) == "")
}

// Fresh returns a keeper that knows no secret yet.
func (k *Keeper) Fresh() *Keeper {
	return &Keeper{known: map[string]bool{}, name: k.name, labelled: k.labelled, inSteps: k.inSteps}
}

// WithoutPublic returns a copy that forgets the environment's values that are ordinary words in public.
func (k *Keeper) WithoutPublic(public string) *Keeper {
	k.mu.RLock()
	defer k.mu.RUnlock()
	copied := k.Fresh()
	copied.words = k.words
	copied.redactor = k.redactor.WithoutPublic(func(text string) bool { return !k.known[text] && strings.Contains(public, text) })
	return copied
}

// IsName reports whether a field or header with this name holds a secret.
func (k *Keeper) IsName(name string) bool { return k.name.MatchString(name) }

// LearnNamed adds a value if its name says that it is a secret.
func (k *Keeper) LearnNamed(name, value string) {
	if k.IsName(name) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(value)) {
		k.Learn(value)
	}
}

// LearnRows adds what the first rows of a table hold under such a name.
func (k *Keeper) LearnRows(table [][]string) {
	for _, row := range table[min(1, len(table)):min(21, len(table))] {
		for i, cell := range row[:min(len(row), len(table[0]))] {
			k.LearnNamed(table[0][i], cell)
		}
	}
}

// LearnStep adds the secrets that a step spells out, in its wording or its table.
func (k *Keeper) LearnStep(step gherkin.Step) {
	for _, pattern := range slices.Concat(k.labelled, k.inSteps) {
		for _, match := range pattern.FindAllStringSubmatch(step.Text+"\n"+step.Attachment(), -1) {
			unescaped, _ := strconv.Unquote(`"` + match[1] + `"`)
			k.Learn(match[1], unescaped)
		}
	}
	isPairs := len(step.Table) > 0 && len(step.Table[0]) == 2 && !strings.Contains(step.Text, "rows")
	if !isPairs {
		k.LearnRows(step.Table)
		return
	}
	for _, row := range step.Table {
		k.LearnNamed(row[0], row[1])
	}
}

// Redactor returns the redactor that HideKnown uses.
func (k *Keeper) Redactor() redact.Redactor {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.redactor
}

// HideKnown is for code and for our own messages. It redacts the secrets that have
// been learnt, except for a password such as "test", which would make them unreadable.
func (k *Keeper) HideKnown(text string) string { return k.Redactor().Text(text) }

// Hide is for the output of an app or an agent. It redacts every secret that has
// been learnt, and any value that stands beside the name of one.
func (k *Keeper) Hide(text string) string {
	text = hide(k.HideKnown(text), k.labelled)
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.words.Text(text)
}

// HideStep is Hide for the wording of a step.
func (k *Keeper) HideStep(text string) string { return k.Hide(hide(text, k.inSteps)) }

func hide(text string, patterns []*regexp.Regexp) string {
	for _, pattern := range patterns {
		var out strings.Builder
		written := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !strings.Contains(text[at[2]:at[3]], "${") {
				out.WriteString(text[written:at[2]] + redact.Mark)
				written = at[3]
			}
		}
		text = out.String() + text[written:]
	}
	return text
}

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
