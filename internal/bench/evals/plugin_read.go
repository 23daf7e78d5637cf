package evals

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// pluginCase is a folder of `claude plugin eval`, with its files merged as that program merges them.
type pluginCase struct {
	dir string
	// settings has the keys of the top, of execution and of context, since no two are alike.
	settings fields
	graders  []grader
	// skipped are the files among the graders that are not markdown with frontmatter.
	skipped []string
	// err says why it could not be read.
	err error
}

func (im *importer) readCase(dir string) *pluginCase {
	c := &pluginCase{dir: dir}
	c.err = cmp.Or(c.readYAML(im.source), c.readPrompt(im.source), c.readGraders(im.source))
	return c
}

func (c *pluginCase) readYAML(s *source) error {
	if !exists(c.dir, caseFile) {
		return nil
	}
	file, err := s.document(filepath.Join(c.dir, caseFile))
	if err != nil {
		return err
	}
	if c.settings, err = whole(file, "a case").fields(); err != nil {
		return err
	}
	for _, key := range []string{"context", "execution"} {
		inner, err := c.settings.take(key).fields()
		if err != nil {
			return err
		}
		c.settings = c.settings.with(inner)
	}
	return nil
}

func (c *pluginCase) readPrompt(s *source) error {
	listed := c.settings.take("graders").items()
	if exists(c.dir, promptFile) {
		front, body, err := s.markdown(filepath.Join(c.dir, promptFile))
		if err != nil {
			return err
		}
		listed = append(listed, front.take("graders").items()...)
		if body.isSet() {
			body.key = "prompt"
			front = front.with(fields{body})
		}
		c.settings = c.settings.with(front)
	}
	for _, item := range listed {
		options, err := item.fields()
		if err != nil {
			return err
		}
		c.graders = append(c.graders, grader{place: item.place, options: options})
	}
	return nil
}

func (c *pluginCase) readGraders(s *source) error {
	dir := filepath.Join(c.dir, "graders")
	if !exists(dir) {
		return nil
	}
	if _, err := s.resolve(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return disk.PathError(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
		if strings.HasPrefix(name, ".") && !isMarkdown {
			continue
		}
		if !isMarkdown {
			c.skipped = append(c.skipped, path)
			continue
		}
		options, body, err := s.markdown(path)
		switch {
		case err != nil:
			return err
		case len(options) == 0:
			c.skipped = append(c.skipped, path)
		default:
			c.graders = append(c.graders, grader{place: at(path), name: name, options: options, body: body})
		}
	}
	return nil
}

// skillsCalled lists the skills whose calls the graders count.
func (c *pluginCase) skillsCalled(s *source) (names []string) {
	for _, g := range c.graders {
		var tool, input string
		err := cmp.Or(decode(g.options.get("tool"), &tool), decode(g.options.get("input_match"), &input))
		if err == nil && tool == skillTool {
			names = append(names, s.skillsMatching(input)...)
		}
	}
	return names
}
