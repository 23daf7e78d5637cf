package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/render"
)

// search is a phrase, with the rows of the page on which it begins.
type search struct {
	phrase  string
	pattern *regexp.Regexp
	rows    []int
	current int
}

func (s *search) update(page render.Page) {
	s.rows = page.Search(s.phrase)
	s.current = pane.Clamp(s.current, 0, len(s.rows)-1)
}

// askSearch goes to the first match below the top of the view, as the user types.
func (p *Pane) askSearch() {
	from := p.top
	find := func(phrase string) {
		p.top = from
		p.find = search{phrase: render.Fold(phrase)}
		p.find.pattern, _ = regexp.Compile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(p.find.phrase), " ", " +"))
		p.find.update(p.page)
		p.find.current, _ = slices.BinarySearch(p.find.rows, from)
		p.stepMatch(0)
	}
	find("")
	p.host.Ask(&dialog.Input{Prompt: "Search ", Change: find, Cancel: func() { find("") }})
}

func (p *Pane) stepMatch(step int) {
	if n := len(p.find.rows); n > 0 {
		p.find.current = (p.find.current + step + n) % n
		row := p.find.rows[p.find.current]
		p.reveal(row, row+1)
	}
}

// highlight marks the phrase in a row. The current match is underlined too.
func (s *search) highlight(c *pane.Canvas, row int, text string) string {
	i, found := slices.BinarySearch(s.rows, row)
	if !found || s.pattern == nil {
		return text
	}
	style := c.Match.Underline(i == s.current).Bold(i == s.current)
	plain := pane.Plain(text)
	matches := s.pattern.FindAllStringIndex(plain, -1)
	if len(matches) == 0 {
		// The phrase runs on to the next row.
		plain = strings.TrimRight(plain, " ")
		matches = [][]int{{strings.LastIndexByte(plain, ' ') + 1, len(plain)}}
	}
	var ranges []lipgloss.Range
	for _, match := range matches {
		ranges = append(ranges, lipgloss.NewRange(pane.Width(plain[:match[0]]), pane.Width(plain[:match[1]]), style))
	}
	return lipgloss.StyleRanges(text, ranges...)
}

func (s *search) status(c *pane.Canvas) string {
	phrase := pane.Clip(pane.Safe(s.phrase), 16)
	switch {
	case s.phrase == "":
		return ""
	case len(s.rows) == 0:
		return c.Warn.Render(fmt.Sprintf("no “%s” here", phrase))
	}
	return c.Warn.Render(fmt.Sprintf("“%s” %d of %d", phrase, s.current+1, len(s.rows)))
}
