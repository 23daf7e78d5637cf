// Package evals makes a suite from the cases that a skill already has: those
// of `claude plugin eval`, an evals.json, or a set of trigger queries.
package evals

import (
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Options say what to import, and where to.
type Options struct {
	// Path is a plugin, a skill, a folder of cases, or one of their files.
	Path string
	// Out is the suite's folder, which must be new or empty.
	Out string
	// SkillName chooses among the skills of a plugin.
	SkillName string
	// Scaffold is consent to run the cases' set-up scripts.
	Scaffold bool
}

// Result describes the suite that was written.
type Result struct {
	Dir   string `json:"dir"`
	Skill string `json:"skill"`
	// SkillDir is what --skill needs. It is empty when no SKILL.md was found.
	SkillDir string `json:"skill_dir"`
	// Cases counts each row of a table, and each row has one of the Checks.
	Cases   int `json:"cases"`
	Checks  int `json:"checks"`
	Rubrics int `json:"rubrics"`
	// LeftOut counts the cases, and the whole files or folders, that are not in the suite.
	LeftOut int `json:"left_out"`
	// Notes list all that was not carried over as it stood, with the gravest last.
	Notes []Note `json:"notes"`
}

// importer gathers a suite from a source.
type importer struct {
	Options
	source *source
	// skill is the name of the one under test.
	skill     string
	scenarios []scenario
	// taken holds the names of the scenarios, in lower case.
	taken map[string]bool
	notes []Note
	jail  child.Jail
}

// Import writes the suite, or nothing if there is an error. A case that cannot be carried over is a note, unless all are.
func Import(ctx context.Context, options Options) (Result, error) {
	// The folder is checked before any script has run.
	if err := tree.IsNewOrEmpty(options.Out); err != nil {
		return Result{}, err
	}
	im := &importer{Options: options, taken: reservedNames()}
	var err error
	if im.source, err = openSource(options.Path); err != nil {
		return Result{}, err
	}
	caseDirs, lists := im.find()
	var cases []*pluginCase
	for _, dir := range caseDirs {
		cases = append(cases, im.readCase(dir))
	}
	if im.skill, err = im.chooseSkill(cases, lists); err != nil {
		return Result{}, err
	}
	for _, c := range cases {
		im.attempt(at(c.dir), "the case", func() error { return im.addCase(ctx, c) })
	}
	for _, file := range lists {
		im.attempt(at(file), "the file", func() error { return im.addList(file) })
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if len(im.scenarios) == 0 {
		return Result{}, im.nothingToImport()
	}
	return im.write(ctx)
}

func (im *importer) nothingToImport() error {
	if len(im.notes) == 0 {
		return fmt.Errorf("%s: holds no case.yaml, prompt.md, evals.json or set of trigger queries", im.Path)
	}
	return fmt.Errorf("%s: no case could be imported\n%s", im.Path, strings.TrimSpace(Result{Notes: im.sortedNotes()}.List()))
}
