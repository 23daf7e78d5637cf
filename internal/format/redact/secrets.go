package redact

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var (
	secretName = lazy.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS(W|PHRASE|CODE)|CREDENTIAL|` +
		`(^|_)(AUTH|PASS|PAT|PWD)_|(^|_)(AUTH|PASS|PAT)$|_PWD$`)
	// urlLogin is looser than net/url, which refuses or misreads a password with an unescaped #, / or @.
	urlLogin = lazy.MustCompile(`://([^:@/\s]*)(?::(\S+))?@`)
	// namedPassword matches a password in a query or a connection string.
	namedPassword = lazy.MustCompile(`(?i)(?:password|pwd|secret|token|key)=([^\s&;]+)`)
	headerBreak   = lazy.MustCompile(`\n|\\n|,`)
	headerName    = lazy.MustCompile(`^\s*[\w-]+\s*[:=]`)
	tokenLike     = lazy.MustCompile(`[\w+=-]{16,}`)
	shortWord     = lazy.MustCompile(`^\pL{1,15}$`)
	plainWords    = lazy.MustCompile(`^\pL\p{Ll}*(?:[-_. ]\pL\p{Ll}*)*$`)
	letterOrDigit = lazy.MustCompile(`\pL.*\d|\d.*\pL|\p{Ll}\p{Lu}`)
)

// FromEnv learns the secrets of an environment: values under names that say so,
// the values of HTTP headers, passwords in URLs and connection strings, and random-looking
// values of the variables that a runtime is given. isPassed tells those variables, and may be nil.
func FromEnv(environ []string, isPassed func(name string) bool) Redactor {
	var values []string
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		passed := isPassed != nil && isPassed(name)
		if strings.Contains(strings.ToUpper(name), "HEADER") {
			values = append(values, headerValues(value)...)
		}
		passwords := passwordsIn(value)
		for _, password := range passwords {
			// Otherwise a password such as "postgres" would be struck from every document.
			if passed || !shortWord.MatchString(password) {
				values = append(values, password)
			}
		}
		if len(passwords) == 0 && isSecret(name, value, passed) {
			values = append(values, value)
		}
		// A token may be used without what surrounds it: "Bearer", a JSON object, or a webhook's URL.
		hasSecretName := secretName.MatchString(name) && !isPath(value)
		isPassedURL := passed && strings.HasPrefix(value, "http")
		if hasSecretName || isPassedURL {
			values = append(values, tokensIn(value)...)
		}
	}
	return Redactor{learned: &learned{}}.With(values...)
}

// headerValues takes a list of "Name: value" or name=value, or one value alone. A gateway may
// give its key's header any name, so every value counts that is more than one ordinary word.
func headerValues(list string) (values []string) {
	for _, header := range headerBreak.Split(list, -1) {
		name := headerName.FindString(header)
		lastWord := header[strings.LastIndex(header, " ")+1:] // as after "Bearer"
		for _, value := range []string{strings.TrimSpace(header[len(name):]), lastWord} {
			isKey := len(value) >= 6 && secretName.MatchString(name)
			if isKey || len(value) >= 8 && !shortWord.MatchString(value) {
				values = append(values, value)
			}
		}
	}
	return append(values, tokensIn(list)...)
}

func isSecret(name, value string, passed bool) bool {
	switch {
	case len(value) < 6:
		return false
	case secretName.MatchString(name):
		isCommonWord := len(value) < 8 || shortWord.MatchString(value)
		return (passed || !isCommonWord) && !isPath(value)
	}
	return passed && looksRandom(value) && !isPath(value)
}

func tokensIn(value string) []string {
	parts := tokenLike.FindAllString(strings.ReplaceAll(value, `\n`, " "), -1)
	return slices.DeleteFunc(parts, func(part string) bool { return !looksRandom(part) })
}

func passwordsIn(value string) []string {
	var found []string
	if login := urlLogin.FindStringSubmatch(value); login != nil {
		user, password := login[1], login[2]
		if looksRandom(user) {
			found = append(found, user)
		}
		if password != "" {
			found = append(found, password)
		}
		if unescaped, err := url.PathUnescape(password); err == nil && unescaped != password {
			found = append(found, unescaped)
		}
	}
	for _, match := range namedPassword.FindAllStringSubmatch(value, -1) {
		if len(match[1]) >= 6 {
			found = append(found, match[1])
		}
	}
	return found
}

// isPath tells a file's path from a key in base64 that happens to start with a slash.
func isPath(value string) bool {
	if !filepath.IsAbs(value) {
		return false
	}
	top, _, _ := strings.Cut(value[1:], "/")
	_, err := os.Stat("/" + top)
	return top != "" && err == nil
}

func looksRandom(value string) bool {
	return len(value) >= 16 && letterOrDigit.MatchString(value) && !strings.Contains(value, " ") && !strings.Contains(value, "://")
}
