package htmlreport

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

// scrubber takes out of text the folders of this machine and of any that ran a cell, and what is shaped like a key.
type scrubber struct {
	// folders are longest first, so that the one nearest to a file names it.
	folders []folder
}

// folder is a path, and what stands in its place.
type folder struct{ path, name string }

var (
	// benchTemp matches a temporary folder of the bench on any machine. A workspace is the folder "project" in one.
	benchTemp = lazy.MustCompile(`(?:/[\w.@+~-]+)*/helix-bench-(?:\d{8}-\d{6}-\w+|check|judge|probe|shell|copy)-\d+(?:/project\b)?`)
	// someonesHome matches the home folder of a CI runner, or of a person who handed in a reply.
	someonesHome = lazy.MustCompile(`(^|[^\w.-])(?:/home/|/Users/|[A-Za-z]:\\+Users\\+)[\w.@-]+([/\\])`)
)

func newScrubber(dataDir string, skillDirs []string) scrubber {
	var s scrubber
	for _, dir := range skillDirs {
		s.add(dir, "$SKILL")
	}
	home, _ := os.UserHomeDir()
	here, _ := os.Getwd()
	s.add(dataDir, "$DATA")
	s.add(home, "~")
	s.add(os.TempDir(), "/tmp")
	s.add(here, "$PWD")
	slices.SortStableFunc(s.folders, func(a, b folder) int { return len(b.path) - len(a.path) })
	return s
}

// add takes a folder in each of its spellings: without links, and with its spaces as a URL and a shell write them.
func (s *scrubber) add(dir, name string) {
	if dir == "" {
		return
	}
	absolute, _ := filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(absolute)
	for _, path := range []string{absolute, resolved} {
		// The root and /tmp are the same on every machine.
		if len(path) <= 1 || path == "/tmp" {
			continue
		}
		for _, space := range []string{" ", "%20", `\ `} {
			spelling := strings.ReplaceAll(path, " ", space)
			if !slices.ContainsFunc(s.folders, func(f folder) bool { return f.path == spelling }) {
				s.folders = append(s.folders, folder{spelling, name})
			}
		}
	}
}

func (s scrubber) hide(text string) string {
	// Stored work is already redacted, but a page also shows the fixture's files, which are not.
	text = redact.Redactor{}.Text(text)
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	for _, f := range s.folders {
		text = f.hide(text)
	}
	if strings.Contains(text, "/helix-bench-") {
		text = hideBenchTemp(text)
	}
	if strings.Contains(text, "/home/") || strings.Contains(text, "Users") {
		text = someonesHome.ReplaceAllString(text, "$1~$2")
	}
	return text
}

func hideBenchTemp(text string) string {
	return benchTemp.ReplaceAllStringFunc(text, func(path string) string {
		if strings.HasSuffix(path, "/project") {
			return "$WORKSPACE"
		}
		return "$TEMP"
	})
}

// hide replaces the folder where it starts a path: /root in "/root/a", but not in "src/root/a" or "/rooted".
func (f folder) hide(text string) string {
	if !strings.Contains(text, f.path) {
		return text
	}
	parts := strings.Split(text, f.path)
	// A path of several names is replaced even after a letter, such as the n of a written \n.
	isLong := strings.Count(f.path, "/") > 1
	var out strings.Builder
	out.WriteString(parts[0])
	for i, after := range parts[1:] {
		last, _ := utf8.DecodeLastRuneInString(parts[i])
		next, _ := utf8.DecodeRuneInString(after)
		if !isLong && isInName(last) || isInName(next) {
			out.WriteString(f.path)
		} else {
			out.WriteString(f.name)
		}
		out.WriteString(after)
	}
	return out.String()
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
