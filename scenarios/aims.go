package scenarios

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// aimsFile gives `sections` to the scenarios beside it, by id. It is no part of a suite's hash, since an aim changes no result.
const aimsFile = "aims.yaml"

// readAims sets the file aside, unless it is a scenario that happens to have that name.
func (s *source) readAims() error {
	parse, found := s.parsed[aimsFile]
	if !found {
		return nil
	}
	file, err := parse()
	if err != nil || textOf(file, "id") != "" {
		return err
	}
	s.aims, s.files = file, s.files.Without(aimsFile)
	return file.Decode(new(map[string]yamlfile.Strings))
}

// withAims returns a scenario's file with its entry of aims.yaml, unless it has sections of its own.
func (s *source) withAims(file yamlfile.File) yamlfile.File {
	var aims *yaml.Node
	for id, sections := range yamlfile.Pairs(s.aims.Root) {
		if id.Value == textOf(file, "id") {
			aims = sections
		}
	}
	if own, _ := yamlfile.Lookup(file.Root, "sections"); aims == nil || own != nil {
		return file
	}
	root := *file.Root
	key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "sections"}
	root.Content = append(slices.Clone(root.Content), key, aims)
	file.Root = &root
	return file
}
