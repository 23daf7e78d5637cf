package scenarios

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

//go:embed helix all:helix-full
var embedded embed.FS

// defaultSuite is the built-in suite that is loaded unless another is named.
const defaultSuite = "helix"

// BuiltinNames lists the suites that can be loaded or extended by name.
func BuiltinNames() []string { return []string{defaultSuite, "helix-full"} }

// suiteSpec is suite.yaml.
type suiteSpec struct {
	Name     string     `yaml:"name"`
	Title    string     `yaml:"title"`
	Extends  string     `yaml:"extends"`
	Fixture  string     `yaml:"fixture"`
	Skill    skill.Spec `yaml:"skill"`
	Ignore   tree.Globs `yaml:"ignore"`
	Continue string     `yaml:"continue"`
	Gaps     []Gap      `yaml:"known_gaps"`
}

// source is the files of one suite's folder, with the source of the suite that it extends.
type source struct {
	// builtin is the name of a built-in suite. Otherwise absolute is the folder, and fixtureAbsolute that of its fixture.
	builtin, absolute, fixtureAbsolute string
	// dir is how messages name the folder.
	dir     string
	files   tree.Tree
	parsed  map[string]func() (yamlfile.File, error)
	head    yamlfile.File
	aims    yamlfile.File
	spec    suiteSpec
	fixture fixtures.Fixture
	parent  *source
}

func builtinSource(name string) (*source, error) {
	folder, err := fs.Sub(embedded, name)
	if err != nil {
		return nil, err
	}
	s := &source{builtin: name, dir: "scenarios/" + name}
	return s, s.read(folder, nil)
}

// folderSource reads a suite's folder. The descendants are the folders of the suites that extend it.
func folderSource(dir string, descendants []string) (*source, error) {
	if err := tree.IsFolder(dir); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err == nil && slices.Contains(descendants, resolved) {
		err = fmt.Errorf("%s extends itself", dir)
	}
	if err != nil {
		return nil, err
	}
	s := &source{absolute: absolute, dir: dir}
	return s, s.read(os.DirFS(dir), append(descendants, resolved))
}

func (s *source) read(folder fs.FS, lineage []string) (err error) {
	filter := tree.Filter{Only: tree.Globs{"*.yaml", "*.yml"}, Ignore: tree.Globs{"*/*", ".*", "helix-bench.yaml"}}
	if s.files, err = tree.FromFS(folder, filter); err != nil {
		return fmt.Errorf("%s: %w", s.dir, err)
	}
	if _, ok := s.files.Get(suiteFile); !ok {
		return hint.New("to write one", "init DIR").Alone().After(fmt.Errorf("%s: holds no %s, so it is no suite", s.dir, suiteFile))
	}
	s.parsed = parseAll(s.dir, s.files)
	if err := cmp.Or(s.readHead(), s.readAims()); err != nil {
		return err
	}
	if err := s.readFixture(); err != nil {
		return s.head.At(err, "fixture")
	}
	return place(s.head, s.readParent(lineage), "extends")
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

func (s *source) readHead() (err error) {
	if s.head, err = s.parsed[suiteFile](); err != nil {
		return err
	}
	if err := s.head.Decode(&s.spec); err != nil {
		return err
	}
	if s.spec.Extends != "" && s.builtin == "" {
		s.supplyDefaults()
	}
	if s.spec.Name == "" {
		return s.head.Errorf(1, "a suite needs a name")
	}
	if err := s.spec.Ignore.Validate(); err != nil {
		return s.head.At(err, "ignore")
	}
	return place(s.head, s.spec.Skill.Files.Validate(), "skill", "files")
}

// supplyDefaults lets `extends` be the only line of a suite.yaml.
func (s *source) supplyDefaults() {
	s.spec.Name = cmp.Or(s.spec.Name, filepath.Base(s.absolute))
	if s.spec.Fixture == "" && tree.IsFolder(filepath.Join(s.absolute, "fixture")) == nil {
		s.spec.Fixture = "fixture"
	}
}

func (s *source) readFixture() error {
	if s.spec.Fixture == "" {
		return nil
	}
	s.fixture.Dir = filepath.Join(s.dir, filepath.FromSlash(s.spec.Fixture))
	folder, err := s.openFixture()
	if err == nil {
		s.fixture.Files, err = tree.FromFS(folder, tree.Filter{Ignore: tree.Globs{"**/.DS_Store", ".helix-bench"}})
	}
	return err
}

func (s *source) openFixture() (fs.FS, error) {
	switch {
	case s.builtin == "":
		s.fixtureAbsolute = below(s.absolute, s.spec.Fixture)
		return os.DirFS(s.fixtureAbsolute), tree.IsFolder(s.fixtureAbsolute)
	case strings.HasPrefix(s.spec.Fixture, "../"):
		return fixtures.Builtin(path.Base(s.spec.Fixture))
	}
	return fs.Sub(embedded, path.Join(s.builtin, s.spec.Fixture))
}

// below reads a path from a suite's file as relative to dir, unless it is absolute.
func below(dir, name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func (s *source) readParent(lineage []string) (err error) {
	name := s.spec.Extends
	if folder, file := path.Split(name); file == suiteFile && folder != "" {
		name = folder
	}
	isBare := filepath.Base(name) == name
	switch {
	case name == "":
	case slices.Contains(BuiltinNames(), name):
		s.parent, err = builtinSource(name)
	case isBare && tree.IsFolder(below(s.dir, name)) != nil:
		err = fmt.Errorf("%w (or give a folder, such as ../base)", suggest.Unknown("built-in suite", name, BuiltinNames()))
	default:
		s.parent, err = folderSource(below(s.dir, name), lineage)
	}
	return err
}

func (s *source) hash() string {
	files := s.files.Without(storyboardsFile).With(s.fixture.Files.Into("fixture").Files()...)
	if s.parent != nil {
		files = files.With(tree.Text("extends", s.parent.hash()))
	}
	return files.Hash()
}

// textOf is the single value under a key of the file, or "".
func textOf(file yamlfile.File, key string) string {
	if value, _ := yamlfile.Lookup(file.Root, key); !yamlfile.IsNull(value) {
		return value.Value
	}
	return ""
}
