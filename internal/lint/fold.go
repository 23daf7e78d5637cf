package lint

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// fewestForHabit is how often a thing must recur before it is taken for a way of writing.
	fewestForHabit = 3
	habitText      = "%d of the %d %s files, of which this is the first, have no section %s"
)

// folder says once what has one cause. It runs after the baseline, which therefore knows each finding singly.
type folder struct {
	// files has each live artifact of a type by its path, and counts how many have each type's name.
	files  map[string]*file
	counts map[string]int
}

// fold takes findings in order of path and line, and keeps that order.
func fold(findings []Finding, flows []*flow) []Finding {
	f := folder{files: map[string]*file{}, counts: map[string]int{}}
	for _, flow := range flows {
		for _, file := range flow.files {
			if file.live && file.expected != nil {
				f.files[file.Path] = file
				f.counts[file.expected.Name]++
			}
		}
	}
	together := func(Finding) string { return "" }
	bySection := func(one Finding) string { return f.files[one.Path].expected.Name + "\n" + one.Target }
	byFiles := func(one Finding) string { return fmt.Sprint(one.Path, one.Paths) }
	byText := func(one Finding) string { return one.Path + "\n" + one.Text }
	byLine := func(one Finding) string { return fmt.Sprint(one.Path, ":", one.Line) }

	findings = foldBy(findings, OldKey, together, foldOldKeys)
	findings = foldBy(findings, MissingSection, bySection, f.foldHabit)
	findings = foldBy(findings, MissingSection, byFiles, f.foldSections)
	findings = foldBy(findings, Placeholder, byLine, foldLine)
	return foldBy(findings, Placeholder, byText, foldRepeats)
}

// foldBy groups a rule's findings by a key. Where merge makes one finding of a group, it takes the place of the first.
func foldBy(findings []Finding, rule Rule, key func(Finding) string, merge func([]Finding) (Finding, bool)) []Finding {
	groups := map[string][]Finding{}
	for _, finding := range findings {
		if finding.Rule == rule {
			groups[key(finding)] = append(groups[key(finding)], finding)
		}
	}
	merged := map[string]Finding{}
	for name, group := range groups {
		if len(group) == 1 {
			continue
		}
		if one, ok := merge(group); ok {
			merged[name] = one
		}
	}
	folded := []Finding{}
	said := map[string]bool{}
	for _, finding := range findings {
		if finding.Rule != rule {
			folded = append(folded, finding)
			continue
		}
		one, isMerged := merged[key(finding)]
		switch {
		case !isMerged:
			folded = append(folded, finding)
		case !said[key(finding)]:
			said[key(finding)] = true
			folded = append(folded, one)
		}
	}
	return folded
}

// forAll is the first finding of a group, speaking for all of its files.
func forAll(group []Finding, format string, args ...any) Finding {
	first := group[0].saying(format, args...)
	for _, finding := range group {
		first.Paths = append(first.Paths, finding.Path)
	}
	return first
}

func foldOldKeys(group []Finding) (Finding, bool) {
	return forAll(group, "%d files, of which this is the first, use %s", len(group), oldKeyAdvice), true
}

// foldHabit merges a section that at least half of a type's documents lack.
func (f folder) foldHabit(group []Finding) (Finding, bool) {
	kind := f.files[group[0].Path].expected
	total := f.counts[kind.Name]
	if len(group) < fewestForHabit || 2*len(group) < total {
		return Finding{}, false
	}
	return forAll(group, habitText, len(group), total, kind.Title, strconv.Quote(group[0].Target)), true
}

// foldSections merges the sections that the same files all lack, or one file with a layout of its own.
func (f folder) foldSections(group []Finding) (Finding, bool) {
	first := group[0]
	file := f.files[first.Path]
	sections := make([]string, len(group))
	for i, finding := range group {
		sections[i] = strconv.Quote(finding.Target)
	}
	names := strings.Join(sections, ", ")
	if first.Paths != nil {
		return first.saying(habitText, len(first.Paths), f.counts[file.expected.Name], file.expected.Title, names), true
	}
	return first.saying("the %s has a layout of its own, with no section %s", file.expected.Title, names), file.ownLayout
}

// foldRepeats merges the same template text throughout a file.
func foldRepeats(group []Finding) (Finding, bool) {
	return group[0].saying("%s, here and on %d more lines", group[0].Text, len(group)-1), len(group) >= fewestForHabit
}

// foldLine keeps the first placeholder of a line.
func foldLine(group []Finding) (Finding, bool) { return group[0], true }
