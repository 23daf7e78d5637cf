package yamlfile

import "go.yaml.in/yaml/v4"

// Strings is a list of text, for which a single text may stand.
type Strings []string

// UnmarshalYAML reads either form.
func (s *Strings) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*s = Strings{node.Value}
		return nil
	}
	return node.Decode((*[]string)(s))
}
