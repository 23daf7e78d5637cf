package verify

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// skillCatalogRule asks for a template of each of the suite's types of artifact, all in one catalog.
type skillCatalogRule struct {
	// Folders are where the catalog may be. The first that holds the index is the one in use.
	Folders []string `yaml:"folders"`
	// Index is the file that marks a folder as the catalog.
	Index string `yaml:"index"`
	// Each are the files of a type, with * for any folder and TYPE for the type's template name.
	Each tree.Globs `yaml:"each"`

	types []*artifact.Type
}

func (r *skillCatalogRule) Prepare(suite SuiteData) error {
	r.types = suite.Catalog.Types
	if len(r.Folders) == 0 || r.Index == "" {
		return errors.New("give the folders where the catalog may be, and its index file")
	}
	return r.Each.Validate()
}

func (r *skillCatalogRule) judge(work *Work, t *tally) {
	files := work.Install.Skill
	at := slices.IndexFunc(r.Folders, func(folder string) bool { return holdsText(files, path.Join(folder, r.Index)) })
	switch {
	case files.Len() == 0:
		t.skip("this runtime takes no copy of the skill")
		return
	case at < 0:
		t.fail("", 0, "no %s in %s; the skill's folder alone has no catalog, so give --skill a whole checkout or a built package",
			r.Index, strings.Join(r.Folders, " or "))
		return
	}
	count := 0
	for _, kind := range r.types {
		if kind.Template == "" {
			continue
		}
		count++
		for _, each := range r.Each {
			if glob := path.Join(r.Folders[at], strings.ReplaceAll(each, "TYPE", kind.Template)); !holdsText(files, glob) {
				t.fail("", 0, "%s is missing or empty; restore it, or rename the %s's template in the suite", glob, kind.Title)
			}
		}
	}
	t.pass("", 0, "%s holds %s and the templates of %d types", r.Folders[at], r.Index, count)
}

func holdsText(files tree.Tree, glob string) bool {
	return slices.ContainsFunc(files.Only(tree.Globs{glob}).Files(), func(file tree.File) bool {
		return file.Readable() && strings.TrimSpace(file.Data) != ""
	})
}
