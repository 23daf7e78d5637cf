package present

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tapes/excerpt"
)

// passage is part of a text, with the lines that matter.
type passage struct {
	title, text string
	isMarkdown  bool
	// shown are the numbers of the lines to show; none means all.
	shown, marked []int
	// words, unless nil, matches what stands out within the marked lines.
	words *regexp.Regexp
}

func passageOf(name, data string) passage {
	if textfile.IsBinary(data) {
		data = "(not text)"
	}
	return passage{title: path.Clean(name), text: textfile.Decode(data), isMarkdown: tree.IsMarkdown(name)}
}

// excerptOf is what a :show step asks for.
func excerptOf(s step, data string) passage {
	part := passageOf(s.subject, data)
	part.shown = excerpt.Lines(artifact.Parse(s.subject, data), excerpt.Options{Sections: s.sections, Lines: s.lines})
	part.words = s.mark
	for i, line := range strings.Split(part.text, "\n") {
		isTitle := part.isMarkdown && strings.HasPrefix(line, "# ") // it stands out already
		if s.mark != nil && !isTitle && s.mark.MatchString(line) {
			part.marked = append(part.marked, i+1)
		}
	}
	return part
}

// document shows a passage from its top or, if that would hide the first marked line, from just above it.
func (p *painter) document(part passage) panel {
	return panel{title: part.title, lay: func(width, height int) []row {
		var texts []string
		first := -1
		for _, row := range p.rowsOf(part, width-1) {
			if !slices.ContainsFunc(part.marked, func(line int) bool { return row.First <= line && line <= row.Last }) {
				texts = append(texts, " "+row.Text)
				continue
			}
			if first < 0 {
				first = len(texts)
			}
			text := p.Warn.Render("▌") + typeset.Mark(row.Text, part.words, p.Warn.Bold(true))
			texts = append(texts, typeset.Highlight(fit(text, width), p.Marked))
		}
		if len(texts) > height && first >= height-2 {
			texts = texts[min(first-height/3, len(texts)-height):]
		}
		return atOnce(p.cut(texts, height))
	}}
}

func (p *painter) rowsOf(part passage, width int) (kept []typeset.Row) {
	rows := typeset.Source(p.Styles, part.text, width)
	if part.isMarkdown {
		rows = typeset.Markdown(p.ctx, p.Styles, part.text, width)
	}
	// A row that shows no line, such as a blank one, is kept only between two that are shown.
	var between []typeset.Row
	for _, row := range rows {
		_, shown := slices.BinarySearch(part.shown, row.First)
		switch {
		case row.First == 0 && len(kept) > 0:
			between = []typeset.Row{row}
		case row.First > 0 && (shown || len(part.shown) == 0):
			kept = append(append(kept, between...), row)
			between = nil
		}
	}
	if len(kept) == 0 {
		return []typeset.Row{{Text: p.Muted.Render("(empty)")}}
	}
	return kept
}
