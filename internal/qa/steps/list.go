package steps

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// meansNone reads both "no rows" and "not any rows" as a count of 0.
func meansNone(c *Call) bool {
	saysAny := strings.Contains(c.words, " any ")
	ok := saysAny == c.negated
	c.negated, c.values["value"] = false, zero()
	return ok
}

func (c Call) countsEntries() bool { return c.test == counts && !c.inLines }

func anyRow() browser.Target { return browser.Target{Kind: browser.Row, By: browser.Unnamed} }

// countEntries counts the rows of a list, or else the elements themselves.
func (w *World) countEntries(ctx context.Context, seen observation, elements []browser.Element, isPage bool) (observation, error) {
	if isPage {
		page, err := w.browser.Look(ctx, anyRow())
		seen.rows = new(len(page.Elements))
		return seen, err
	}
	areRows := !slices.ContainsFunc(elements, func(e browser.Element) bool { return !e.IsRow })
	areLists := !slices.ContainsFunc(elements, func(e browser.Element) bool { return e.Entries == nil })
	switch {
	case areRows, len(elements) > 1 && !areLists:
		seen.rows = new(len(elements))
	case len(elements) == 1 && areLists:
		seen.rows = new(len(elements[0].Entries))
	case len(elements) == 1:
		seen.rows = new(1)
	default:
		return seen, errors.New(seen.what + ` is several lists; name one, or count them with: I should see N "SELECTOR" elements`)
	}
	return seen, nil
}

func texts(elements []browser.Element) []string {
	return each(elements, func(e browser.Element) string { return printable.Squeeze(e.Text) })
}

func lookAtCount(ctx context.Context, w *World, c Call) (observation, error) {
	page, seen, err := w.observeAll(ctx, c.target)
	seen.what = "the page's list of " + strings.TrimPrefix(seen.what, "the ")
	seen.rows, seen.text = new(len(page.Elements)), strings.Join(texts(page.Elements), "\n")
	return seen, err
}

// observeRows gives each row's lines, as the names by which a step may know it.
func (w *World) observeRows(ctx context.Context, c Call, claim string) ([][]string, observation, error) {
	rows := anyRow()
	if c.target.Kind != "" && c.target.Kind != browser.WholePage {
		rows = rows.Within(c.target)
	}
	page, seen, err := w.observeAll(ctx, rows)
	seen.what, seen.text = fmt.Sprintf("the list to show %q%s", c.list, claim), fmt.Sprintf("%q", texts(page.Elements))
	names := func(row browser.Element) []string {
		return append(strings.Split(row.Text, "\n"), printable.Squeeze(row.Text))
	}
	return each(page.Elements, names), seen, err
}

func lookForOnly(ctx context.Context, w *World, c Call) (observation, error) {
	rows, seen, err := w.observeRows(ctx, c, " and nothing else")
	seen.holds = len(rows) == len(c.list)
	for _, value := range c.list {
		at := slices.IndexFunc(rows, func(names []string) bool { return slices.Contains(names, value) })
		if at < 0 {
			seen.holds = false
			break
		}
		rows = slices.Delete(rows, at, at+1)
	}
	return seen, err
}

// lookForOrder allows other rows among the values, unless the step says that the list is those values.
func lookForOrder(ctx context.Context, w *World, c Call) (observation, error) {
	rows, seen, err := w.observeRows(ctx, c, " in that order")
	left := c.list
	for _, names := range rows {
		if len(left) > 0 && slices.Contains(names, left[0]) {
			left = left[1:]
		}
	}
	isWholeList := regexp.MustCompile(` (be|is|are|read) `).MatchString(c.words)
	seen.holds = len(left) == 0 && (!isWholeList || len(rows) == len(c.list))
	return seen, err
}

func meansNoRows(c *Call) bool {
	c.target, c.values["value"] = anyRow(), zero()
	return !c.negated
}

// quotesWhatIsLeft takes "2 items left" for that very text, and not for a count of rows.
func quotesWhatIsLeft(c *Call) bool {
	isPlain := !c.values["value"].Quoted && number(c.text("value")) != nil && strings.HasPrefix(c.text("unit"), "item")
	c.values["value"] = phrase.Value{Text: c.text("value") + " " + c.text("unit") + " left", Quoted: true}
	return isPlain && !c.negated && namesPart(c)
}
