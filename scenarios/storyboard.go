package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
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

// Pick lists the files of end that fit. It tells what has changed by start.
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

var fileReference = regexp.MustCompile(`\{\{([\w-]+)\}\}`)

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
var fileName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func (l *loader) readStoryboards() error {
	file, boards, err := decode[[]Storyboard](l, storyboardsFile)
	if err != nil {
		return err
	}
	for i := range boards {
		reader := boardReader{file: file, suite: l.suite, index: strconv.Itoa(i), board: &boards[i]}
		if err := reader.read(); err != nil {
			return err
		}
	}
	// One case stands for its whole table.
	covered := map[string]bool{}
	cover := func(s *Scenario) { covered[cmp.Or(s.Table.ID, s.ID)] = true }
	for _, s := range l.suite.Scenarios {
		if slices.ContainsFunc(boards, func(b Storyboard) bool { return slices.Contains(b.Scenarios(), s.ID) }) {
			cover(s)
		}
	}
	for _, s := range l.suite.Scenarios {
		if !covered[s.ID] && !covered[s.Table.ID] {
			boards = append(boards, s.PlainStoryboard())
			cover(s)
		}
	}
	for i, board := range boards {
		if slices.ContainsFunc(boards[i+1:], func(b Storyboard) bool { return strings.EqualFold(b.Name, board.Name) }) {
			return file.At(fmt.Errorf("two reels would have the name %q", board.Name), strconv.Itoa(i), "name")
		}
	}
	l.suite.Storyboards = boards
	return nil
}

// boardReader checks one storyboard, and fills in what it leaves out.
type boardReader struct {
	file  yamlfile.File
	suite *Suite
	index string
	board *Storyboard
}

func (r boardReader) at(err error, steps ...string) error {
	return r.file.At(err, append([]string{r.index}, steps...)...)
}

func (r boardReader) read() error {
	b := r.board
	if !plainName.MatchString(b.Name) {
		return r.at(fmt.Errorf(notPlain, b.Name, "a storyboard's name"), "name")
	}
	if len(b.Beats) == 0 {
		return r.at(errors.New("a storyboard needs beats"), "beats")
	}
	b.Title = cmp.Or(b.Title, b.Name)
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		if err := r.checkChoice(name, b.Files[name]); err != nil {
			return r.at(err, "files", name)
		}
	}
	played := map[string][]Part{}
	for i := range b.Beats {
		if err := r.readBeat(&b.Beats[i], strconv.Itoa(i), played); err != nil {
			return err
		}
	}
	for _, id := range b.Scenarios() {
		if !slices.Contains(played[id], Verify) {
			return r.at(fmt.Errorf("a reel shows the verdict: scenario %s needs a step `play: verify`", id), "beats")
		}
	}
	return nil
}

func (r boardReader) checkChoice(name string, choice FileChoice) error {
	if !fileName.MatchString(name) {
		return fmt.Errorf("%q is not valid as a name for files: use small letters, digits and dashes", name)
	}
	if choice.Change != "" && choice.Change != tree.Added && choice.Change != tree.Modified {
		return suggest.Unknown("change", string(choice.Change), []string{string(tree.Added), string(tree.Modified)})
	}
	if choice.Type != "" {
		if _, err := r.suite.Terms.Catalog.Type(choice.Type); err != nil {
			return err
		}
	}
	return choice.Paths.Validate()
}

func (r boardReader) readBeat(beat *Beat, index string, played map[string][]Part) error {
	scenario, err := r.suite.Find(cmp.Or(beat.Scenario, r.board.Scenario, r.board.Name))
	switch {
	case err != nil && beat.Scenario == "":
		return r.at(err, "scenario")
	case err != nil:
		return r.at(err, "beats", index, "scenario")
	case scenario == r.suite.Preflight:
		return r.at(fmt.Errorf("scenario %s has no workspace to film", scenario.ID), "beats", index)
	case strings.TrimSpace(beat.Caption) == "" || len(beat.Steps) == 0:
		return r.at(errors.New("a beat needs a caption and steps"), "beats", index)
	}
	beat.Scenario = scenario.ID
	for i := range beat.Steps {
		step := &beat.Steps[i]
		step.Run, step.Search = strings.TrimSpace(step.Run), strings.TrimSpace(step.Search)
		if err := r.checkStep(*step, played[scenario.ID]); err != nil {
			return r.at(err, "beats", index, "steps", strconv.Itoa(i))
		}
		played[scenario.ID] = append(played[scenario.ID], step.Play)
	}
	return nil
}

func (r boardReader) checkStep(step Step, played []Part) error {
	kinds := slices.DeleteFunc([]string{string(step.Play), step.Run, step.Search, step.Show}, func(kind string) bool { return kind == "" })
	switch {
	case len(kinds) != 1:
		return errors.New("a step needs one of play, run, search and show")
	case step.Show == "" && (len(step.Sections) > 0 || step.Lines != 0):
		return errors.New("sections and lines go with show")
	case step.Play != "" && step.Mark != "":
		return errors.New("mark goes with run, search and show")
	case step.Play != "" && step.Unless != "":
		return errors.New("unless goes with run, search and show")
	case step.Lines < 0:
		return errors.New("lines cannot be below 0")
	case strings.ContainsFunc(step.Run+step.Search, unicode.IsControl):
		return errors.New("a command is one line, with no tabs")
	}
	for _, name := range append(step.Needs(), step.Unless) {
		if _, known := r.board.Files[name]; !known && name != "" {
			return suggest.Unknown("name for files", name, slices.Sorted(maps.Keys(r.board.Files)))
		}
	}
	if _, err := regexp.Compile(step.Mark); err != nil {
		return err
	}
	parts, turned := []string{string(Prompt), string(Turn), string(Edits), string(Verify)}, slices.Contains(played, Turn)
	switch {
	case step.Play == "", step.Play == Prompt:
	case !slices.Contains(parts, string(step.Play)):
		return suggest.Unknown("part", string(step.Play), parts)
	case step.Play == Turn && turned:
		return errors.New("a scenario's turn is played once")
	case step.Play != Turn && !turned:
		return fmt.Errorf("`play: %s` needs a `play: turn` before it", step.Play)
	}
	return nil
}
