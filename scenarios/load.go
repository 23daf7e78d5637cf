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

// Builtin loads the HELIX suite.
func Builtin() (*Suite, error) {
	files, err := fs.Sub(embedded, "helix")
	if err != nil {
		return nil, err
	}
	return load(&Suite{}, "scenarios/helix", files, func(relative string) (fs.FS, error) { return fixtures.Builtin(path.Base(relative)) })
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
	s := &Suite{Dir: absolute}
	return load(s, dir, os.DirFS(dir), func(relative string) (fs.FS, error) {
		s.FixtureDir = filepath.FromSlash(relative)
		if !filepath.IsAbs(s.FixtureDir) {
			s.FixtureDir = filepath.Join(absolute, s.FixtureDir)
		}
		return os.DirFS(s.FixtureDir), tree.IsFolder(s.FixtureDir)
	})
}

// loader holds a suite's files while they are made into a Suite.
type loader struct {
	// dir is how messages name the suite's folder.
	dir string
	// open returns the folder at a path relative to the suite's.
	open    func(relative string) (fs.FS, error)
	parsed  map[string]func() (yamlfile.File, error)
	fixture fixtures.Fixture
	suite   *Suite
}

// load fills in a suite from its folder.
func load(s *Suite, dir string, folder fs.FS, open func(string) (fs.FS, error)) (_ *Suite, err error) {
	filter := tree.Filter{Only: tree.Globs{"*.yaml", "*.yml"}, Ignore: tree.Globs{"*/*", ".*", "helix-bench.yaml"}}
	s.files, err = tree.FromFS(folder, filter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if _, ok := s.files.Get(suiteFile); !ok {
		return nil, fmt.Errorf("%s: holds no %s, so it is no suite; `helix-bench init DIR` writes one", dir, suiteFile)
	}
	l := &loader{dir: dir, open: open, parsed: parseAll(dir, s.files), suite: s}
	for _, step := range []func() error{l.readSuite, l.readTerms, l.readScenarios, l.readStoryboards, l.resolveGaps} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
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

func decode[T any](l *loader, name string) (file yamlfile.File, out T, err error) {
	if file, err = l.parse(name); err == nil {
		err = file.Decode(&out)
	}
	return file, out, err
}

func (l *loader) readSuite() error {
	file, spec, err := decode[suiteSpec](l, suiteFile)
	if err != nil {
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
		l.fixture.Dir = filepath.Join(l.dir, filepath.FromSlash(spec.Fixture))
		folder, err := l.open(spec.Fixture)
		if err == nil {
			l.fixture.Files, err = tree.FromFS(folder, tree.Filter{Ignore: tree.Globs{"**/.DS_Store", ".helix-bench"}})
		}
		if err != nil {
			return file.At(err, "fixture")
		}
	}
	s := l.suite
	s.Name, s.Skill, s.Ignore, s.Gaps = spec.Name, spec.Skill, spec.Ignore, spec.Gaps
	s.Skill.Name = cmp.Or(spec.Skill.Name, spec.Name)
	s.Title = cmp.Or(spec.Title, spec.Name)
	s.Continue = cmp.Or(spec.Continue, "Continue.")
	s.Hash = s.files.Without(storyboardsFile).With(l.fixture.Files.Into("fixture").Files()...).Hash()
	return nil
}

func (l *loader) resolveGaps() error {
	file, err := l.parse(suiteFile)
	for i, gap := range l.suite.Gaps {
		if l.suite.Gaps[i], err = l.suite.ResolveGap(gap); err != nil {
			return file.At(err, "known_gaps", strconv.Itoa(i))
		}
	}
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
	for _, entry := range l.suite.files.Ignoring(tree.Globs{suiteFile, artifactsFile, vocabularyFile, storyboardsFile}).Files() {
		read, err := l.readScenario(entry.Path)
		if err != nil {
			return err
		}
		nodes = append(nodes, read)
	}
	if err := l.suite.link(nodes); err != nil || len(l.suite.Scenarios) > 0 {
		return err
	}
	return fmt.Errorf("%s: holds no scenario; each is one YAML file beside %s", l.dir, suiteFile)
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
