// Package secret keeps the passwords of stories and apps out of evidence,
// issues and prompts.
package secret

import (
	"html"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
)

const (
	names = `(?i:passw(?:or)?d|passphrase|secret|token|api[_ -]?key|authorization)`
	// shortest is the least length of a value that is struck from any text. A
	// shorter one is still hidden where it stands beside its name.
	shortest = 4
)

// Keeper knows the secrets of a run. Any goroutine may use it.
type Keeper struct {
	mu sync.RWMutex
	// words are the secrets that are everyday words or numbers, and redactor has the others.
	redactor, words redact.Redactor
	known           map[string]bool
	name            *regexp.Regexp
	// In each of these, the last group is the secret. labelled is for any text, and worded for steps.
	labelled, worded []*regexp.Regexp
}

// NewKeeper begins with the secrets of our environment.
func NewKeeper() *Keeper {
	return &Keeper{
		redactor: redact.FromEnv(os.Environ(), nil), known: map[string]bool{}, name: regexp.MustCompile(names),
		labelled: []*regexp.Regexp{
			regexp.MustCompile(names + `\w*\\?"\s*:\s*\\?"([^"\\]+)`),
			regexp.MustCompile(names + `[\w\]]*=([^\s&"'` + "`" + `;,]+)`),
			regexp.MustCompile(`(?im)^(?:set-cookie: [^=\s]+=|authorization: )([^;\n]+)`),
			regexp.MustCompile(`\b[a-z]+://[^\s:/@]*:([^\s@/]+)@`),
		},
		worded: []*regexp.Regexp{
			regexp.MustCompile(names + `[\w ]*["'”]?(?: field| header)? (?:with|to|equal to|with value|is) ["'“]([^"'”]+)`),
			regexp.MustCompile(`(?i:passw(?:or)?d|passphrase) ["'“]([^"'”]+)`),
			regexp.MustCompile(`["'“]([^"'”]+)["'”] (?:in|into|as) (?:the |my |their )?["'“]?[\w ]*` + names),
			regexp.MustCompile(`--` + names + ` ([^\s"'` + "`" + `]+)`),
		},
	}
}

// Learn adds secrets, also as a page or a quotation would spell them.
func (k *Keeper) Learn(values ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, value := range values {
		if len(value) < shortest || k.known[value] || strings.Contains(value, "${") || value == redact.Mark {
			continue
		}
		k.known[value] = true
		if isEveryday(value) {
			k.words = k.words.With(value)
			continue
		}
		quoted := strconv.Quote(value)
		k.redactor = k.redactor.With(value, html.EscapeString(value), quoted[1:len(quoted)-1], url.PathEscape(value), strings.TrimPrefix(value, "Bearer "))
	}
}

func isEveryday(value string) bool {
	return len(value) <= len("password") && (strings.Trim(value, "0123456789") == "" || strings.TrimFunc(value, unicode.IsLetter) == "")
}

// Fresh returns a keeper that knows no secret yet.
func (k *Keeper) Fresh() *Keeper {
	return &Keeper{known: map[string]bool{}, name: k.name, labelled: k.labelled, worded: k.worded}
}

// LearnNamed adds a value if its name says that it is a secret.
func (k *Keeper) LearnNamed(name, value string) {
	if (k.name.MatchString(name) || strings.EqualFold(name, "Cookie")) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(value)) {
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

// Read adds the secrets that a step spells out.
func (k *Keeper) Read(step gherkin.Step) {
	text := step.Text + "\n" + step.Attachment()
	for _, pattern := range slices.Concat(k.labelled, k.worded) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			k.Learn(match[1])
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

// Known is for code, and for our own words. It takes out the secrets that have
// been learnt, but not a password such as "test", whose loss would ruin them.
func (k *Keeper) Known(text string) string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.redactor.Text(text)
}

// Hide is for what an app or an agent says. It takes out every secret that has
// been learnt, and whatever stands beside the name of one.
func (k *Keeper) Hide(text string) string {
	text = hide(k.Known(text), k.labelled)
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.words.Text(text)
}

// HideStep is Hide for the wording of a step.
func (k *Keeper) HideStep(text string) string { return k.Hide(hide(text, k.worded)) }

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
