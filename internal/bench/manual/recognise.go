package manual

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// recognise refuses a delivery that is not a scenario's workspace. It never
// judges the work: an agent may have written nothing, or deleted everything.
// So the stamp decides, else the first commit, and only without both the files.
func (r Received) recognise(ctx context.Context, suite *scenarios.Suite, want *scenarios.Scenario) error {
	// Several scenarios may have one start, and then the wanted one is found first.
	candidates := slices.Concat([]*scenarios.Scenario{want}, suite.Scenarios)
	found := slices.IndexFunc(candidates, func(s *scenarios.Scenario) bool { return r.Stamp != nil && r.Stamp.Task == task(s) })
	if head, ok := r.peeked.Get(headFile); ok && found < 0 {
		commit := strings.TrimSpace(head.Data)
		found = slices.IndexFunc(candidates, func(s *scenarios.Scenario) bool { return firstCommit(ctx, s) == commit })
	}
	switch {
	case found == 0:
		return nil
	case found > 0:
		return fmt.Errorf("this workspace was staged for scenario %s, not for %s", candidates[found].Label(), want.Label())
	}
	return recogniseFiles(suite, want, r.Files)
}

// firstCommit is the same wherever a scenario is staged.
func firstCommit(ctx context.Context, scenario *scenarios.Scenario) string {
	repository, err := gitrepo.Repository(ctx, scenario.Start.Tree, nil)
	if err != nil {
		return "unknown"
	}
	head, _ := repository.Get(headFile)
	return strings.TrimSpace(head.Data)
}

func recogniseFiles(suite *scenarios.Suite, want *scenarios.Scenario, files tree.Tree) error {
	start := want.Start.Tree
	inner := innerWorkspace(start, files)
	switch {
	case files.Len() == 0:
		return errors.New("it is empty; give the workspace that was staged, with its hidden files")
	case keepsAny(files, start):
	case inner != "":
		return fmt.Errorf("it is not a workspace, but holds one in %s; give that folder alone", inner)
	case holds(files, suite.Skill.Entry()), holds(files, "SKILL.md"):
		return errors.New("this is the skill, not a workspace; give the folder that was staged")
	case !couldBeWithoutHidden(start, WithoutEquipment(files, start, suite.Skill)):
		return fmt.Errorf("this is not the workspace of scenario %s: it has none of the files that were staged", want.Label())
	}
	for _, other := range slices.Backward(suite.Scenarios) {
		if hasLaterStart(files, want, other) || hasEarlierStart(files, start, other.Start.Tree) {
			return fmt.Errorf("this is not the workspace of scenario %s: it began with %s, as scenario %s does",
				want.Label(), other.Start.About, other.Label())
		}
	}
	return nil
}

// keepsAny reports whether files has at least half of the lines of one of start's files.
func keepsAny(files, start tree.Tree) bool {
	return slices.ContainsFunc(start.Files(), func(was tree.File) bool {
		now, _ := files.Get(was.Path)
		lines := map[string]bool{}
		for line := range strings.Lines(textfile.Decode(now.Data)) {
			lines[printable.Squeeze(line)] = true
		}
		// Lines count by their length, since a template's headings are in everyone's files.
		kept, all := 0, 0
		for line := range strings.Lines(textfile.Decode(was.Data)) {
			line = printable.Squeeze(line)
			if lines[line] {
				kept += len(line)
			}
			all += len(line)
		}
		return all > 0 && 2*kept >= all
	})
}

// sameText overlooks what an export may change: the encoding, line ends and white space.
func sameText(a, b tree.File) bool { return digest(a.Data) == digest(b.Data) }

// innerWorkspace finds a folder below the top that was staged.
func innerWorkspace(start, files tree.Tree) string {
	for _, file := range files.Files() {
		for _, was := range start.Files() {
			if dir, below := strings.CutSuffix(file.Path, "/"+was.Path); below && was.Data != "" && sameText(file, was) {
				return dir
			}
		}
	}
	return ""
}

// couldBeWithoutHidden allows for an export that dropped hidden files, where
// the start had no others: the work then only has to be in the start's folders.
func couldBeWithoutHidden(start, files tree.Tree) bool {
	hidden := tree.Globs{"**/.*"}
	onlyHiddenLost := files.Only(hidden).Len() == 0 && start.Only(hidden).Len() == start.Len()
	hasWorkBeside := func(f tree.File) bool { return files.Under(path.Dir(f.Path)).Len() > 0 }
	return start.Len() == 0 || onlyHiddenLost && slices.ContainsFunc(start.Files(), hasWorkBeside)
}

// hasLaterStart reports whether files has a text that only another scenario
// starts with, which no agent could have written word for word.
func hasLaterStart(files tree.Tree, want, other *scenarios.Scenario) bool {
	start, answers := want.Start.Tree, want.Answers
	own := slices.Concat(start.Files(), start.Changed(answers.Reference.Changes).Files(), start.Changed(answers.Flawed.Changes).Files())
	return slices.ContainsFunc(other.Start.Tree.Files(), func(theirs tree.File) bool {
		same := func(f tree.File) bool { return f.Path == theirs.Path && sameText(f, theirs) }
		now, _ := files.Get(theirs.Path)
		return theirs.Data != "" && same(now) && !slices.ContainsFunc(own, same)
	})
}

// hasEarlierStart reports whether files has all of a smaller start, and nothing that the wanted one adds to it.
func hasEarlierStart(files, start, smaller tree.Tree) bool {
	added := start
	for _, file := range smaller.Files() {
		if file.Data != "" && (!holds(start, file.Path) || !holds(files, file.Path)) {
			return false
		}
		added = added.Without(file.Path)
	}
	return added.Len() > 0 && !keepsAny(files, added)
}
