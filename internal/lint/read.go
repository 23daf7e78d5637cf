package lint

import (
	"context"
	"fmt"
	"io/fs"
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
	root  string
	nodes []*node
	// findings are about what was listed and not read.
	findings     []Finding
	byID, byPath map[string]*node
}

// read lists every root before it opens a file, so that a refusal is quick.
func (p project) read(ctx context.Context, options Options) ([]*flow, error) {
	flows := make([]*flow, len(p.roots))
	for i, root := range p.roots {
		flows[i] = &flow{root: root}
		if err := p.list(flows[i], options.Ignore); err != nil {
			return nil, err
		}
	}
	// A goroutine for each file would grow a stack for each.
	reads := make(chan func(), 64)
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Go(func() {
			for read := range reads {
				if ctx.Err() == nil {
					read()
				}
			}
		})
	}
	for _, flow := range flows {
		rules := newFileRules(flow.root, options)
		for _, n := range flow.nodes {
			reads <- func() { p.readNode(n, rules) }
		}
	}
	close(reads)
	readers.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, flow := range flows {
		flow.index()
	}
	return flows, nil
}

func (p project) where(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p project) list(f *flow, ignore tree.Globs) error {
	var total int64
	pending := []string{f.root}
	for len(pending) > 0 {
		dir := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		entries, err := os.ReadDir(p.where(dir))
		if err != nil {
			f.findings = append(f.findings, newFinding(Unreadable, dir, 1, "", "%v", disk.PathError(p.relative(dir), err)))
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch {
			case entry.Name() == ".git", ignore.Match(name), slices.Contains(p.roots, name):
			case entry.IsDir():
				pending = append(pending, name)
			default:
				total += f.add(name, entry)
			}
		}
		if len(f.nodes) > tree.MaxFiles || total > tree.MaxBytes {
			return fmt.Errorf("%s: %w: a project may hold %d markdown files, of %d MiB in all",
				p.relative(f.root), tree.ErrLimit, tree.MaxFiles, tree.MaxBytes/disk.MiB)
		}
	}
	slices.SortFunc(f.nodes, compareNodes)
	return nil
}

// add lists a file, and returns how much of it will be read.
func (f *flow) add(name string, entry fs.DirEntry) (size int64) {
	switch {
	case entry.Type().IsRegular() && tree.IsMarkdown(name):
		if info, err := entry.Info(); err == nil {
			size = info.Size()
		}
		f.nodes = append(f.nodes, &node{path: name, tooLarge: size > tree.MaxMarkdown})
	case !entry.Type().IsRegular() && (tree.IsMarkdown(name) || path.Ext(name) == ""):
		f.findings = append(f.findings, newFinding(NotFollowed, name, 1, "", "a link, pipe or device is never read"))
	}
	if size > tree.MaxMarkdown {
		return 0
	}
	return size
}

func (p project) readNode(n *node, rules fileRules) {
	if n.tooLarge {
		n.note(Unreadable, 1, "", "the file is larger than the limit of %d MiB", tree.MaxMarkdown/disk.MiB)
		return
	}
	data, err := disk.Read(p.where(n.path), tree.MaxMarkdown)
	if err != nil {
		n.note(Unreadable, 1, "", "%v", err)
		return
	}
	rules.check(n, artifact.Parse(n.path, data))
}
