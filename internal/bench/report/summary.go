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
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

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
	if whole := joinBlocks(blocks); len(whole) <= free {
		return whole
	}
	byPriority := make([]*block, len(blocks))
	for i := range blocks {
		byPriority[i] = &blocks[i]
	}
	slices.SortStableFunc(byPriority, func(a, b *block) int { return cmp.Compare(a.priority, b.priority) })
	leftOut := map[string]int{}
	for _, b := range byPriority {
		if len(b.text) <= free || b.priority == essential {
			free -= len(b.text)
		} else {
			b.text = ""
			leftOut[b.kind]++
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
	const format = "\nLeft out to stay under GitHub's limit of 1 MiB: %s. To see the whole report: helix-bench %s\n"
	return fmt.Sprintf(format, what, printable.Markdown(o.command))
}
