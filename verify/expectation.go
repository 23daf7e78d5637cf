package verify

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// expectation is what some text must and must not contain.
type expectation struct {
	// Contains is text that must occur, however its lines are wrapped.
	Contains yamlfile.Strings `yaml:"contains"`
	// Lacks is text that must not occur.
	Lacks yamlfile.Strings `yaml:"lacks"`
	// Matches are regular expressions that must match; ^ and $ mean a line's ends.
	Matches yamlfile.Strings `yaml:"matches"`
	// Avoids are regular expressions that must not match.
	Avoids yamlfile.Strings `yaml:"avoids" allow:"blank"`
	// IgnoreCase applies to all four.
	IgnoreCase bool `yaml:"ignore_case"`

	needles []needle
}

type needle struct {
	written string
	pattern *regexp.Regexp
	wanted  bool
}

func (e *expectation) compile() error {
	flags := "(?m)"
	if e.IgnoreCase {
		flags = "(?mi)"
	}
	for _, group := range []struct {
		written         []string
		literal, wanted bool
	}{{e.Contains, true, true}, {e.Lacks, true, false}, {e.Matches, false, true}, {e.Avoids, false, false}} {
		for _, written := range group.written {
			source := written
			if group.literal {
				source = strings.Join(strings.Fields(regexp.QuoteMeta(written)), `\s+`)
			}
			if source == "" {
				return errors.New("empty text is in everything, so it checks nothing")
			}
			pattern, err := regexp.Compile(flags + source)
			if err != nil {
				return fmt.Errorf("the pattern %q: %w", written, err)
			}
			e.needles = append(e.needles, needle{written, pattern, group.wanted})
		}
	}
	return nil
}

// beyondASCII matches a pattern that looks for a character outside ASCII.
var beyondASCII = regexp.MustCompile(`[^[:ascii:]]|\\[pPx]`)

// apply judges a text that begins at a line of path. With line 0, evidence has no lines.
// Undecodable is the first line of the text's file that is not UTF-8, or 0.
func (e *expectation) apply(path string, line int, text string, undecodable int, t *tally) {
	text = trimLineEnds(text)
	for _, n := range e.needles {
		text := text
		if !n.wanted && undecodable > 0 && !n.pattern.MatchString(text) {
			// UTF-16 without a byte-order mark hides ASCII between zero bytes.
			text = trimLineEnds(strings.ReplaceAll(text, "\x00", ""))
		}
		found := n.pattern.FindStringIndex(text)
		switch {
		case found == nil && undecodable > 0 && (n.wanted || beyondASCII.MatchString(n.pattern.String())):
			t.fail(path, undecodable, "cannot tell whether “%s” occurs: %s", n.written, textfile.OtherEncoding)
		case found == nil && n.wanted:
			start := printable.Clip(text[:min(len(text), maxText)], maxText/2)
			t.fail(path, line, "expected “%s”, which is not in “%s”", n.written, start)
		case found == nil:
			t.pass(path, line, "“%s” does not occur", n.written)
		default:
			above := text[:found[0]]
			seen, _, _ := strings.Cut(text[strings.LastIndexByte(above, '\n')+1:], "\n")
			at := line + min(line, 1)*strings.Count(above, "\n")
			if n.wanted {
				t.pass(path, at, "%s", seen)
			} else {
				t.fail(path, at, "expected no “%s”, in “%s”", n.written, seen)
			}
		}
	}
}
