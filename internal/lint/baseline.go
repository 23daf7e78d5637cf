package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// BaselineName is the baseline's usual name, at the project's top.
const BaselineName = ".helix-lint-baseline.json"

const (
	baselineSchema = 1
	maxBaseline    = 64 * disk.MiB
)

// BaselineOptions choose the file of findings that an owner has accepted. The zero value reads the usual one, if it exists.
type BaselineOptions struct {
	// Path replaces the usual file. It must exist, unless it is to be written.
	Path string
	// Write replaces the file with all that is found, and Ignore leaves it unread.
	Write, Ignore bool
}

// BaselineReport says what the baseline did.
type BaselineReport struct {
	Path    string `json:"path"`
	Written bool   `json:"written"`
	// Accepted counts the findings that it keeps out of the report.
	Accepted int `json:"accepted"`
	// Stale are its entries that match no finding.
	Stale []Entry `json:"stale"`
}

// Entry is an accepted finding. It has no line, so that lines may move.
type Entry struct {
	// Path is relative to the project's top.
	Path  string `json:"path"`
	Rule  Rule   `json:"rule"`
	About string `json:"about,omitempty"`
	// Context only decides which of several like findings is the new one.
	Context string `json:"context,omitempty"`
}

// String is "path: rule: about".
func (e Entry) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", e.Path, e.Rule, e.About), ": ")
}

// entry is decoded as the baseline's text is, so that a name with a separate accent still matches.
func (f Finding) entry() Entry {
	return Entry{Path: textfile.Decode(f.Path), Rule: f.Rule, About: textfile.Decode(f.about), Context: f.context}
}

type baselineFile struct {
	Schema   int     `json:"schema"`
	Findings []Entry `json:"findings"`
}

// apply returns the findings that are new. The report is nil when there is no baseline.
func (o BaselineOptions) apply(findings []Finding, p project) ([]Finding, *BaselineReport, error) {
	path := cmp.Or(o.Path, p.where(BaselineName))
	report := &BaselineReport{Path: cmp.Or(o.Path, p.relative(BaselineName)), Written: o.Write, Stale: []Entry{}}
	switch {
	case o.Write:
		report.Accepted = len(findings)
		return nil, report, writeBaseline(path, findings)
	case o.Ignore, o.Path == "" && !p.has(BaselineName):
		return findings, nil, nil
	}
	entries, err := readBaseline(path)
	if err != nil {
		return nil, nil, err
	}
	fresh, unused := pairOff(findings, entries, func(e Entry) Entry { return e })
	fresh, unused = pairOff(fresh, unused, func(e Entry) Entry { return Entry{Path: e.Path, Rule: e.Rule, About: e.About} })
	report.Accepted = len(findings) - len(fresh)
	report.Stale = append(report.Stale, unused...)
	return fresh, report, nil
}

// pairOff lets each entry take one finding with the same key, and returns what is left of both.
func pairOff(findings []Finding, entries []Entry, key func(Entry) Entry) (fresh []Finding, unused []Entry) {
	left := map[Entry]int{}
	for _, entry := range entries {
		left[key(entry)]++
	}
	for _, finding := range findings {
		wanted := key(finding.entry())
		if left[wanted] == 0 {
			fresh = append(fresh, finding)
		} else {
			left[wanted]--
		}
	}
	for _, entry := range entries {
		if left[key(entry)] > 0 {
			left[key(entry)]--
			unused = append(unused, entry)
		}
	}
	return fresh, unused
}

// writeBaseline puts one entry on a line, in an order that no move of a line changes, so that it diffs and merges well.
func writeBaseline(path string, findings []Finding) error {
	lines := make([]string, len(findings))
	for i, finding := range findings {
		line, err := json.Marshal(finding.entry())
		if err != nil {
			return err
		}
		lines[i] = "\n  " + string(line)
	}
	slices.Sort(lines)
	text := fmt.Sprintf("{\"schema\": %d, \"findings\": [%s\n]}\n", baselineSchema, strings.Join(lines, ","))
	return disk.Write(path, text, 0o644)
}

func readBaseline(path string) ([]Entry, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such baseline; --write-baseline makes one", path)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: the baseline is not a regular file", path)
	}
	data, err := disk.Read(path, maxBaseline)
	if err != nil {
		return nil, err
	}
	if err := textfile.Check(path, data); err != nil {
		return nil, err
	}
	entries, err := parseBaseline(textfile.Decode(data))
	if err != nil {
		return nil, fmt.Errorf("%s: the baseline is damaged: %w; restore it, or replace it with --write-baseline", path, err)
	}
	return entries, nil
}

func parseBaseline(text string) ([]Entry, error) {
	var file baselineFile
	err := json.Unmarshal([]byte(text), &file)
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(offset-1, 0)], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", lineAt(syntax.Offset), err)
	}
	if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d: unexpected %s", lineAt(shape.Offset), shape.Value)
	}
	if err != nil || file.Schema != baselineSchema || file.Findings == nil {
		return nil, fmt.Errorf(`it needs "schema": %d and a list of "findings"`, baselineSchema)
	}
	for i, entry := range file.Findings {
		if entry.Path == "" {
			return nil, fmt.Errorf("entry %d has no path", i+1)
		}
		if err := checkRuleName(string(entry.Rule)); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return file.Findings, nil
}
