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

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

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
