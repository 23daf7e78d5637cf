package lint

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// flow is the files under one root. Ids are unique within a flow.
type flow struct {
	*artifact.Project
	// expected has the types of Catalog, and those that only the skill's templates know.
	expected artifact.Catalog
	files    []*file
	// byOldID has the files by their ids under the dun key.
	byOldID map[string]*file
	// findings are those that do not come from reading one file.
	findings []Finding
}

// file is what is kept of a file once it has been read, so that memory does not grow with the project's text.
type file struct {
	// Document has only its Path, ID, Edges and Type.
	*artifact.Document
	// expected is its type among those with sections, or nil.
	expected *artifact.Type
	tooLarge bool
	// live is false for a note, a README and a retired artifact.
	live bool
	// ownLayout is true when it has other main headings in place of most of the expected ones.
	ownLayout bool
	// lacksID is true when the frontmatter could be read, and has no id under either key.
	lacksID bool
	idLine  int
	// oldID is the id under the dun key.
	oldID    string
	findings []Finding
}

// note returns the finding, which may be added to until the next one is noted.
func (f *flow) note(rule Rule, path string, line int, target, format string, args ...any) *Finding {
	f.findings = append(f.findings, newFinding(rule, path, line, target, format, args...))
	return &f.findings[len(f.findings)-1]
}

func (f *file) note(rule Rule, line int, target, format string, args ...any) *Finding {
	f.findings = append(f.findings, newFinding(rule, f.Path, line, target, format, args...))
	return &f.findings[len(f.findings)-1]
}

// read lists every root before it opens a file, so that a refusal is quick.
func (p project) read(ctx context.Context, options Options) (flows []*flow, err error) {
	for _, root := range p.roots {
		f := &flow{Project: artifact.NewProject(options.Catalog, tree.Tree{}), expected: options.Templates.over(options.Catalog)}
		f.Catalog.Root, f.expected.Root = root, root
		if err := p.list(f, options.Ignore); err != nil {
			return nil, err
		}
		flows = append(flows, f)
	}
	// A goroutine for each file would grow a stack for each.
	workers := runtime.GOMAXPROCS(0)
	for _, f := range flows {
		var readers sync.WaitGroup
		for worker := range workers {
			readers.Go(func() {
				for i := worker; i < len(f.files) && ctx.Err() == nil; i += workers {
					f.check(f.files[i], p.where(f.files[i].Path))
				}
			})
		}
		readers.Wait()
		for _, file := range f.files {
			f.Add(file.Document)
		}
	}
	return flows, ctx.Err()
}

func (p project) where(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p project) list(f *flow, ignore tree.Globs) error {
	var total int64
	for pending := []string{f.Catalog.Root}; len(pending) > 0; pending = pending[1:] {
		dir := pending[0]
		entries, err := os.ReadDir(p.where(dir))
		if err != nil {
			f.note(Unreadable, dir, 1, "", "%v", disk.PathError(p.relative(dir), err))
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch {
			case entry.Name() == ".git", ignore.Match(name), slices.Contains(p.roots, name):
			case entry.IsDir():
				pending = append(pending, name)
			case entry.Type().IsRegular() && tree.IsMarkdown(name):
				info, err := entry.Info()
				tooLarge := err == nil && info.Size() > tree.MaxMarkdown
				if err == nil && !tooLarge {
					total += info.Size()
				}
				f.files = append(f.files, &file{Document: &artifact.Document{Path: name}, tooLarge: tooLarge})
			case !entry.Type().IsRegular() && (tree.IsMarkdown(name) || path.Ext(name) == ""):
				f.note(NotFollowed, name, 1, "", "a link, pipe or device is never read")
			}
		}
		if len(f.files) > tree.MaxFiles || total > tree.MaxBytes {
			return fmt.Errorf("%s: %w: a project may hold %d markdown files, of %d MiB in all",
				p.relative(f.Catalog.Root), tree.ErrLimit, tree.MaxFiles, tree.MaxBytes/disk.MiB)
		}
	}
	slices.SortFunc(f.files, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	return nil
}
