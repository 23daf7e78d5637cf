package verify

import (
	"errors"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// textRule looks for text or patterns in files, in one of their sections, or
// in the reply. A missing file, section or reply fails, even for a prohibition.
type textRule struct {
	// Path is a path or a pattern; every file that matches must meet the rule.
	Path string `yaml:"path"`
	// Reply, in place of a path, looks in the runtime's reply.
	Reply bool `yaml:"reply"`
	// Section looks only under this heading.
	Section     string `yaml:"section"`
	expectation `yaml:",inline"`
}

func (r *textRule) Prepare(suite SuiteData) error {
	if r.Reply == (r.Path != "") {
		return errors.New("give either a path or reply: true")
	}
	if err := r.compile(); err != nil {
		return err
	}
	if len(r.needles) == 0 {
		return errors.New("give at least one of contains, lacks, matches and avoids")
	}
	if r.Reply {
		return nil
	}
	return validWorkspacePattern(r.Path, suite)
}

func (r *textRule) judge(work *Work, t *tally) {
	if r.Reply {
		if strings.TrimSpace(work.Outcome.Reply) == "" {
			t.fail(InReply, 0, "there is no reply")
		} else {
			r.read(InReply, work.Outcome.Reply, t)
		}
		return
	}
	failUnreadFolders(work, r.Path, t)
	files := work.Outcome.End.Only(tree.Globs{r.Path}).Files()
	if len(files) == 0 {
		failNoFile(work, r.Path, t)
	}
	for _, file := range files {
		if file.Readable() {
			r.read(file.Path, file.Data, t)
		} else {
			t.fail(file.Path, 0, "is a %s, not a file", file.Kind)
		}
	}
}

func (r *textRule) read(path, data string, t *tally) {
	if r.Section == "" {
		r.apply(path, 1, textfile.Decode(data), textfile.Undecodable(data), t)
		return
	}
	doc := artifact.Parse(path, data)
	heading := headingNamed(doc, r.Section)
	nearest := doc.NearestHeading(r.Section)
	switch {
	case heading != nil:
		r.apply(path, heading.Line, "\n"+writtenUnder(doc, heading), textfile.Undecodable(data), t)
	case doc.Refusal() != nil:
		t.fail(path, doc.Refusal().Line, "%s", doc.Refusal().Text)
	case nearest != nil:
		t.fail(path, nearest.Line, "expected a section %q; the nearest is %q", r.Section, nearest.Title())
	default:
		t.fail(path, 0, "expected a section %q", r.Section)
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
