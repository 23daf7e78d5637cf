package scenarios

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// scenarioFiles returns a file for each scenario, with the suite's own laid over those that it inherits.
func (s *source) scenarioFiles() (files []yamlfile.File, err error) {
	var inherited []yamlfile.File
	if s.parent != nil {
		if inherited, err = s.parent.scenarioFiles(); err != nil {
			return nil, err
		}
	}
	if err := s.refuseMisplaced(); err != nil {
		return nil, err
	}
	files = slices.Clone(inherited)
	changedBy := map[string]string{}
	for _, entry := range s.files.Ignoring(settingsFiles()).Files() {
		file, err := s.parsed[entry.Path]()
		if err != nil {
			return nil, err
		}
		file = s.withAims(file)
		id := textOf(file, "id")
		i := slices.IndexFunc(inherited, func(base yamlfile.File) bool { return textOf(base, "id") == id })
		switch {
		case id == "" && slices.Contains(settingsFiles(), yamlName(entry.Path)):
			err = file.Errorf(1, "this file is read as a scenario; name it %s", yamlName(entry.Path))
		case i < 0:
			err = checkAddition(file, inherited)
			files = append(files, file)
		case changedBy[id] != "":
			err = file.At(fmt.Errorf("%s also changes the scenario %s; put both in one file", changedBy[id], id), "id")
		default:
			changedBy[id] = entry.Path
			files[i], err = override(file, inherited[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// settingsFiles are those of a suite's folder that are no scenario.
func settingsFiles() tree.Globs {
	return tree.Globs{suiteFile, artifactsFile, vocabularyFile, storyboardsFile}
}

func yamlName(name string) string { return strings.TrimSuffix(name, path.Ext(name)) + ".yaml" }

// refuseMisplaced notices a folder of scenarios. A suite that inherits others would otherwise run, and pass, without them.
func (s *source) refuseMisplaced() error {
	const name = "scenarios"
	folder := filepath.Join(s.absolute, name)
	if s.parent == nil || s.builtin != "" || folder == s.fixtureAbsolute {
		return nil
	}
	entries, _ := os.ReadDir(folder) // most suites have no such folder
	isSuite := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == suiteFile })
	for _, entry := range entries {
		if ending := path.Ext(entry.Name()); !isSuite && (ending == ".yaml" || ending == ".yml") {
			return fmt.Errorf("%s: would not be read; each scenario is one file beside %s", filepath.Join(s.dir, name, entry.Name()), suiteFile)
		}
	}
	return nil
}

// checkAddition refuses a file with a new id that was meant for one of the inherited scenarios.
func checkAddition(file yamlfile.File, inherited []yamlfile.File) error {
	id := textOf(file, "id")
	var ids []string
	for _, base := range inherited {
		ids = append(ids, textOf(base, "id"))
		if name := textOf(base, "name"); name != "" && strings.EqualFold(name, cmp.Or(id, textOf(file, "name"))) {
			return file.At(fmt.Errorf("%s is the name of an inherited scenario; to change it, write `id: %s`", name, textOf(base, "id")), "id")
		}
	}
	if id == "" || hasRequest(file) || len(inherited) == 0 {
		return nil
	}
	unknown := suggest.Unknown("inherited scenario", id, ids)
	return file.At(fmt.Errorf("%w (a new scenario needs a prompt)", unknown), "id")
}

func hasRequest(file yamlfile.File) bool {
	return has(file, "prompt") || has(file, "prompt_file") || has(file, "preflight")
}

func has(file yamlfile.File, key string) bool {
	value, _ := yamlfile.Lookup(file.Root, key)
	return !yamlfile.IsNull(value)
}

// checksOf returns each of a file's checks as a file of its own.
func checksOf(file yamlfile.File) (checks []yamlfile.File) {
	list, _ := yamlfile.Lookup(file.Root, "checks")
	for _, check := range yamlfile.Items(list) {
		checks = append(checks, yamlfile.File{Path: file.Path, Root: check})
	}
	return checks
}

func checkIDs(file yamlfile.File) (ids []string) {
	for _, check := range checksOf(file) {
		ids = append(ids, textOf(check, "id"))
	}
	return ids
}

// override returns what a file makes of the inherited scenario with its id.
func override(file, base yamlfile.File) (yamlfile.File, error) {
	// Storyboards, edges and known gaps refer to it by name.
	if name := textOf(base, "name"); name != "" && has(file, "name") && textOf(file, "name") != name {
		const message = "the id %s is that of the inherited scenario %s; keep that name to change it, or take another id to add a scenario"
		return file, file.At(fmt.Errorf(message, textOf(file, "id"), name), "name")
	}
	if isWhole(file) {
		return file.Over(keeping(base, func(key string) bool { return key == "name" }))
	}
	for i, check := range checksOf(file) {
		if id := textOf(check, "id"); id != "" && !has(check, "kind") && !slices.Contains(checkIDs(base), id) {
			unknown := suggest.Unknown("inherited check", id, checkIDs(base))
			return file, file.At(fmt.Errorf("%w (a new check needs a title and a kind)", unknown), "checks", strconv.Itoa(i))
		}
	}
	// Either way to give a prompt takes the place of the other.
	return file.Over(keeping(base, func(key string) bool {
		isPrompt := key == "prompt" || key == "prompt_file"
		own, _ := yamlfile.Lookup(file.Root, key)
		return !isPrompt || own != nil || !hasRequest(file)
	}))
}

// isWhole reports whether a file needs nothing of the inherited scenario, and so replaces it.
func isWhole(file yamlfile.File) bool {
	checks := checksOf(file)
	inheritsCheck := slices.ContainsFunc(checks, func(check yamlfile.File) bool { return !has(check, "kind") })
	return hasRequest(file) && len(checks) > 0 && !inheritsCheck
}

// keeping returns a file with only some of its keys.
func keeping(file yamlfile.File, keep func(key string) bool) yamlfile.File {
	root := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	for key, value := range yamlfile.Pairs(yamlfile.Copy(file.Root)) {
		if keep(key.Value) {
			root.Content = append(root.Content, key, value)
		}
	}
	return yamlfile.File{Path: file.Path, Root: root}
}

// lineage lists the suites that this one extends, the farthest first, and then itself.
func (s *source) lineage() []*source {
	if s == nil {
		return nil
	}
	return append(s.parent.lineage(), s)
}

// settings are those of suite.yaml, with what is inherited.
func (s *source) settings() suiteSpec {
	spec := s.spec
	if s.parent == nil {
		spec.Skill.Name = cmp.Or(spec.Skill.Name, spec.Name)
		return spec
	}
	base := s.parent.settings()
	spec.Skill.Name = cmp.Or(spec.Skill.Name, base.Skill.Name)
	spec.Skill.Repository = cmp.Or(spec.Skill.Repository, base.Skill.Repository)
	if spec.Skill.Files == nil {
		spec.Skill.Files = base.Skill.Files
	}
	spec.Ignore = slices.Concat(base.Ignore, spec.Ignore)
	spec.Continue = cmp.Or(spec.Continue, base.Continue)
	return spec
}

// wholeFixture is the suite's own fixture, laid over those that it inherits.
func (s *source) wholeFixture() fixtures.Fixture {
	if s.parent == nil {
		return s.fixture
	}
	base := s.parent.wholeFixture()
	return fixtures.Fixture{Dir: cmp.Or(s.fixture.Dir, base.Dir), Files: base.Files.With(s.fixture.Files.Files()...)}
}

// parse returns one of the files that are no scenario, laid over the one that it inherits. A missing file is an empty one.
func (s *source) parse(name string) (file yamlfile.File, err error) {
	file.Path = filepath.Join(s.dir, name)
	if parse, ok := s.parsed[name]; ok {
		file, err = parse()
	}
	if err != nil || s.parent == nil {
		return file, err
	}
	base, err := s.parent.parse(name)
	if err != nil {
		return file, err
	}
	return file.Over(base)
}
