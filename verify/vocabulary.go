package verify

import "github.com/helix-bench/helix-bench/internal/yamlfile"

// Vocabulary is a suite's named lists of phrases.
type Vocabulary struct{}

// LoadVocabulary reads a suite's vocabulary.yaml.
func LoadVocabulary(file yamlfile.File) (Vocabulary, error) {
	var vocabulary Vocabulary
	return vocabulary, file.Decode(&vocabulary)
}
