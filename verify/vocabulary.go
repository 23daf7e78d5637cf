package verify

import (
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// Vocabulary is a suite's words for what a runtime may say.
type Vocabulary struct {
	// State is where runtimes keep their own plans and notes. A write there is no work.
	State tree.Globs `yaml:"state"`
	// Lists are the parts that phrases share.
	Lists prose.Lists `yaml:"lists"`
	// Meanings are what checks look for, by name.
	Meanings map[string]prose.Wording `yaml:"meanings"`

	// book holds these meanings compiled, and artifactBook those of artifacts.yaml.
	book, artifactBook prose.Book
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

// LoadArtifacts reads a suite's artifacts.yaml: the catalog, and the phrases by which
// checks read what an artifact says. The Fixture and the Vocabulary must be set first.
func (suite *SuiteData) LoadArtifacts(file yamlfile.File) error {
	var spec struct {
		artifact.Catalog `yaml:",inline"`
		Lists            prose.Lists              `yaml:"lists"`
		Meanings         map[string]prose.Wording `yaml:"meanings"`
	}
	if err := file.Decode(&spec); err != nil {
		return err
	}
	suite.Catalog = spec.Catalog
	if err := suite.Catalog.Prepare(file, suite.Fixture); err != nil {
		return err
	}
	var err error
	suite.Vocabulary.artifactBook, err = prose.NewBook(file, spec.Lists, spec.Meanings)
	return err
}

// The lists that a check fills in: the skill's name, and the modes that it looks for.
const (
	skillList = "skill"
	modeList  = "mode"
)

// meaning returns one of the vocabulary's meanings, with the modes that <mode> stands for.
func (suite SuiteData) meaning(name string, modes ...string) (prose.Meaning, error) {
	meaning, err := suite.Vocabulary.book.Meaning(name)
	if err != nil {
		return meaning, err
	}
	return suite.fill(meaning, modes)
}

// compileWording is meaning for phrases of our own, which use no list of the suite's.
func (suite SuiteData) compileWording(wording prose.Wording, modes []string) (prose.Meaning, error) {
	meaning, err := prose.NewCompiler(nil, skillList, modeList).Compile(wording)
	if err != nil {
		return meaning, err
	}
	return suite.fill(meaning, modes)
}

func (suite SuiteData) fill(meaning prose.Meaning, modes []string) (prose.Meaning, error) {
	meaning, err := meaning.Fill(modeList, modes...)
	if err != nil || suite.Skill == "" {
		return meaning, err
	}
	return meaning.Fill(skillList, suite.Skill)
}
