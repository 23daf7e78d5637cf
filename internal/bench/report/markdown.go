package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
)

// block is a piece of markdown that a step summary keeps or leaves out whole.
type block struct {
	text string
	// kind names the block in the count of what was left out.
	kind     string
	priority int
}

// The priorities of blocks, from the most to the least important.
const (
	essential = iota // the verdict, and the tables' headers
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
	o = o.withHints(hint.Flags{}) // markdown is published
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
	if e.Status != "" {
		e.Text = verdict.Mark(e.Status) + " " + e.Text
	}
	return printable.Markdown(e.Text)
}

// maxSummary is the size at which GitHub drops a step's whole summary.
const maxSummary = disk.MiB

// AppendSummary adds as much of the report as fits to a GitHub step summary. If that fails, the file stays
// as it was. It is appended to and not replaced, since the step's shell may hold it open.
func (o Outline) AppendSummary(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// The blank line ends whatever paragraph or table the file ends with.
	const separator = "\n\n"
	room := maxSummary - 1 - len(separator) - int(info.Size())
	text := o.summary(room)
	if len(text) > room {
		return errors.New("it is already at GitHub's limit of 1 MiB")
	}
	if _, err := file.WriteString(separator + text); err != nil {
		_ = file.Truncate(info.Size())
		return err
	}
	return file.Close()
}

// summary is the most important blocks that fit in room bytes, in their usual order.
// It leaves a quarter of the room for later commands of the step.
func (o Outline) summary(room int) string {
	blocks := o.blocks()
	free := room * 3 / 4
	leftOut := map[string]int{}
	for priority := range otherRow + 1 {
		for i, b := range blocks {
			switch {
			case b.priority != priority:
			case len(b.text) <= free || priority == essential:
				free -= len(b.text)
			default:
				blocks[i].text = ""
				leftOut[b.kind]++
			}
		}
	}
	text := joinBlocks(blocks)
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(leftOut)) {
		counts = append(counts, figure.Count(leftOut[kind], kind))
	}
	if len(counts) > 0 {
		text += o.leftOutNotice(strings.Join(counts, ", "))
	}
	if len(text) > room {
		return "**" + o.Verdict.markdownLine() + "**\n" + o.leftOutNotice("the rest")
	}
	return text
}

func (o Outline) leftOutNotice(what string) string {
	const format = "\nLeft out to stay under GitHub's limit of 1 MiB: %s. To see the whole report: %s\n"
	return fmt.Sprintf(format, what, printable.Markdown(o.command.Published()))
}
