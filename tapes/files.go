package tapes

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// pick lists the files of end that fit a storyboard's choice.
func pick(catalog artifact.Catalog, choice scenarios.FileChoice, start, end tree.Tree) (paths []string) {
	project := artifact.NewProject(catalog, end)
	changed := map[string]tree.Op{}
	for _, change := range tree.Diff(start, end) {
		changed[change.Path] = change.Op
	}
	for _, file := range end.Files() {
		doc := project.ByPath(file.Path)
		typeFits := choice.Type == "" || doc != nil && doc.Is(choice.Type)
		pathFits := len(choice.Paths) == 0 || choice.Paths.Match(file.Path)
		changeFits := choice.Change == "" || choice.Change == changed[file.Path]
		if file.Readable() && typeFits && pathFits && changeFits {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// variable is the shell array that holds a named set of files in a live tape.
func variable(name string) string { return strings.ReplaceAll(name, "-", "_") + "_files" }

// Assignments is shell code that sets an array for each of a storyboard's sets
// of files. A live tape evaluates it, since they are known only after the turn.
// An empty set holds the null device, so that no command waits for input.
func Assignments(suite *scenarios.Suite, board string, start, end tree.Tree) (string, error) {
	at := slices.IndexFunc(suite.Storyboards, func(b scenarios.Storyboard) bool { return b.Name == board })
	if at < 0 {
		return "", fmt.Errorf("the suite has no storyboard %q", board)
	}
	var code strings.Builder
	files := suite.Storyboards[at].Files
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths := pick(suite.Terms.Catalog, files[name], start, end)
		if len(paths) == 0 {
			paths = []string{os.DevNull}
		}
		fmt.Fprintf(&code, "%s=(%s)\n", variable(name), Path(paths...))
	}
	return code.String(), nil
}
