package excerpt

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// style is the SGR parameters of a stretch of text. They name the terminal's own
// colours, so a reel follows its theme.
type style string

const (
	plain   style = ""
	heading style = "1;34"
	strong  style = "1"
	code    style = "36"
	bullet  style = "35"
	faint   style = "2"
	marked  style = "1;33"
)

// These choose colours only. A line is painted alone, since an excerpt may start anywhere.
var (
	headingLine = lazy.MustCompile(`^#{1,6} `)
	listMarker  = lazy.MustCompile(`^\s*([-*+]|\d+[.)]) `)
	tableRule   = lazy.MustCompile(`^\|[-:| ]+$`)
	inlineSpan  = lazy.MustCompile("\\*\\*[^*]+\\*\\*|`[^`]+`")
	yamlKey     = lazy.MustCompile(`^\s*[\w.-]+:`)
)

// painted is a line with a style for each of its bytes.
type painted struct {
	text   string
	styles []style
}

func (p *painted) add(text string, with style) {
	p.text += text
	p.styles = append(p.styles, slices.Repeat([]style{with}, len(text))...)
}

func (p *painted) cover(start, end int, with style) {
	for i := start; i < end; i++ {
		p.styles[i] = with
	}
}

// addProse drops the marks around bold and code, and returns how many it dropped.
func (p *painted) addProse(text string) (dropped int) {
	done := 0
	for _, span := range inlineSpan.FindAllStringIndex(text, -1) {
		marks, with := 2, strong
		if text[span[0]] == '`' {
			marks, with = 1, code
		}
		p.add(text[done:span[0]], plain)
		p.add(text[span[0]+marks:span[1]-marks], with)
		done = span[1]
		dropped += 2 * marks
	}
	p.add(text[done:], plain)
	return dropped
}

// maxLineWidth is more than a screen holds, and bounds the work on one line.
const maxLineWidth = 4000

func paint(line string, frontmatter bool) (p painted) {
	line = ansi.Truncate(printable.Untabbed(line), maxLineWidth, "…")
	switch {
	case line == "---":
		p.add(line, faint)
	case frontmatter:
		p.add(line, plain)
		p.cover(0, len(yamlKey.FindString(line)), code)
	case headingLine.MatchString(line):
		p.add(line, heading)
	case tableRule.MatchString(line):
		p.add(strings.NewReplacer("|", "┼", "-", "─", ":", "─", " ", "─").Replace(strings.TrimSpace(line)), faint)
	case strings.HasPrefix(line, "|"):
		for i, cell := range strings.Split(line, "|") {
			if i > 0 {
				p.add("│", faint)
			}
			dropped := p.addProse(cell)
			p.add(strings.Repeat(" ", dropped), plain)
		}
	default:
		marker := listMarker.FindString(line)
		p.add(marker, bullet)
		p.addProse(line[len(marker):])
	}
	return p
}

func (p *painted) String() string {
	var out strings.Builder
	for start, end := 0, 0; start < len(p.text); start = end {
		for end < len(p.text) && p.styles[end] == p.styles[start] {
			end++
		}
		out.WriteString(p.styles[start].on(p.text[start:end]))
	}
	return out.String()
}

func (s style) on(text string) string {
	if s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + ansi.ResetStyle
}
