package evals

import (
	"context"
	"fmt"
	"os"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// NotesFile is where the suite keeps the notes.
const NotesFile = "import-notes.txt"

const fixtureFolder = "fixture"

// ignored is what runtimes leave in a workspace.
func ignored() tree.Globs {
	return tree.Globs{".agents", ".claude", ".codex", ".copilot", ".grok", ".opencode", ".ddx", ".assistant", ".databricks", ".github/skills", "**/.DS_Store"}
}

func (im *importer) write(ctx context.Context) (Result, error) {
	result := Result{Dir: im.Out, Skill: im.skill, SkillDir: im.source.skills[im.skill]}
	var suite struct {
		Name    string `yaml:"name"`
		Fixture string `yaml:"fixture,omitempty"`
		Skill   struct {
			Files tree.Globs `yaml:"files,flow"`
		} `yaml:"skill"`
		Ignore tree.Globs `yaml:"ignore,flow"`
	}
	spec := im.skillSpec()
	im.noteSkill(ctx, spec)
	suite.Name, suite.Skill.Files, suite.Ignore = im.skill, spec.Files, ignored()
	var files []tree.File
	for _, s := range im.scenarios {
		own, err := s.files()
		if err != nil {
			return result, err
		}
		if len(own) > 1 {
			suite.Fixture = fixtureFolder
		}
		files = append(files, own...)
		result.count(s)
	}
	text, err := dump(suite)
	if err != nil {
		return result, err
	}
	files = append(files, tree.Text("suite.yaml", text))
	result.Notes = im.sortedNotes()
	for _, note := range result.Notes {
		if note.Effect == LeftOut {
			result.LeftOut++
		}
	}
	if len(result.Notes) > 0 {
		files = append(files, tree.Text(NotesFile, result.List()))
	}
	written := tree.New(files...)
	if err := tryLoading(written); err != nil {
		return result, fmt.Errorf("%s: the suite made from it does not load: %w", im.Path, err)
	}
	return result, tree.Create(im.Out, tree.Diff(tree.Tree{}, written))
}

func (r *Result) count(s scenario) {
	cases := max(len(s.rows), 1)
	r.Cases += cases
	r.Checks += cases * len(s.Checks)
	for _, c := range s.Checks {
		if c.isRubric() {
			r.Rubrics++
		}
	}
}

// tryLoading writes a suite to a temporary folder, and loads it.
func tryLoading(files tree.Tree) error {
	dir, err := os.MkdirTemp("", "helix-bench-import-")
	if err != nil {
		return err
	}
	defer tree.Remove(dir)
	if err := files.Write(dir); err != nil {
		return err
	}
	_, err = scenarios.Load(dir)
	return err
}
