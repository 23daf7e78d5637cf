package verify

import (
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/prose"
	"github.com/helix-bench/helix-bench/internal/suggest"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/internal/yamlfile"
)

// Vocabulary is a suite's words for what a runtime may say.
type Vocabulary struct {
	// State is where runtimes keep their own plans and notes. A write there is no work.
	State tree.Globs `yaml:"state"`
	// Lists are the parts that phrases share.
	Lists prose.Lists `yaml:"lists"`
	// Meanings are what checks look for, by name.
	Meanings map[string]prose.Wording `yaml:"meanings"`
}

// LoadVocabulary reads a suite's vocabulary.yaml.
func LoadVocabulary(file yamlfile.File) (Vocabulary, error) {
	var v Vocabulary
	if err := file.Decode(&v); err != nil {
		return v, err
	}
	if err := v.State.Validate(); err != nil {
		return v, file.At(err, "state")
	}
	compiler := prose.NewCompiler(v.Lists.With(skillList, skillList).With(modeList, modeList))
	for _, name := range slices.Sorted(maps.Keys(v.Lists)) {
		if _, err := compiler.Compile(prose.Wording{Says: []string{"<" + name + ">"}}); err != nil {
			return v, file.At(err, "lists", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Meanings)) {
		if _, err := compiler.Compile(v.Meanings[name]); err != nil {
			return v, file.At(err, "meanings", name)
		}
	}
	return v, nil
}

// The lists that a check fills in: the skill's name, and the modes that it looks for.
const (
	skillList = "skill"
	modeList  = "mode"
)

// meaning compiles one of the vocabulary's meanings, with the modes that <mode> stands for.
func (terms Terms) meaning(name string, modes ...string) (prose.Meaning, error) {
	wording, known := terms.Vocabulary.Meanings[name]
	if !known {
		return prose.Meaning{}, suggest.Unknown("meaning", name, slices.Sorted(maps.Keys(terms.Vocabulary.Meanings)))
	}
	return terms.compileWording(wording, modes)
}

func (terms Terms) compileWording(wording prose.Wording, modes []string) (prose.Meaning, error) {
	var skill []string
	if terms.Skill != "" {
		skill = []string{terms.Skill}
	}
	return prose.NewCompiler(terms.Vocabulary.Lists.With(skillList, skill...).With(modeList, modes...)).Compile(wording)
}
