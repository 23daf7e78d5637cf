package child

import (
	"os"
	"slices"
	"strings"
)

// Environment returns those of our variables that any program needs, and the
// named ones.
func Environment(names ...string) []string {
	return Variables(append([]string{
		"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LANGUAGE", "LC_*",
		"SystemRoot", "ComSpec", "PATHEXT", "Path", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	}, names...)...)
}

// Variables returns our variables that have these names.
func Variables(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !Among(name, names) || name == reviewerKey
	})
}

// Among reports whether a variable is listed. A name that ends in * matches by prefix.
func Among(variable string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		return variable == name || isPrefix && strings.HasPrefix(variable, prefix)
	})
}

// reviewerKey approves an agent's work, so no setting passes it to an agent.
const reviewerKey = "HELIX_BENCH_API_KEY"

// Network names the variables for proxies and certificates.
func Network() []string {
	return []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
	}
}
