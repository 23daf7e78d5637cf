package scenarios

import (
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Portable returns the suite as one folder that holds its fixture too, without
// the files of the fixture that match omit, so that it can travel with a tape.
func (s *Suite) Portable(omit tree.Globs) (tree.Tree, error) {
	const folder = "fixture"
	head, _ := s.files.Get(suiteFile)
	file, err := yamlfile.Parse(suiteFile, head.Data)
	if err != nil {
		return tree.Tree{}, err
	}
	fixture := s.Terms.Fixture.Ignoring(omit)
	if place, _ := yamlfile.Lookup(file.Root, "fixture"); place != nil {
		place.SetString(folder)
		if fixture.Len() == 0 {
			place.SetString("")
		}
	}
	text, err := yaml.Marshal(file.Root)
	return s.files.With(tree.Text(suiteFile, string(text))).With(fixture.Into(folder).Files()...), err
}
