package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// textRule looks for text or patterns in files, in one of their sections, or
// in the reply. A missing file, section or reply fails, even for a prohibition.
type textRule struct {
	// Path is a path or a pattern; every file that matches must meet the rule.
	Path string `yaml:"path"`
	// Reply, in place of a path, looks in the runtime's reply.
	Reply bool `yaml:"reply"`
	// NewPaths, in place of a path, looks in the list of the new files' paths, which has one a line.
	NewPaths bool `yaml:"new_paths"`
	// Section looks only under this heading.
	Section     string `yaml:"section"`
	expectation `yaml:",inline"`
}

func (r *textRule) prepare(s *setup) {
	if r.NewPaths {
		s.require(!r.Reply && r.Path+r.Section == "", "new_paths takes the place of path, reply and section")
	} else {
		s.require(r.Reply == (r.Path == ""), "give either a path or reply: true")
	}
	r.compile(s)
	s.require(len(r.needles) > 0, "give at least one of contains, lacks, matches and avoids")
	if r.Path != "" {
		s.workspacePattern(r.Path)
	}
}

func (r *textRule) judge(g *grading) {
	if r.NewPaths {
		var paths []string
		for _, change := range g.work.Changes {
			if change.Op == tree.Added {
				paths = append(paths, change.Path)
			}
		}
		r.apply(".", 0, strings.Join(paths, "\n"), "", g)
		return
	}
	if r.Reply {
		if strings.TrimSpace(g.work.Outcome.Reply) == "" {
			g.fail(InReply, 0, "there is no reply")
		} else {
			r.read(InReply, g.work.Outcome.Reply, g)
		}
		return
	}
	g.failUnreadFolders(r.Path)
	files := matching(g.work.Outcome.End, r.Path)
	if len(files) == 0 {
		g.failNoFile(r.Path)
	}
	for _, file := range files {
		if file.Readable() {
			r.read(file.Path, file.Data, g)
		} else {
			g.fail(file.Path, 0, "is a %s, not a file", file.Kind)
		}
	}
}

func (r *textRule) read(path, data string, g *grading) {
	if r.Section == "" {
		r.apply(path, 1, textfile.Decode(data), data, g)
		return
	}
	doc := artifact.Parse(path, data)
	heading := headingNamed(doc, r.Section)
	nearest := doc.NearestHeading(r.Section)
	switch {
	case heading != nil:
		r.apply(path, heading.Line, "\n"+writtenUnder(doc, heading), data, g)
	case g.failOn(doc.Refusal()):
	case nearest != nil:
		g.fail(path, nearest.Line, "expected a section %q; the nearest is %q", r.Section, nearest.Title())
	default:
		g.fail(path, 0, "expected a section %q", r.Section)
	}
}

// headingNamed takes a heading of any level, in any case.
func headingNamed(doc *artifact.Document, name string) *markdown.Unit {
	for _, heading := range doc.Headings() {
		if artifact.Plain(heading.Text()) == artifact.Plain(name) {
			return heading
		}
	}
	section, _ := doc.Section(name)
	return section.Unit
}

// writtenUnder is the lines below a heading, as written, up to the next one that is not deeper.
func writtenUnder(doc *artifact.Document, heading *markdown.Unit) string {
	lines, units := strings.Split(doc.Text, "\n"), doc.Units()
	if next := slices.Index(units, heading) + len(heading.Body) + 1; next < len(units) {
		lines = lines[:units[next].Line-1]
	}
	return strings.Join(lines[min(heading.Line, len(lines)):], "\n")
}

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
	// Times is exactly how often each of contains and matches must occur.
	Times int `yaml:"times"`
	// Exact keeps the white space at the ends of lines, which is otherwise left out.
	Exact bool `yaml:"exact"`

	needles []needle
}

type needle struct {
	written string
	pattern *regexp.Regexp
	wanted  bool
}

func (e *expectation) compile(s *setup) {
	flags := "(?m)"
	if e.IgnoreCase {
		flags = "(?mi)"
	}
	add := func(list []string, literal, wanted bool) {
		for _, written := range list {
			source := written
			if literal {
				source = strings.Join(strings.Fields(regexp.QuoteMeta(written)), `\s+`)
			}
			s.require(source != "", "empty text is in everything, so it checks nothing")
			e.needles = append(e.needles, needle{written, s.regexp(written, flags+source), wanted})
		}
	}
	s.require(e.Times >= 0, "times is a number from 1")
	s.require(e.Times == 0 || len(e.Contains)+len(e.Matches) > 0, "times goes with contains or matches")
	add(e.Contains, true, true)
	add(e.Lacks, true, false)
	add(e.Matches, false, true)
	add(e.Avoids, false, false)
}

var beyondASCII = lazy.MustCompile(`[^[:ascii:]]|\\[pPx]`)

// apply judges a text that begins at a line of path. With line 0, evidence has no lines.
// Data is the whole file, before it was decoded.
func (e *expectation) apply(path string, line int, text, data string, g *grading) {
	// A command's output is already decoded, with U+FFFD for each byte that was lost.
	undecodable := textfile.Undecodable(strings.ReplaceAll(data, "\uFFFD", "\xff"))
	if !e.Exact {
		text = trimLineEnds(text)
	}
	for _, n := range e.needles {
		text := text
		if !n.wanted && undecodable > 0 && !n.pattern.MatchString(text) {
			// UTF-16 without a byte-order mark hides ASCII between zero bytes.
			text = trimLineEnds(strings.ReplaceAll(text, "\x00", ""))
		}
		found := n.pattern.FindStringIndex(text)
		times := 0
		if n.wanted && e.Times > 0 {
			times = len(n.pattern.FindAllStringIndex(text, -1))
		}
		switch {
		case times > 0 && times != e.Times:
			g.fail(path, line, "expected “%s” %s, and not %d", n.written, figure.Count(e.Times, "time"), times)
		case found == nil && undecodable > 0 && (n.wanted || beyondASCII.MatchString(n.pattern.String())):
			g.fail(path, undecodable, "cannot tell whether “%s” occurs: %s", n.written, textfile.OtherEncoding)
		case found == nil && n.wanted:
			start := printable.Clip(text[:min(len(text), maxText)], maxText/2)
			g.fail(path, line, "expected “%s”, which is not in “%s”", n.written, start)
		case found == nil:
			g.pass(path, line, "“%s” does not occur", n.written)
		default:
			above := text[:found[0]]
			seen, _, _ := strings.Cut(text[strings.LastIndexByte(above, '\n')+1:], "\n")
			at := line + min(line, 1)*strings.Count(above, "\n")
			if n.wanted {
				g.pass(path, at, "%s", seen)
			} else {
				g.fail(path, at, "expected no “%s”, in “%s”", n.written, seen)
			}
		}
	}
}
