// Package evals makes a suite from the cases that a skill already has: those
// of `claude plugin eval`, an evals.json, or a set of trigger queries.
package evals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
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

// Effect says what became of something in the source.
type Effect string

// The effects, from the mildest.
const (
	Ignored Effect = "ignored"
	Changed Effect = "changed"
	// Rubric is a grader that no check can decide, and that is left to a person or a judge.
	Rubric  Effect = "rubric"
	LeftOut Effect = "left-out"
)

// Note is one thing that was not carried over as it stood.
type Note struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Effect Effect `json:"effect"`
	Text   string `json:"text"`
}

func (n Note) String() string {
	return printable.Line(fmt.Sprintf("%s:%d: %s: %s", n.File, n.Line, n.Effect, n.Text))
}

// List gives the notes, one a line.
func (r Result) List() string {
	var list strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintln(&list, note)
	}
	return list.String()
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

// attempt runs add. If that fails, one note of the cause takes the place of those that it made.
func (im *importer) attempt(where place, what string, add func() error) {
	before := len(im.notes)
	err := add()
	if err == nil {
		return
	}
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
		where, err = place{fault.Path, max(fault.Line, 1)}, fault.Err
	}
	im.notes = im.notes[:before]
	im.note(where, LeftOut, "%s is left out: %v", what, err)
}

func (im *importer) note(where place, effect Effect, format string, args ...any) {
	note := Note{File: where.file, Line: where.line, Effect: effect, Text: fmt.Sprintf(format, args...)}
	if !slices.Contains(im.notes, note) {
		im.notes = append(im.notes, note)
	}
}

func (im *importer) sortedNotes() []Note {
	order := []Effect{Ignored, Changed, Rubric, LeftOut}
	notes := append([]Note{}, im.notes...)
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(slices.Index(order, a.Effect)-slices.Index(order, b.Effect), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return notes
}

// chooseSkill takes the skill that was asked for, or the only one, or the one that the cases speak of most.
func (im *importer) chooseSkill(cases []*pluginCase, lists []string) (string, error) {
	known := slices.Sorted(maps.Keys(im.source.skills))
	var owners []string
	for _, file := range lists {
		if owner := im.source.owner(file); owner != "" && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	switch {
	case im.SkillName != "" && len(known) > 0 && !slices.Contains(known, im.SkillName):
		return "", suggest.Unknown("skill", im.SkillName, known)
	case im.SkillName != "":
		return im.SkillName, nil
	case len(owners) > 1:
		return "", fmt.Errorf("%s: holds the cases of %d skills, and a suite tests one; give its folder, or one of these as --skill-name: %s",
			im.Path, len(owners), strings.Join(owners, ", "))
	case len(owners) == 1:
		return owners[0], nil
	case len(known) == 0:
		return im.source.guessName(lists), nil
	}
	mentions := map[string]int{}
	for _, c := range cases {
		for _, name := range c.skillsCalled(im.source) {
			mentions[name]++
		}
	}
	chosen := slices.MaxFunc(known, func(a, b string) int { return mentions[a] - mentions[b] })
	if len(known) > 1 {
		im.note(at(im.source.skills[chosen], skillFile), Changed,
			"a suite tests one skill, and this is taken of the plugin's %d; the others are installed too, and --skill-name chooses", len(known))
	}
	return chosen, nil
}
