package scenarios

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

//go:embed helix
var embedded embed.FS

// The files of a suite's folder that are not scenarios.
const (
	suiteFile      = "suite.yaml"
	artifactsFile  = "artifacts.yaml"
	vocabularyFile = "vocabulary.yaml"
)

// suiteSpec is suite.yaml.
type suiteSpec struct {
	Name     string     `yaml:"name"`
	Title    string     `yaml:"title"`
	Fixture  string     `yaml:"fixture"`
	Skill    skill.Spec `yaml:"skill"`
	Ignore   tree.Globs `yaml:"ignore"`
	Continue string     `yaml:"continue"`
	Gaps     []Gap      `yaml:"known_gaps"`
}

// source is where a suite is read from.
type source struct {
	// dir is how messages name the suite's folder.
	dir string
	fs  fs.FS
	// open returns the folder at a path relative to the suite's.
	open func(relative string) (fs.FS, error)
}

// Builtin loads the HELIX suite.
func Builtin() (*Suite, error) {
	files, err := fs.Sub(embedded, "helix")
	if err != nil {
		return nil, err
	}
	return load(source{dir: "scenarios/helix", fs: files, open: func(relative string) (fs.FS, error) {
		return fixtures.Builtin(path.Base(relative))
	}})
}

// Load reads the suite in dir.
func Load(dir string) (*Suite, error) {
	if err := tree.IsFolder(dir); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var fixtureDir string
	suite, err := load(source{dir: dir, fs: os.DirFS(dir), open: func(relative string) (fs.FS, error) {
		fixtureDir = filepath.FromSlash(relative)
		if !filepath.IsAbs(fixtureDir) {
			fixtureDir = filepath.Join(absolute, fixtureDir)
		}
		return os.DirFS(fixtureDir), tree.IsFolder(fixtureDir)
	}})
	if err != nil {
		return nil, err
	}
	suite.Dir, suite.FixtureDir = absolute, fixtureDir
	return suite, nil
}

// loader holds a suite's files while they are made into a Suite.
type loader struct {
	source
	files   tree.Tree
	parsed  map[string]func() (yamlfile.File, error)
	fixture fixtures.Fixture
	suite   *Suite
}

func load(from source) (*Suite, error) {
	files, err := tree.FromFS(from.fs, tree.Filter{
		Only: tree.Globs{"*.yaml", "*.yml"}, Ignore: tree.Globs{"*/*", ".*", "helix-bench.yaml"},
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.dir, err)
	}
	if _, ok := files.Get(suiteFile); !ok {
		return nil, fmt.Errorf("%s: holds no %s, so it is no suite; `helix-bench init DIR` writes one", from.dir, suiteFile)
	}
	l := loader{source: from, files: files, parsed: parseAll(from.dir, files)}
	head, err := l.parse(suiteFile)
	if err != nil {
		return nil, err
	}
	if err := l.readSuite(head); err != nil {
		return nil, err
	}
	if err := l.readTerms(); err != nil {
		return nil, err
	}
	if err := l.readScenarios(); err != nil {
		return nil, err
	}
	if err := l.readStoryboards(); err != nil {
		return nil, err
	}
	for i, gap := range l.suite.Gaps {
		if l.suite.Gaps[i], err = l.suite.ResolveGap(gap); err != nil {
			return nil, head.At(err, "known_gaps", strconv.Itoa(i))
		}
	}
	return l.suite, nil
}

// parseAll parses in the background, since that is a third of what every command waits for.
func parseAll(dir string, files tree.Tree) map[string]func() (yamlfile.File, error) {
	parsed := map[string]func() (yamlfile.File, error){}
	for _, file := range files.Files() {
		parse := sync.OnceValues(func() (yamlfile.File, error) {
			where := filepath.Join(dir, file.Path)
			if !file.Readable() {
				return yamlfile.File{}, fmt.Errorf("%s: not a regular file; links are never followed", where)
			}
			return yamlfile.Parse(where, file.Data)
		})
		parsed[file.Path] = parse
		go func() { _, _ = parse() }()
	}
	return parsed
}

// parse returns one file of the suite. A missing file is an empty one.
func (l *loader) parse(name string) (yamlfile.File, error) {
	if parse, ok := l.parsed[name]; ok {
		return parse()
	}
	return yamlfile.File{Path: filepath.Join(l.dir, name)}, nil
}

func (l *loader) readSuite(file yamlfile.File) error {
	var spec suiteSpec
	if err := file.Decode(&spec); err != nil {
		return err
	}
	if spec.Name == "" {
		return file.Errorf(1, "a suite needs a name")
	}
	if err := spec.Ignore.Validate(); err != nil {
		return file.At(err, "ignore")
	}
	if err := spec.Skill.Files.Validate(); err != nil {
		return file.At(err, "skill", "files")
	}
	if spec.Fixture != "" {
		if err := l.readFixture(spec.Fixture); err != nil {
			return file.At(err, "fixture")
		}
	}
	spec.Skill.Name = cmp.Or(spec.Skill.Name, spec.Name)
	l.suite = &Suite{
		Name: spec.Name, Title: cmp.Or(spec.Title, spec.Name), Skill: spec.Skill, Ignore: spec.Ignore,
		Continue: cmp.Or(spec.Continue, "Continue."), Gaps: spec.Gaps,
		files: l.files, Hash: l.files.Without(storyboardsFile).With(l.fixture.Files.Into("fixture").Files()...).Hash(),
	}
	return nil
}

func (l *loader) readFixture(relative string) error {
	folder, err := l.open(relative)
	if err != nil {
		return err
	}
	l.fixture.Dir = filepath.Join(l.dir, filepath.FromSlash(relative))
	l.fixture.Files, err = tree.FromFS(folder, tree.Filter{Ignore: tree.Globs{"**/.DS_Store", ".helix-bench"}})
	return err
}

func (l *loader) readTerms() error {
	terms := &l.suite.Terms
	terms.Fixture, terms.Skill, terms.Ignore = l.fixture.Files, l.suite.Skill.Name, l.suite.Ignore
	file, err := l.parse(artifactsFile)
	if err != nil {
		return err
	}
	vocabulary, err := l.parse(vocabularyFile)
	if err != nil {
		return err
	}
	if terms.Vocabulary, err = verify.LoadVocabulary(vocabulary); err != nil {
		return err
	}
	return terms.LoadArtifacts(file)
}

func (l *loader) readScenarios() error {
	var nodes []node
	for _, entry := range l.files.Without(suiteFile).Without(artifactsFile).Without(vocabularyFile).Without(storyboardsFile).Files() {
		file, err := l.parse(entry.Path)
		if err != nil {
			return err
		}
		read, err := l.readScenario(file)
		if err != nil {
			return err
		}
		nodes = append(nodes, read)
	}
	if err := l.suite.link(nodes); err != nil {
		return err
	}
	if len(l.suite.Scenarios) == 0 {
		return fmt.Errorf("%s: holds no scenario; each is one YAML file beside %s", l.dir, suiteFile)
	}
	return nil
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
