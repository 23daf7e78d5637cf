package verify

import (
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact/prose"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Vocabulary is a suite's words for what a runtime may say.
type Vocabulary struct {
	// State is where runtimes keep their own plans and notes. A write there is no work.
	State tree.Globs `yaml:"state"`
	// Lists are the parts that phrases share.
	Lists prose.Lists `yaml:"lists"`
	// Meanings are what checks look for, by name.
	Meanings map[string]prose.Wording `yaml:"meanings"`

	book prose.Book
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
	var err error
	v.book, err = prose.NewBook(file, v.Lists, v.Meanings, skillList, modeList)
	return v, err
}

// The lists that a check fills in: the skill's name, and the modes that it looks for.
const (
	skillList = "skill"
	modeList  = "mode"
)

// meaning returns one of the vocabulary's meanings, with the modes that <mode> stands for.
func (terms Terms) meaning(name string, modes ...string) (prose.Meaning, error) {
	meaning, known := terms.Vocabulary.book[name]
	if !known {
		return meaning, suggest.Unknown("meaning", name, slices.Sorted(maps.Keys(terms.Vocabulary.book)))
	}
	return terms.fill(meaning, modes)
}

// compileWording is meaning for phrases of our own, which use no list of the suite's.
func (terms Terms) compileWording(wording prose.Wording, modes []string) (prose.Meaning, error) {
	meaning, err := prose.NewCompiler(nil, skillList, modeList).Compile(wording)
	if err != nil {
		return meaning, err
	}
	return terms.fill(meaning, modes)
}

func (terms Terms) fill(meaning prose.Meaning, modes []string) (prose.Meaning, error) {
	meaning, err := meaning.Fill(modeList, modes...)
	if err != nil || terms.Skill == "" {
		return meaning, err
	}
	return meaning.Fill(skillList, terms.Skill)
}
