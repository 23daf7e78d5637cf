package scenarios

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Storyboard is the plan of one demo reel, which may cover several scenarios.
type Storyboard struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Scenario is that of the beats which name none.
	Scenario string `yaml:"scenario"`
	// Files names the files that steps refer to, since each answer has its own.
	Files map[string]FileChoice `yaml:"files"`
	Beats []Beat                `yaml:"beats"`
}

// FileChoice picks files of a workspace. Every field that is set must fit.
type FileChoice struct {
	// Type is a type of artifact.
	Type  string     `yaml:"type"`
	Paths tree.Globs `yaml:"paths"`
	// Change is what the turn did to the file: added or modified.
	Change tree.Op `yaml:"change"`
}

// Pick lists the files of end that fit the choice. It compares them with start to see which have changed.
func (c FileChoice) Pick(catalog artifact.Catalog, start, end tree.Tree) (paths []string) {
	project := artifact.NewProject(catalog, end)
	changed := map[string]tree.Op{}
	for _, change := range tree.Diff(start, end) {
		changed[change.Path] = change.Op
	}
	for _, file := range end.Files() {
		doc := project.ByPath(file.Path)
		typeFits := c.Type == "" || doc != nil && doc.Is(c.Type)
		pathFits := len(c.Paths) == 0 || c.Paths.Match(file.Path)
		changeFits := c.Change == "" || c.Change == changed[file.Path]
		if file.Readable() && typeFits && pathFits && changeFits {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Beat is one screen of a reel.
type Beat struct {
	Caption string `yaml:"caption"`
	// Scenario is an id, once the suite is loaded.
	Scenario string `yaml:"scenario"`
	Steps    []Step `yaml:"steps"`
}

// Step is one command of a beat. It has one of Play, Run, Search and Show.
type Step struct {
	Play Part `yaml:"play"`
	// Run is a command line, in which {{name}} stands for the files of that name.
	Run string `yaml:"run"`
	// Search is Run for a command that exits with 1 when it finds nothing.
	Search string `yaml:"search"`
	// Show names files, the first of which is shown, cut as Sections and Lines say.
	Show     string   `yaml:"show"`
	Sections []string `yaml:"sections"`
	Lines    int      `yaml:"lines"`
	// Mark matches what matters in the file, or in a command's output.
	Mark string `yaml:"mark"`
	// Unless names files whose presence leaves the step out.
	Unless string `yaml:"unless"`
}

// Part is a part of a scenario that a reel can show.
type Part string

// The parts.
const (
	Prompt Part = "prompt"
	// Turn is the runtime's work, after which its files are in the workspace.
	Turn Part = "turn"
	// Edits is what the turn changed, from the highest authority down.
	Edits  Part = "edits"
	Verify Part = "verify"
)

var fileReference = lazy.MustCompile(`\{\{([\w-]+)\}\}`)

// Needs names the files without which the step cannot be filmed.
func (s Step) Needs() (names []string) {
	if s.Show != "" {
		return []string{s.Show}
	}
	for _, match := range fileReference.FindAllStringSubmatch(s.Run+s.Search, -1) {
		names = append(names, match[1])
	}
	return names
}

// Command is the step's command line, with words in place of each {{name}}.
func (s Step) Command(words func(name string) string) string {
	return fileReference.ReplaceAllStringFunc(s.Run+s.Search, func(reference string) string { return words(strings.Trim(reference, "{}")) })
}

// Scenarios lists the ids that the storyboard covers, in the order of its beats.
func (b Storyboard) Scenarios() (ids []string) {
	for _, beat := range b.Beats {
		if !slices.Contains(ids, beat.Scenario) {
			ids = append(ids, beat.Scenario)
		}
	}
	return ids
}

// PlainStoryboard is for a scenario that no storyboard covers.
func (s *Scenario) PlainStoryboard() Storyboard {
	beat := func(caption string, step Step) Beat {
		return Beat{Caption: caption, Scenario: s.ID, Steps: []Step{step}}
	}
	start := "The project at the start"
	if s.Start.About != "" {
		start += ": " + s.Start.About
	}
	return Storyboard{Name: s.Name, Title: s.Label(), Beats: []Beat{
		beat(start, Step{Run: "git ls-files"}),
		beat("The request", Step{Play: Prompt}),
		beat("The turn", Step{Play: Turn}),
		beat("What it changed", Step{Play: Edits}),
		beat("The checks decide", Step{Play: Verify}),
	}}
}

// storyboardsFile is no part of a suite's hash: a reworded caption changes no result.
const storyboardsFile = "storyboards.yaml"

// fileName is also valid in the name of a shell variable.
var fileName = lazy.MustCompile(`^[a-z][a-z0-9-]*$`)
