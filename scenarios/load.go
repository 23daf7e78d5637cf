package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// The files of a suite's folder that are not scenarios.
const (
	suiteFile      = "suite.yaml"
	artifactsFile  = "artifacts.yaml"
	vocabularyFile = "vocabulary.yaml"
)

// Builtin loads the HELIX suite.
func Builtin() (*Suite, error) { return load(builtinSource(defaultSuite)) }

// Load reads the suite in dir or, where no folder has that name, the built-in suite that does.
func Load(dir string) (*Suite, error) {
	if slices.Contains(BuiltinNames(), dir) && tree.IsFolder(dir) != nil {
		return load(builtinSource(dir))
	}
	return load(folderSource(dir, nil))
}

// loader holds a suite's files while they are made into a Suite.
type loader struct {
	source  *source
	fixture fixtures.Fixture
	suite   *Suite
	// starts holds the start trees by their layers, since the cases of a table share one.
	starts map[string]tree.Tree
}

func load(from *source, err error) (*Suite, error) {
	if err != nil {
		return nil, err
	}
	spec := from.settings()
	l := &loader{source: from, fixture: from.wholeFixture(), starts: map[string]tree.Tree{}}
	l.suite = &Suite{
		Name: spec.Name, Title: cmp.Or(spec.Title, spec.Name), Dir: from.absolute, FixtureDir: from.fixtureAbsolute, Hash: from.hash(),
		Skill: spec.Skill, Ignore: spec.Ignore, Continue: cmp.Or(spec.Continue, "Continue."), source: from,
	}
	for _, step := range []func() error{l.readTerms, l.readScenarios, l.readStoryboards, l.resolveGaps} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.suite, nil
}

func decode[T any](l *loader, name string) (file yamlfile.File, out T, err error) {
	if file, err = l.source.parse(name); err == nil {
		err = file.Decode(&out)
	}
	return file, out, err
}

// place puts err at the given value of a file, unless it is nil or already names a line.
func place(file yamlfile.File, err error, steps ...string) error {
	if _, placed := errors.AsType[*yamlfile.Error](err); err == nil || placed {
		return err
	}
	return file.At(err, steps...)
}

func (l *loader) resolveGaps() error {
	for _, from := range l.source.lineage() {
		for i, gap := range from.spec.Gaps {
			gap, err := l.suite.ResolveGap(gap)
			if err != nil {
				return from.head.At(err, "known_gaps", strconv.Itoa(i))
			}
			l.suite.Gaps = append(l.suite.Gaps, gap)
		}
	}
	return nil
}

func (l *loader) readTerms() error {
	terms := &l.suite.Terms
	terms.Fixture, terms.Skill, terms.Ignore = l.fixture.Files, l.suite.Skill.Name, l.suite.Ignore
	file, err := l.source.parse(artifactsFile)
	if err != nil {
		return err
	}
	vocabulary, err := l.source.parse(vocabularyFile)
	if err != nil {
		return err
	}
	if terms.Vocabulary, err = verify.LoadVocabulary(vocabulary); err != nil {
		return err
	}
	return terms.LoadArtifacts(file)
}

func (l *loader) readScenarios() error {
	files, err := l.source.scenarioFiles()
	if err != nil {
		return err
	}
	var nodes []node
	for _, file := range files {
		read, err := l.readFile(file)
		if err != nil {
			return err
		}
		nodes = append(nodes, read...)
	}
	if err := l.suite.link(nodes); err != nil || len(l.suite.Scenarios) > 0 {
		return err
	}
	return fmt.Errorf("%s: holds no scenario; each is one YAML file beside %s", l.source.dir, suiteFile)
}

// readFile returns a file's one scenario, or the cases of its table.
func (l *loader) readFile(file yamlfile.File) ([]node, error) {
	if textOf(file, "cases") != "" {
		return l.readTable(file)
	}
	read, err := l.readScenario(file, nil)
	return []node{read}, err
}

// ResolveGap refuses a gap that is incomplete, and names its scenarios by id.
func (s *Suite) ResolveGap(gap Gap) (Gap, error) {
	if gap.Tag == "" || gap.Runtime == "" || len(gap.Scenarios) == 0 {
		return gap, errors.New("a known gap needs a tag, a runtime and scenarios")
	}
	selected, err := s.Select(gap.Scenarios)
	gap.Scenarios = nil
	for _, scenario := range selected {
		gap.Scenarios = append(gap.Scenarios, scenario.ID)
	}
	return gap, err
}
