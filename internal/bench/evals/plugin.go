package evals

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// unusedSettings say, for each setting that a scenario has no place for, what stands in for it.
func unusedSettings() map[string]string {
	return map[string]string{
		"runs":                 "give run --trials",
		"timeout_seconds":      "give run --timeout",
		"max_turns":            "only time and tokens bound a turn",
		"model":                "a runtime's settings name its model",
		"allowed_tools":        "each runtime has its usual tools",
		"disallowed_tools":     "each runtime has its usual tools",
		"plugins":              "give run --skill",
		"artifact_publish":     "nothing is published",
		"growthbook_overrides": "only Claude Code has such switches",
	}
}

var (
	knownVersion = lazy.MustCompile(`^[01](\.|$)`)
	evalVariable = lazy.MustCompile(`^EVAL_[A-Z0-9_]*$`)
)

func (im *importer) addCase(ctx context.Context, c *pluginCase) error {
	if c.err != nil {
		return c.err
	}
	s, err := im.request(c)
	if err != nil {
		return err
	}
	if err := im.refuseMocks(c); err != nil {
		return err
	}
	if len(c.graders) == 0 {
		return at(c.dir).errorf("it has no grader")
	}
	if s.start, err = im.startOf(ctx, c); err != nil {
		return err
	}
	for _, g := range c.graders {
		converted, err := im.convert(g, s.start)
		if err != nil {
			return err
		}
		s.Checks = append(s.Checks, converted)
	}
	for _, path := range c.skipped {
		im.note(at(path), Ignored, "a grader is a markdown file with frontmatter, and this is not")
	}
	for _, rest := range c.settings {
		im.note(rest.place, Ignored, "%s: %s", rest.key, cmp.Or(unusedSettings()[rest.key], "the key is unknown"))
	}
	im.add(s)
	return nil
}

// request makes all of a scenario but its start tree and checks.
func (im *importer) request(c *pluginCase) (s scenario, err error) {
	s.Title = folderName(c.dir)
	s.origin, _ = within(im.source.root, c.dir)
	version := c.settings.take("schema_version")
	env := c.settings.take("env")
	system := c.settings.take("append_system_prompt")
	history := c.settings.take("history_file")
	number := "1"
	var description, expected string
	err = cmp.Or(
		decode(version, &number),
		decode(env, &s.Env),
		decode(system, &s.Contract),
		decode(c.settings.take("name"), &s.Title),
		decode(c.settings.take("prompt"), &s.Prompt),
		decodeList(c.settings.take("tags"), &s.Tags),
		decode(c.settings.take("description"), &description),
		decode(c.settings.take("expected_outcome"), &expected),
	)
	s.ID = s.Title
	s.Prompt = strings.TrimSpace(s.Prompt)
	s.Contract = strings.TrimSpace(s.Contract)
	s.Summary = summary(description, expected)
	switch {
	case err != nil:
		return s, err
	case !knownVersion.MatchString(number):
		return s, version.errorf("schema_version is %s, and only 1.x is known", number)
	case history.isSet():
		return s, history.errorf("history_file resumes a session of Claude Code; write the user's messages as a scenario's conversation")
	case s.Prompt == "":
		return s, at(c.dir).errorf("it has no prompt")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if !evalVariable.MatchString(name) {
			return s, env.errorf("env sets %s, and a case may set only EVAL_ variables", name)
		}
	}
	if s.Contract != "" {
		im.note(system.place, Changed, "append_system_prompt is the contract, which follows the user's prompt")
	}
	return s, nil
}

func summary(description, expected string) string {
	if expected = strings.TrimSpace(expected); expected != "" {
		expected = "Expected: " + expected
	}
	return strings.TrimSpace(strings.TrimSpace(description) + "\n\n" + expected)
}

// refuseMocks refuses a case with mock servers of its own, and notes those that it shares with others.
func (im *importer) refuseMocks(c *pluginCase) error {
	if exists(c.dir, mocksFolder) {
		return at(c.dir, mocksFolder).errorf("it needs mock MCP servers, and no runtime is given any")
	}
	for dir := filepath.Join(c.dir, ".."); ; dir = filepath.Join(dir, "..") {
		relative, inside := within(im.source.root, dir)
		isAboveCases := relative == "." && folderName(dir) != evalsFolder
		if !inside || isAboveCases {
			return nil
		}
		if exists(dir, mocksFolder) {
			im.note(at(dir, mocksFolder), Changed, "the cases run without these mock MCP servers, and without what the mocks expect")
		}
	}
}

// startOf lays the folders that the case may read over what its set-up script makes.
func (im *importer) startOf(ctx context.Context, c *pluginCase) (start tree.Tree, err error) {
	if script := c.settings.take("scaffold_script"); script.isSet() {
		if start, err = im.scaffold(ctx, c.dir, script); err != nil {
			return start, script.errorf("%w", err)
		}
	}
	for _, item := range c.settings.take("add_dirs").items() {
		var name string
		if err := decode(item, &name); err != nil {
			return start, err
		}
		files, err := im.source.files(c.dir, name)
		if err != nil {
			return start, item.errorf("add_dirs: %w", err)
		}
		start = start.With(files.Files()...)
		im.note(item.place, Changed, "add_dirs: %s is copied into the workspace, where it can also be written", name)
	}
	return start, nil
}
