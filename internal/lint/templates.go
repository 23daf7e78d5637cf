package lint

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Template is what the skill's own catalog asks of one type of artifact.
type Template struct {
	// Dir is its folder within the skill.
	Dir string
	// Location is where its artifacts go, with blanks such as {number}.
	Location string
	// Sections are the required ones that the template has, spelt as it spells them.
	Sections []string
	// Headings are all that the template has.
	Headings []string
}

// Templates are a skill's catalog, by the name of each type's folder.
type Templates map[string]Template

// ReadTemplates reads the catalog of a checkout, or else the copy that a package carries.
func ReadTemplates(from *skill.Skill) (Templates, error) {
	folders := []string{"workflows", path.Join(path.Dir(from.Entry()), "references")}
	for _, folder := range folders {
		templates := Templates{}
		for _, meta := range from.Tree.Only(tree.Globs{folder + "/activities/*/artifacts/*/meta.yml"}).Files() {
			template, err := readTemplate(from, meta)
			if err != nil {
				return nil, err
			}
			templates[path.Base(template.Dir)] = template
		}
		if len(templates) > 0 {
			return templates, nil
		}
	}
	return nil, fmt.Errorf("%s: holds no catalog in %s; give a whole checkout or a built package", from.Dir, strings.Join(folders, " or "))
}

func readTemplate(from *skill.Skill, meta tree.File) (Template, error) {
	template := Template{Dir: path.Dir(meta.Path)}
	file, err := yamlfile.Parse(filepath.Join(from.Dir, meta.Path), meta.Data)
	if err != nil {
		return template, err
	}
	if location, _ := yamlfile.Lookup(file.Root, "output", "location"); location != nil {
		template.Location = location.Value
	}
	text, _ := from.Tree.Get(path.Join(template.Dir, "template.md"))
	doc := artifact.Parse(text.Path, text.Data)
	for _, heading := range doc.Headings() {
		template.Headings = append(template.Headings, heading.Text())
	}
	required, _ := yamlfile.Lookup(file.Root, "validation", "required_sections")
	for _, key := range yamlfile.Items(required) {
		if section, found := doc.Section(key.Value); found {
			template.Sections = append(template.Sections, section.Text())
		}
	}
	return template, nil
}

var locationBlank = lazy.MustCompile(`\{[^{}]*\}|\[[^\[\]]*\]`)

// over returns the catalog with the templates' sections, and with the further types that they place.
func (ts Templates) over(catalog artifact.Catalog) artifact.Catalog {
	if ts == nil {
		return catalog
	}
	rest := maps.Clone(ts)
	types := make([]*artifact.Type, len(catalog.Types))
	for i, known := range catalog.Types {
		kind := *known
		kind.Sections = ts[kind.Template].Sections
		types[i] = &kind
		delete(rest, kind.Template)
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		if place, within := catalog.Within(rest[name].Location); within && tree.IsMarkdown(place) {
			types = append(types, &artifact.Type{
				Name: name, Title: strings.ReplaceAll(name, "-", " "),
				Also: tree.Globs{locationBlank.ReplaceAllString(place, "*")}, Sections: rest[name].Sections,
			})
		}
	}
	catalog.Types = types
	return catalog
}
