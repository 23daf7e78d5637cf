// Package redact takes secrets out of text before it is stored or shown.
package redact

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// longestKey bounds the search for the end of a key.
const longestKey = 8192

var (
	secretName = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)(AUTH|PASS|PAT)($|_)`)
	// Keys of the providers that agents log in to, which may come from a login file.
	knownKey = regexp.MustCompile(`^(?:sk-(?:ant|proj|svcacct)-[\w-]{16,}|sk-[A-Za-z0-9]{32,}|gh[pousr]_[A-Za-z0-9]{20,}|` +
		`github_pat_\w{20,}|AKIA[A-Z0-9]{16}|dapi[0-9a-f]{32}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})`)
)

// Redactor replaces known secrets, and anything shaped like a provider's key.
// The zero value knows no secrets.
type Redactor struct {
	secrets []string
}

// FromEnv learns the secrets of an environment: values under names that say
// so, passwords in URLs, and key-like values of the variables that are passed
// to a runtime by name. A short plain word counts only when it is passed, or a
// password such as "postgres" would be struck from every document.
func FromEnv(environ, passed []string) Redactor {
	var secrets []string
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		named, isPassed := secretName.MatchString(name), slices.Contains(passed, name)
		switch password := urlPassword(value); {
		case password != "" && (isPassed || !isWord(password)):
			secrets = append(secrets, password)
		case strings.HasPrefix(value, "/"), len(value) < 6:
		case named && (isPassed || len(value) >= 8 && !isWord(value)), isPassed && looksRandom(value):
			secrets = append(secrets, value)
		}
	}
	return Redactor{}.With(secrets...)
}

func urlPassword(value string) string {
	address, err := url.Parse(value)
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}

func isWord(value string) bool {
	return len(value) < 16 && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

func looksRandom(value string) bool {
	return len(value) >= 16 && !strings.ContainsAny(value, " /:") &&
		strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}

// With returns a redactor that knows further secrets, also as JSON and URLs spell them.
func (r Redactor) With(secrets ...string) Redactor {
	all := slices.Clone(r.secrets)
	for _, secret := range secrets {
		// Line by line, so that line numbers survive.
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); line != "" {
				all = append(all, line, inJSON(line, true), inJSON(line, false), url.QueryEscape(line))
			}
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return Redactor{slices.Compact(all)}
}

func inJSON(text string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

// Text returns text without its secrets, on the same number of lines.
func (r Redactor) Text(text string) string {
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, Mark)
	}
	// Searching for each prefix is many times quicker than one unanchored pattern.
	for _, prefix := range []string{"sk-", "gh", "github_pat_", "AKIA", "dapi", "eyJ"} {
		text = withoutKeys(text, prefix)
	}
	return text
}

func withoutKeys(text, prefix string) string {
	var out strings.Builder
	written := 0
	for at := 0; ; {
		i := strings.Index(text[at:], prefix)
		if i < 0 {
			break
		}
		at += i
		key := knownKey.FindString(text[at:min(len(text), at+longestKey)])
		if key != "" {
			out.WriteString(text[written:at])
			out.WriteString(Mark)
			written = at + len(key)
		}
		at += max(len(key), len(prefix))
	}
	if written == 0 {
		return text
	}
	return out.String() + text[written:]
}

// Event redacts the words of an event.
func (r Redactor) Event(event outcome.Event) outcome.Event {
	event.Text, event.Target = r.Text(event.Text), r.Text(event.Target)
	return event
}

// Tree redacts the names and contents of the files that differ from those in base.
func (r Redactor) Tree(files, base tree.Tree) tree.Tree {
	all := files.Files()
	for i, file := range all {
		if was, _ := base.Get(file.Path); was != file {
			all[i].Path, all[i].Data = r.Text(file.Path), r.Text(file.Data)
		}
	}
	return tree.New(all...)
}
