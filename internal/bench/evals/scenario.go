package evals

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	maxTitle = 70
	maxName  = 50
)

// scenario is written as a scenario's file.
type scenario struct {
	ID      string   `yaml:"id"`
	Name    string   `yaml:"name,omitempty"`
	Title   string   `yaml:"title"`
	Summary string   `yaml:"summary,omitempty"`
	Tags    []string `yaml:"tags,omitempty,flow"`
	Cases   string   `yaml:"cases,omitempty"`
	Start   struct {
		Layers []string `yaml:"layers,omitempty,flow"`
	} `yaml:"start,omitempty"`
	Env      map[string]string `yaml:"env,omitempty"`
	Prompt   string            `yaml:"prompt"`
	Contract string            `yaml:"contract,omitempty"`
	Checks   []check           `yaml:"checks"`

	origin string
	start  tree.Tree
	rows   []trigger
}

var notPlain = lazy.MustCompile(`[^\pL\pN_.-]+`)

// slug makes a name fit for an id and a file.
func slug(name string) string {
	plain := []rune(strings.Trim(notPlain.ReplaceAllString(name, "-"), "_.-"))
	return cmp.Or(string(plain[:min(len(plain), maxName)]), "unnamed")
}

// claim returns a slug that is not yet taken, in any case, and takes it.
func claim(taken map[string]bool, name string) string {
	free := slug(name)
	for n := 2; taken[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s-%d", slug(name), n)
	}
	taken[strings.ToLower(free)] = true
	return free
}

// reservedNames are those of the YAML files in a suite that are no scenarios.
func reservedNames() map[string]bool {
	return map[string]bool{"suite": true, "artifacts": true, "vocabulary": true, "storyboards": true, "helix-bench": true}
}

// add gives a scenario and its checks names of their own, and puts it in the suite.
func (im *importer) add(s scenario) {
	s.ID = claim(im.taken, s.ID)
	if s.Name != "" {
		s.Name = claim(im.taken, s.Name)
	}
	s.Title = printable.Clip(s.Title, maxTitle)
	for i, tag := range s.Tags {
		s.Tags[i] = slug(tag)
	}
	checkIDs := map[string]bool{}
	for i, c := range s.Checks {
		s.Checks[i].ID = claim(checkIDs, c.ID)
		s.Checks[i].Title = printable.Clip(c.Title, maxTitle)
	}
	im.scenarios = append(im.scenarios, s)
}

// files gives the scenario's own file, and its part of the fixture.
func (s scenario) files() ([]tree.File, error) {
	layer, err := asLayer(s.start)
	if err != nil {
		return nil, err
	}
	dir := path.Join("start", s.ID)
	if layer.Len() > 0 {
		s.Start.Layers = []string{dir}
	}
	files := layer.Into(path.Join(fixtureFolder, dir)).Files()
	if len(s.rows) > 0 {
		var table strings.Builder
		encoder := json.NewEncoder(&table)
		encoder.SetEscapeHTML(false)
		for _, row := range s.rows {
			_ = encoder.Encode(row) // it has only text and a boolean
		}
		s.Cases = s.ID + ".jsonl"
		files = append(files, tree.Text(path.Join(fixtureFolder, s.Cases), table.String()))
	}
	text, err := dump(s)
	return append(files, tree.Text(s.ID+".yaml", "# Imported from "+printable.Line(s.origin)+"\n"+text)), err
}

// asLayer moves the files whose names mean something at the top of a layer into its edits.
func asLayer(files tree.Tree) (tree.Tree, error) {
	type edit struct {
		Path string `yaml:"path"`
		With string `yaml:"with"`
	}
	var edits []edit
	for _, file := range files.Only(tree.Globs{"reply.md", "edits.yml", "edits.yaml"}).Files() {
		edits = append(edits, edit{file.Path, file.Data})
		files = files.Without(file.Path)
	}
	if len(edits) == 0 {
		return files, nil
	}
	text, err := dump(edits)
	return files.With(tree.Text("edits.yml", text)), err
}

func dump(value any) (string, error) {
	text, err := yaml.Dump(value, yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	return string(text), err
}
