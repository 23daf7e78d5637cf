package scenarios

import (
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Portable returns the suite as one folder that holds its fixture and the folders that it extends,
// without the files of the fixture that match omit, so that it can travel with a tape.
func (s *Suite) Portable(omit tree.Globs) (tree.Tree, error) { return s.source.portable(omit) }

func (s *source) portable(omit tree.Globs) (tree.Tree, error) {
	const fixtureFolder, parentFolder = "fixture", "extends"
	original, _ := s.files.Get(suiteFile)
	head, err := yamlfile.Parse(suiteFile, original.Data)
	if err != nil {
		return tree.Tree{}, err
	}
	fixture := s.fixture.Files.Ignoring(omit)
	files := s.files.With(fixture.Into(fixtureFolder).Files()...)
	if place, _ := yamlfile.Lookup(head.Root, "fixture"); place != nil {
		place.SetString(fixtureFolder)
		if fixture.Len() == 0 {
			place.SetString("")
		}
	}
	if s.parent != nil && s.parent.builtin == "" {
		parent, err := s.parent.portable(omit)
		if err != nil {
			return tree.Tree{}, err
		}
		files = files.With(parent.Into(parentFolder).Files()...)
		place, _ := yamlfile.Lookup(head.Root, "extends")
		place.SetString(parentFolder)
	}
	text, err := yaml.Marshal(head.Root)
	return files.With(tree.Text(suiteFile, string(text))), err
}
