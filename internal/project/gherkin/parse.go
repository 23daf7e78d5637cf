package gherkin

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
)

// Parse reads a story's markdown. If it breaks rules, the error is of type Findings.
func Parse(path, data string) (Story, error) {
	story := Story{Path: path}
	if line := textfile.Undecodable(data); line > 0 {
		return story, reject(path, line, Unreadable, textfile.OtherEncoding)
	}
	lines, first, err := fenced(path, textfile.Decode(data))
	if err != nil {
		return story, err
	}
	ids := &messages.Incrementing{}
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(strings.Join(lines, "\n")), ids.NewId)
	if err != nil {
		return story, syntaxError(path, lines, err)
	}
	if document.Feature == nil {
		return story, reject(path, first, OneFeature, "there is no Feature")
	}
	index := inspect(path, lines, document.Feature)
	if len(index.findings) > 0 {
		return story, index.findings
	}
	story.Feature = document.Feature.Name
	pickles := gherkin.Pickles(*document, path, ids.NewId)
	for i, name := range index.uniqueNames(pickles) {
		scenario := Scenario{Story: path, Name: name, Number: i + 1, Line: int(pickles[i].Location.Line)}
		scenario.Golden = pickles[i].AstNodeIds[0] == index.golden
		for _, tag := range pickles[i].Tags {
			scenario.Tags = append(scenario.Tags, tag.Name)
		}
		for _, step := range pickles[i].Steps {
			scenario.Steps = append(scenario.Steps, index.step(step))
		}
		story.Scenarios = append(story.Scenarios, scenario)
	}
	return story, nil
}

// uniqueNames gives each scenario a distinct name, since its issue is found by name.
// Rows of an outline that share a name are told apart by their values, not their position.
func (x *index) uniqueNames(pickles []*messages.Pickle) (names []string) {
	shared, taken := map[string]int{}, map[string]int{}
	for _, pickle := range pickles {
		shared[printable.Line(pickle.Name)]++
	}
	for _, pickle := range pickles {
		name := cmp.Or(pickle.Name, "Unnamed scenario")
		ids := pickle.AstNodeIds
		isAmbiguous := pickle.Name == x.names[ids[0]] || shared[printable.Line(pickle.Name)] > 1
		if len(ids) > 1 && isAmbiguous {
			name += " [" + x.names[ids[1]] + "]"
		}
		for plain := name; taken[printable.Line(name)] > 0; {
			taken[printable.Line(plain)]++
			name = fmt.Sprintf("%s (%d)", plain, taken[printable.Line(plain)])
		}
		taken[printable.Line(name)]++
		names = append(names, name)
	}
	return names
}

// buriedFence matches the opening of a fence that markdown reads as text: in HTML, or in indented code.
var buriedFence = lazy.MustCompile("(?im)^[ \t]*(```+|~~~+)[ \t]*gherkin\\b[^`\n]*$")

func meansGherkin(language string) bool {
	return Resembles(language, "gherkin") || strings.Contains(language, "gherkin") || language == "feature" || language == "cucumber"
}

// fenced returns the markdown's lines with all but those of its gherkin fences
// blanked, so that the parser's line numbers are the file's.
func fenced(path, text string) (lines []string, first int, err error) {
	body, err := markdown.Parse(text, 1)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	for _, unit := range body.Units {
		language, _, _ := strings.Cut(strings.ToLower(printable.Squeeze(unit.Language)), " ")
		if at := buriedFence.FindStringIndex(unit.Source); at != nil && language == "" {
			line := unit.Line + strings.Count(unit.Source[:at[0]], "\n")
			return nil, 0, reject(path, line, NoFence, "markdown does not read this as a fence; put a blank line above it, and no indent")
		}
		if unit.Kind != markdown.Code || !meansGherkin(language) {
			continue
		}
		if language != "gherkin" {
			return nil, 0, reject(path, unit.Line-1, NoFence, "this fence is marked %q; did you mean gherkin?", language)
		}
		first = cmp.Or(first, unit.Line, 1)
		lines = append(lines, make([]string, max(0, unit.Line-1-len(lines)))...)
		for line := range strings.SplitSeq(unit.Source, "\n") {
			lines = append(lines, line)
			if len(line) >= bufio.MaxScanTokenSize-1 {
				return nil, 0, reject(path, len(lines), OneLine, "this line is longer than the limit of 64 KiB")
			}
		}
	}
	if first == 0 {
		return nil, 0, reject(path, 1, NoFence, "there is no ```gherkin fence")
	}
	return lines, first, nil
}

func syntaxError(path string, lines []string, err error) error {
	match := regexp.MustCompile(`\((\d+):\d+\): (.*)`).FindStringSubmatch(err.Error())
	if match == nil {
		return reject(path, 1, OneLine, "%s", printable.Clip(err.Error(), 200))
	}
	number, _ := strconv.Atoi(match[1])
	number = max(1, min(number, len(lines)))
	word, message := firstWord(lines[number-1]), match[2]
	switch {
	case strings.Contains(message, "#FeatureLine"):
		return reject(path, number, OneFeature, "expected Feature: before %q", word)
	case strings.HasPrefix(message, "Language not supported"):
		return reject(path, number, OneFeature, "%s", message)
	case strings.HasPrefix(word, "Feature:"):
		return reject(path, number, OneFeature, "a second Feature begins here; give it a story of its own")
	case strings.Contains(message, "cell count") && inExamples(lines[:number]):
		return reject(path, number, Examples, "%s", message)
	case strings.HasPrefix(message, "expected:"):
		return reject(path, number, OneLine, "%q is not a step; a step is one line that starts with Given, When, Then, And or But", word)
	}
	return reject(path, number, OneLine, "%s", printable.Clip(message, 200))
}

// inExamples reports whether the table that lines end with stands under Examples.
func inExamples(lines []string) bool {
	above := ""
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '|' && line[0] != '#' {
			above = line
		}
	}
	return strings.HasPrefix(above, "Examples:") || strings.HasPrefix(above, "Scenarios:")
}

func (x *index) step(from *messages.PickleStep) Step {
	step := x.steps[from.AstNodeIds[0]]
	step.Text = from.Text
	argument := cmp.Or(from.Argument, &messages.PickleStepArgument{})
	if argument.DocString != nil {
		step.Doc = &argument.DocString.Content
	}
	if argument.DataTable != nil {
		for _, row := range argument.DataTable.Rows {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, cell.Value)
			}
			step.Table = append(step.Table, cells)
		}
	}
	return step
}

// firstWord is what a message quotes of a line, since the rest may hold a password.
func firstWord(line string) string {
	word, _, more := strings.Cut(printable.Squeeze(line), " ")
	if more {
		word += " …"
	}
	return word
}
