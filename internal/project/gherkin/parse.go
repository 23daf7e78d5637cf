package gherkin

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// Parse reads a story's markdown, in any encoding. Its error holds a
// *Rejection for each breach of a rule.
func Parse(path, data string) (Story, error) {
	story := Story{Path: path}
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
	if len(index.faults) > 0 {
		return story, errors.Join(index.faults...)
	}
	story.Feature = document.Feature.Name
	pickles := gherkin.Pickles(*document, path, ids.NewId)
	for i, name := range index.uniqueNames(pickles) {
		scenario := index.scenario(pickles[i])
		scenario.Name, scenario.Number = name, i+1
		story.Scenarios = append(story.Scenarios, scenario)
	}
	return story, nil
}

// uniqueNames tie scenarios to their issues, so no two may read alike. A row
// that its name does not tell apart is known by its values, and not by its place.
func (x *index) uniqueNames(pickles []*messages.Pickle) (names []string) {
	shared, taken := map[string]int{}, map[string]int{}
	for _, pickle := range pickles {
		shared[printable.Line(pickle.Name)]++
	}
	for _, pickle := range pickles {
		name := cmp.Or(pickle.Name, "Unnamed scenario")
		if ids := pickle.AstNodeIds; len(ids) > 1 && (pickle.Name == x.names[ids[0]] || shared[printable.Line(pickle.Name)] > 1) {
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

// buriedFence is the opening of a fence where it is only text: in HTML, or in indented code.
var buriedFence = regexp.MustCompile("(?im)^[ \t]*(```+|~~~+)[ \t]*gherkin\\b[^`\n]*$")

func meansGherkin(language string) bool {
	return phrase.Resembles(language, "gherkin") || strings.Contains(language, "gherkin") || language == "feature" || language == "cucumber"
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
		if first == 0 {
			first = max(unit.Line, 1)
		}
		lines = append(lines, make([]string, max(0, unit.Line-1-len(lines)))...)
		for line := range strings.SplitSeq(unit.Source, "\n") {
			if lines = append(lines, line); len(line) >= bufio.MaxScanTokenSize-1 {
				return nil, 0, reject(path, len(lines), OneLine, "this line is longer than the limit of 64 KiB")
			}
		}
	}
	if first == 0 {
		return nil, 0, reject(path, 1, NoFence, "there is no ```gherkin fence")
	}
	return lines, first, nil
}

// syntaxError gives the parser's first complaint the nearest of the rules.
func syntaxError(path string, lines []string, err error) error {
	match := regexp.MustCompile(`\((\d+):\d+\): (.*)`).FindStringSubmatch(err.Error())
	if match == nil {
		return reject(path, 1, OneLine, "%s", printable.Clip(err.Error(), 200))
	}
	number, _ := strconv.Atoi(match[1])
	number = max(1, min(number, len(lines)))
	line, complaint := printable.Clip(lines[number-1], 60), match[2]
	switch {
	case strings.Contains(complaint, "#FeatureLine"):
		return reject(path, number, OneFeature, "expected Feature: before %q", line)
	case strings.HasPrefix(complaint, "Language not supported"):
		return reject(path, number, OneFeature, "%s", complaint)
	case strings.HasPrefix(line, "Feature:"):
		return reject(path, number, OneFeature, "a second Feature begins here; give it a story of its own")
	case strings.Contains(complaint, "cell count") && inExamples(lines[:number]):
		return reject(path, number, Examples, "%s", complaint)
	case strings.HasPrefix(complaint, "expected:"):
		return reject(path, number, OneLine, "%q is not a step; a step is one line that starts with Given, When, Then, And or But", line)
	}
	return reject(path, number, OneLine, "%s", printable.Clip(complaint, 200))
}

// inExamples reports whether the table that lines end with stands under Examples.
func inExamples(lines []string) bool {
	above := ""
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '|' && line[0] != '#' {
			above = line
		}
	}
	return strings.HasPrefix(above, "Examples:") || strings.HasPrefix(above, "Scenarios:")
}

func (x *index) scenario(pickle *messages.Pickle) Scenario {
	scenario := Scenario{Story: x.path, Line: int(pickle.Location.Line), Golden: pickle.AstNodeIds[0] == x.golden}
	for _, from := range pickle.Steps {
		step := x.steps[from.AstNodeIds[0]]
		step.Text = from.Text
		if from.Argument != nil {
			attach(&step, from.Argument)
		}
		scenario.Steps = append(scenario.Steps, step)
	}
	return scenario
}

func attach(step *Step, argument *messages.PickleStepArgument) {
	if argument.DocString != nil {
		step.Doc = &argument.DocString.Content
	}
	if argument.DataTable == nil {
		return
	}
	for _, row := range argument.DataTable.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Value)
		}
		step.Table = append(step.Table, cells)
	}
}
