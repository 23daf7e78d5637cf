package verify

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// SuiteData is what all the checks of a suite share.
type SuiteData struct {
	Catalog    artifact.Catalog
	Vocabulary Vocabulary
	// Fixture holds the files that arguments may name.
	Fixture tree.Tree
	// Skill is the name of the skill under test.
	Skill string
	// Ignore matches the paths of a workspace that no check sees.
	Ignore tree.Globs
	// Cwd is the folder of the workspace in which the check's scenario starts its runtime, or "".
	Cwd string
	// Turns is how many the check's scenario has, or 0 if that is not known.
	Turns int
}

// preparer is a rule with arguments to validate, or to look up in the suite.
type preparer interface{ prepare(s *setup) }

func prepare(arguments preparer, suite SuiteData) error {
	s := setup{suite: suite}
	arguments.prepare(&s)
	return s.err
}

// setup keeps the first error in a check's arguments.
type setup struct {
	suite SuiteData
	err   error
}

func (s *setup) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *setup) require(ok bool, format string, args ...any) {
	if !ok {
		s.check(fmt.Errorf(format, args...))
	}
}

func (s *setup) oneOf(what, value string, known ...string) {
	s.require(slices.Contains(known, value), "%w", suggest.Unknown(what, value, known))
}

func (s *setup) knownTypes(names ...string) {
	s.require(len(names) > 0 && !slices.Contains(names, ""), "name the type of artifact to check")
	for _, name := range names {
		_, err := s.suite.Catalog.Type(name)
		s.check(err)
	}
}

func (s *setup) knownParents(parents map[string][]string) {
	for _, name := range slices.Sorted(maps.Keys(parents)) {
		s.knownTypes(name)
		s.knownTypes(parents[name]...)
	}
}

func (s *setup) regexp(written, source string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	s.require(err == nil, "the pattern %q: %w", written, err)
	return pattern
}

func (s *setup) workspacePattern(pattern string) {
	s.require(pattern != "", "path must name a file, or be a pattern")
	s.require(!s.suite.Ignore.Covers(pattern), "the suite ignores %s, so no check sees what becomes of it", pattern)
	s.check(tree.Globs{pattern}.ValidateRelative())
}

// meaning returns one of the vocabulary's meanings, with the modes that <mode> stands for.
func (s *setup) meaning(name string, modes ...string) prose.Meaning {
	meanings := s.suite.Vocabulary.Meanings
	wording, known := meanings[name]
	if !known {
		s.check(suggest.Unknown("meaning", name, slices.Sorted(maps.Keys(meanings))))
	}
	return s.compile(name, wording, modes)
}

// compile is meaning for a wording that need not be the vocabulary's.
func (s *setup) compile(name string, wording prose.Wording, modes []string) prose.Meaning {
	lists := s.suite.Vocabulary.listsWith(s.suite.Skill, modes)
	meaning, err := prose.NewMeaning(lists, name, wording)
	// The vocabulary was read whole when it loaded, so the fault is in a mode, and has no line in that file.
	s.check(errors.Unwrap(err))
	return meaning
}

// ReadFixture decodes a YAML file of the fixture that a check's arguments name.
func ReadFixture[T any](fixture tree.Tree, name string, list *[]T) error {
	source, ok := fixture.Get(name)
	if !ok {
		return fmt.Errorf("the fixture has no file %q", name)
	}
	file, err := yamlfile.Parse(name, source.Data)
	if err == nil {
		err = file.DecodeFilled(file.Root, list)
	}
	if err == nil && len(*list) == 0 {
		return fmt.Errorf("%s lists nothing", name)
	}
	return err
}

// Vocabulary is a suite's words for what a runtime may say.
type Vocabulary struct {
	// State is where runtimes keep their own plans and notes. A write there is no work.
	State tree.Globs `yaml:"state"`
	// ModeFiles gives for each mode how the paths of the files that describe it end.
	ModeFiles map[string][]string `yaml:"mode_files"`
	// Lists are the parts that phrases share.
	Lists prose.Lists `yaml:"lists"`
	// Meanings are what checks look for, by name.
	Meanings map[string]prose.Wording `yaml:"meanings"`

	// artifactBook holds the meanings of artifacts.yaml.
	artifactBook prose.Book
}

// listsWith adds the lists that a check fills in: the skill's name, and the modes that it looks for.
func (v Vocabulary) listsWith(skill string, modes []string) prose.Lists {
	lists := prose.Lists{}
	maps.Copy(lists, v.Lists)
	lists["skill"], lists["mode"] = strings.Fields(skill), modes
	return lists
}

// LoadVocabulary reads a suite's vocabulary.yaml.
func LoadVocabulary(file yamlfile.File) (v Vocabulary, err error) {
	if err := file.Decode(&v); err != nil {
		return v, err
	}
	if err := v.State.Validate(); err != nil {
		return v, file.At(err, "state")
	}
	_, err = prose.NewBook(file, v.listsWith("", nil), v.Meanings)
	return v, err
}

// LoadArtifacts reads a suite's artifacts.yaml: the catalog, and the phrases by which
// checks read what an artifact says. The Fixture and the Vocabulary must be set first.
func (suite *SuiteData) LoadArtifacts(file yamlfile.File) (err error) {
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
	suite.Vocabulary.artifactBook, err = prose.NewBook(file, spec.Lists, spec.Meanings)
	return err
}
