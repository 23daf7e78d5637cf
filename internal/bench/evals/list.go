package evals

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// trigger is a row of a table of trigger cases.
type trigger struct {
	ID            string `json:"id"`
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
}

// list is an evals.json or a set of trigger queries, while it is read.
type list struct {
	*importer
	file   string
	origin string
	rows   []trigger
	rowIDs map[string]bool
}

// addList makes a scenario of each entry, and one table of those that only ask whether the skill triggers.
func (im *importer) addList(file string) error {
	if owner := im.source.owner(file); owner != "" && owner != im.skill {
		return fmt.Errorf("its cases are for the skill %q, and the suite tests %q", owner, im.skill)
	}
	document, err := im.source.document(file)
	if err != nil {
		return err
	}
	entries := whole(document, "evals")
	if document.Root.Kind == yaml.MappingNode {
		top, _ := entries.fields() // it is a mapping
		entries = top.take("evals")
		if name := top.take("skill_name"); name.isSet() && name.value.Value != im.skill {
			im.note(name.place, Ignored, "skill_name: the suite tests %q", im.skill)
		}
		for _, rest := range top {
			im.note(rest.place, Ignored, "%s: the key is unknown", rest.key)
		}
	}
	if !entries.isSet() || entries.value.Kind != yaml.SequenceNode || len(entries.items()) == 0 {
		return errors.New(`it is neither a list of cases nor an object with one as "evals"`)
	}
	l := &list{importer: im, file: file, rowIDs: map[string]bool{}}
	l.origin, _ = within(im.source.root, file)
	for i, entry := range entries.items() {
		im.attempt(entry.place, "the case", func() error { return l.addEntry(entry, strconv.Itoa(i+1)) })
	}
	if len(l.rows) > 0 {
		im.add(scenario{
			ID: "triggers", Title: "Trigger queries", Tags: []string{"trigger"}, Prompt: "{{query}}", origin: l.origin, rows: l.rows,
			Checks: []check{triggerCheck("{{should_trigger}}")},
		})
	}
	return nil
}

func (l *list) addEntry(entry field, number string) error {
	options, err := entry.fields()
	if err != nil {
		return err
	}
	s := scenario{ID: number, origin: l.origin}
	triggers := options.take("should_trigger")
	var description, expected string
	var shouldTrigger bool
	err = cmp.Or(
		decode(options.take("id"), &s.ID),
		decode(options.take("eval_name", "name"), &s.Name),
		decode(triggers, &shouldTrigger),
		decode(options.take("prompt", "query"), &s.Prompt),
		decodeList(options.take("tags"), &s.Tags),
		decode(options.take("description"), &description),
		decode(options.take("expected_output"), &expected),
	)
	if err != nil {
		return err
	}
	s.Prompt = strings.TrimSpace(s.Prompt)
	if s.Prompt == "" {
		return errors.New("it has no prompt")
	}
	if err := l.addFiles(&s, options.take("files")); err != nil {
		return err
	}
	if s.Checks, err = l.rubrics(options); err != nil {
		return err
	}
	s.Title = cmp.Or(strings.TrimSpace(s.Name), s.Prompt)
	s.Summary = summary(description, expected)
	if strings.TrimSpace(expected) != "" && len(s.Checks) == 0 {
		only := rubric(expected)
		only.ID, only.Title = "expected-output", "The output is as expected"
		s.Checks = []check{only}
		s.Summary = summary(description, "")
	}
	hasLabels := len(s.Tags) > 0 || s.Name != "" || s.Summary != ""
	isRow := len(s.Checks) == 0 && s.start.Len() == 0 && !hasLabels
	switch {
	case triggers.isSet() && isRow:
		l.rows = append(l.rows, trigger{claim(l.rowIDs, s.ID), s.Prompt, shouldTrigger})
		return nil
	case triggers.isSet():
		s.Checks = append(s.Checks, triggerCheck(strconv.FormatBool(shouldTrigger)))
	case len(s.Checks) == 0:
		return errors.New("it has no expectations, assertions, expected_output or should_trigger")
	}
	if s.Name == s.ID {
		s.Name = ""
	}
	l.add(s)
	return nil
}

// addFiles stages each input file at the path by which the case lists it, and tells the agent of them, as both dialects do.
func (l *list) addFiles(s *scenario, files field) error {
	var names []string
	for _, item := range files.items() {
		var name string
		if err := decode(item, &name); err != nil {
			return err
		}
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		read, err := l.inputFiles(name)
		if err != nil {
			return item.errorf("files: %w", err)
		}
		for _, file := range read.Files() {
			if path.Base(file.Path) == filepath.Base(l.file) {
				return item.errorf("files: %s would show the agent what is expected", file.Path)
			}
		}
		s.start = s.start.With(read.Files()...)
		names = append(names, name)
	}
	if len(names) > 0 {
		s.Contract = "Input files: " + strings.Join(names, ", ")
	}
	return nil
}

// inputFiles looks in the skill's folder, as the conventions say, and then where authors also put them.
func (l *list) inputFiles(name string) (tree.Tree, error) {
	own := filepath.Dir(l.file)
	dirs := []string{cmp.Or(l.source.skills[l.skill], l.source.root), own, filepath.Join(own, ".."), l.source.root}
	for _, dir := range dirs {
		if exists(dir, name) {
			return l.source.files(dir, name)
		}
	}
	return l.source.files(dirs[0], name)
}

// expectationKey matches the keys that authors add for further expectations.
var expectationKey = lazy.MustCompile(`(?i)expect|assert|check|criteri|rubric|grad|must|should|requir|forbid|fail|anti|avoid|not_`)

// rubrics makes one of each expectation, and of each unknown key that may hold one. It notes the other keys.
func (l *list) rubrics(options fields) (checks []check, err error) {
	for _, item := range append(options.take("expectations").items(), options.take("assertions").items()...) {
		c, err := l.expectation(item)
		if err != nil {
			return nil, err
		}
		c.ID = cmp.Or(c.ID, strconv.Itoa(len(checks)+1))
		checks = append(checks, c)
	}
	for _, rest := range options {
		isEmpty := len(rest.value.Content) == 0 && strings.TrimSpace(rest.value.Value) == ""
		if isEmpty || !expectationKey.MatchString(rest.key) {
			l.note(rest.place, Ignored, "%s: the key is unknown", rest.key)
			continue
		}
		l.note(rest.place, Rubric, "the key %s is unknown, and may hold an expectation, so a rubric quotes it", rest.key)
		c := rubric("The work meets this.\n" + (&fields{rest}).describe())
		c.ID, c.Title = rest.key, rest.key
		checks = append(checks, c)
	}
	return checks, nil
}

// expectation reads a sentence, or an object that has one.
func (l *list) expectation(item field) (c check, err error) {
	var id, statement string
	if item.value.Kind != yaml.MappingNode {
		err = decode(item, &statement)
	} else {
		options, _ := item.fields() // it is a mapping
		err = decode(options.take("text", "description", "assertion", "expectation", "statement", "check"), &statement)
		err = cmp.Or(err, decode(options.take("id", "name"), &id))
		for _, rest := range options {
			l.note(rest.place, Changed, "%s: the key is unknown, so the rubric quotes it", rest.key)
		}
		statement = cmp.Or(statement, id) + "\n" + options.describe()
	}
	c = rubric(statement)
	if err == nil && c.With.Statement == "" {
		err = item.errorf("%s is empty", item.key)
	}
	c.ID, c.Title = id, c.With.Statement
	return c, err
}
