package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// block is a piece of markdown that a step summary keeps or leaves out whole.
type block struct {
	text string
	// kind names the block in the count of what was left out.
	kind     string
	priority priority
}

// priority orders blocks from the most to the least important.
type priority int

const (
	essential priority = iota // the verdict, and the tables' headers
	failingRow
	note
	failingFinding
	otherFinding
	otherRow
)

// Markdown is the whole report, as GitHub's markdown.
func (o Outline) Markdown() string { return joinBlocks(o.blocks()) }

func joinBlocks(blocks []block) string {
	var out strings.Builder
	for _, b := range blocks {
		out.WriteString(b.text)
	}
	return out.String()
}

func (o Outline) blocks() []block {
	facts := printable.Markdown(joinFacts(o.Facts))
	blocks := []block{{text: fmt.Sprintf("## %s\n\n**%s**\n\n%s\n", printable.Markdown(o.Title), o.Verdict.markdownLine(), facts)}}
	for _, t := range o.Tables {
		blocks = append(blocks, block{text: "\n" + markdownRow(t[0]) + "|" + strings.Repeat("---|", len(t[0])) + "\n"})
		for _, row := range t[1:] {
			b := block{markdownRow(row), "table row", otherRow}
			if slices.ContainsFunc(row, entry.isFailure) {
				b.priority = failingRow
			}
			blocks = append(blocks, b)
		}
	}
	if len(o.Findings) > 0 {
		blocks = append(blocks, block{text: "\n"})
	}
	for _, finding := range o.Findings {
		b := block{finding.nested("", entry.markdownItem), "finding", otherFinding}
		if finding.isFailure() {
			b.priority = failingFinding
		}
		blocks = append(blocks, b)
	}
	for _, text := range o.Notes {
		blocks = append(blocks, block{"\n" + printable.Markdown(text) + "\n", "note", note})
	}
	return blocks
}

func (e entry) isFailure() bool { return e.Status == recordings.Fail || e.Status == recordings.Error }

func markdownRow(row []entry) string {
	cells := make([]string, len(row))
	for i, e := range row {
		cells[i] = e.markdownLine()
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// markdownItem is never empty, since a lone dash would make a heading of the line above it.
func (e entry) markdownItem() string { return "- " + cmp.Or(e.markdownLine(), "(empty)") }

func (e entry) markdownLine() string {
	if e.Status == "" {
		return printable.Markdown(e.Text)
	}
	return printable.Markdown(verdict.Mark(e.Status) + " " + e.Text)
}
