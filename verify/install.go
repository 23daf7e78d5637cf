package verify

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// installRule reports one thing that the preflight observed.
type installRule struct {
	// Fact is "program", "login" or "reach".
	Fact string `yaml:"fact"`
}

func (r *installRule) prepare(s *setup) { s.oneOf("fact", r.Fact, "program", "login", "reach") }

func (r *installRule) judge(g *grading) {
	install := g.work.Install
	fact := map[string]outcome.Fact{"program": install.Program, "login": install.Login, "reach": install.Reach}[r.Fact]
	switch {
	case fact.Failure != nil:
		g.fail("", 0, "%v", fact.Failure)
	case r.Fact == "login" && fact.Seen != "" && install.Endpoint != "":
		g.pass("", 0, "%s; requests go to %s", fact.Seen, install.Endpoint)
	case fact.Seen != "":
		g.pass("", 0, "%s", fact.Seen)
	default:
		g.skip("does not apply to this runtime, or was not tried")
	}
}

// skillLayoutRule asks for a SKILL.md that a runtime will list: one with its name and a description.
type skillLayoutRule struct{}

func (*skillLayoutRule) judge(g *grading) {
	doc := g.skillText()
	if doc == nil {
		return
	}
	name, description := doc.Frontmatter.Field("name"), doc.Frontmatter.Field("description")
	switch {
	case doc.Frontmatter.Fault != nil:
		g.fail("", 0, "%v; fix the frontmatter, or no runtime will list the skill", doc.Frontmatter.Fault)
	case name.Value != g.suite.Skill:
		g.fail("", 0, "%s:%d: the name is %q; set name: %s in the frontmatter", doc.Path, name.Line, name.Value, g.suite.Skill)
	case description.Value == "":
		g.fail("", 0, "%s:%d: add a description to the frontmatter; a runtime chooses the skill by it", doc.Path, description.Line)
	case len(doc.Units()) == 0:
		g.fail("", 0, "%s holds no instructions that can be read; restore it from the skill's repository", doc.Path)
	default:
		g.pass("", 0, "%s has its name, a description and instructions", doc.Path)
	}
}

func (g *grading) skillText() *artifact.Document {
	spec := skill.Spec{Name: g.suite.Skill}
	file, found := g.work.Install.Skill.Get(spec.Entry())
	switch {
	case g.work.Install.Skill.Len() == 0:
		g.skip("this runtime takes no copy of the skill %s", spec.Name)
	case !found || !file.Readable():
		g.fail("", 0, "%s is missing or is not a regular file; give --skill a whole checkout", spec.Entry())
	default:
		return artifact.Parse(file.Path, file.Data)
	}
	return nil
}

// skillModesRule asks that the skill still offers the modes that the scenarios expect.
type skillModesRule struct {
	// Modes are all that it must offer.
	Modes []string `yaml:"modes"`
	// Section is the heading in SKILL.md over a table with a column of modes.
	Section string `yaml:"section"`
	// Files are named after one mode each.
	Files tree.Globs `yaml:"files" allow:"empty"`
}

func (r *skillModesRule) prepare(s *setup) {
	listed := r.Section != "" || len(r.Files) > 0
	s.require(len(r.Modes) > 0 && listed, "give the modes, and the section or the files that list them")
	s.check(r.Files.Validate())
}

func (r *skillModesRule) judge(g *grading) {
	doc := g.skillText()
	if doc == nil {
		return
	}
	offered := r.offered(doc, g.work.Install.Skill)
	missing := slices.DeleteFunc(slices.Clone(r.Modes), func(mode string) bool { return slices.Contains(offered, mode) })
	if len(missing) > 0 {
		g.fail("", 0, "the skill lacks %s: not in the %q table of %s, nor in %s; restore them, or take them out of the suite",
			strings.Join(missing, ", "), r.Section, doc.Path, strings.Join(r.Files, " or "))
	}
	g.pass("", 0, "the skill offers %s", strings.Join(r.Modes, ", "))
}

// OfferedModes lists the modes that a skill-modes check finds in a skill's text and files. Other checks find none.
func (c Check) OfferedModes(text *artifact.Document, files tree.Tree) []string {
	if r, ok := c.rule.(*skillModesRule); ok {
		return r.offered(text, files)
	}
	return nil
}

func (r *skillModesRule) offered(doc *artifact.Document, files tree.Tree) []string {
	offered := r.modesInTable(doc)
	for _, file := range matching(files, r.Files...) {
		name := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
		offered = append(offered, strings.Split(strings.ToLower(name), "-and-")...)
	}
	return offered
}

func (r *skillModesRule) modesInTable(doc *artifact.Document) (words []string) {
	section, found := doc.Section(r.Section)
	if !found {
		return nil
	}
	isModes := func(header string) bool { return strings.Contains(strings.ToLower(header), "mode") }
	separates := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, row := range section.Body {
		if row.Kind == markdown.Row {
			cell := row.Cell(row.Parent.Column(isModes))
			words = append(words, strings.FieldsFunc(strings.ToLower(cell.Text), separates)...)
		}
	}
	return words
}

// skillCatalogRule asks for a template of each of the suite's types of artifact, all in one catalog.
type skillCatalogRule struct {
	// Folders are where the catalog may be. The first that holds the index is the one in use.
	Folders []string `yaml:"folders"`
	// Index is the file that marks a folder as the catalog.
	Index string `yaml:"index"`
	// Each are the files of a type, with * for any folder and TYPE for the type's template name.
	Each tree.Globs `yaml:"each"`
}

func (r *skillCatalogRule) prepare(s *setup) {
	s.require(len(r.Folders) > 0 && r.Index != "", "give the folders where the catalog may be, and its index file")
	s.check(r.Each.Validate())
}

func (r *skillCatalogRule) judge(g *grading) {
	files := g.work.Install.Skill
	at := slices.IndexFunc(r.Folders, func(folder string) bool { return holdsText(files, path.Join(folder, r.Index)) })
	switch {
	case files.Len() == 0:
		g.skip("this runtime takes no copy of the skill")
		return
	case at < 0:
		g.fail("", 0, "no %s in %s; the skill's folder alone has no catalog, so give --skill a whole checkout or a built package",
			r.Index, strings.Join(r.Folders, " or "))
		return
	}
	count := 0
	for _, kind := range g.suite.Catalog.Types {
		if kind.Template == "" {
			continue
		}
		count++
		for _, each := range r.Each {
			if glob := path.Join(r.Folders[at], strings.ReplaceAll(each, "TYPE", kind.Template)); !holdsText(files, glob) {
				g.fail("", 0, "%s is missing or empty; restore it, or rename the %s's template in the suite", glob, kind.Title)
			}
		}
	}
	g.pass("", 0, "%s holds %s and the templates of %d types", r.Folders[at], r.Index, count)
}

func holdsText(files tree.Tree, glob string) bool {
	return slices.ContainsFunc(matching(files, glob), func(file tree.File) bool {
		return file.Readable() && strings.TrimSpace(file.Data) != ""
	})
}
