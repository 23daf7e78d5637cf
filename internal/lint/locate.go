package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// project is where the artifacts are.
type project struct {
	// given and dir are absolute: the folder that the user named, and the project's top.
	given, dir string
	// roots are relative to dir.
	roots []string
}

// locate climbs from a folder to the nearest one with a marker or the usual
// root, and no higher than the top of its git repository.
func locate(dir string, options Options) (project, error) {
	if err := tree.IsFolder(dir); err != nil {
		return project{}, err
	}
	given, err := realPath(dir)
	if err != nil {
		return project{}, err
	}
	marker, usual := "."+options.Flow+".yml", cmp.Or(options.Catalog.Root, ".")
	for p := (project{given: given, dir: given}); ; p.dir = filepath.Dir(p.dir) {
		switch {
		case p.has(marker):
			p.roots, err = p.readMarker(filepath.Join(dir, p.relative(marker)), marker, options.Flow)
			return p, err
		case p.has(usual):
			p.roots = []string{usual}
			return p, p.checkRoot(usual)
		case p.has(".git") || p.dir == filepath.Dir(p.dir):
			return project{}, fmt.Errorf("%s: found no %s and no %s folder, here or above; give the folder of a project that has one",
				dir, marker, usual)
		}
	}
}

// realPath is absolute, and has no links.
func realPath(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", disk.PathError(dir, err)
	}
	return resolved, nil
}

func (p project) has(name string) bool {
	_, err := os.Lstat(p.where(name))
	return err == nil
}

// stat follows links only while they stay within the project.
func (p project) stat(name string) (fs.FileInfo, error) {
	top, err := os.OpenRoot(p.dir)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	return top.Stat(filepath.FromSlash(name))
}

func (p project) checkRoot(root string) error {
	info, err := p.stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the root %s does not exist", root)
	case err != nil:
		return fmt.Errorf("the root must be a folder within the project: %w", disk.PathError(root, err))
	case !info.IsDir():
		return fmt.Errorf("the root %s is not a folder", root)
	}
	return nil
}

// readMarker reads loosely, since the marker's other keys are the skill's own business.
func (p project) readMarker(shown, marker, flow string) (roots []string, err error) {
	if info, err := p.stat(marker); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file within the project", shown)
	}
	data, err := disk.Read(p.where(marker), yamlfile.MaxSize)
	if err != nil {
		return nil, err
	}
	file, err := yamlfile.Parse(shown, data)
	if err != nil {
		return nil, err
	}
	flows, line := yamlfile.Lookup(file.Root, "flows")
	if flows == nil {
		flows, line = yamlfile.Lookup(file.Root, "methodologies")
	}
	for _, entry := range yamlfile.Items(flows) {
		id, _ := yamlfile.Lookup(entry, "id")
		if id == nil || !strings.HasPrefix(strings.ToLower(id.Value), strings.ToLower(flow)) {
			continue
		}
		value, _ := yamlfile.Lookup(entry, "root")
		if yamlfile.IsNull(value) || value.Value == "" {
			return nil, file.Errorf(entry.Line, "the flow needs a root, such as root: docs/%s/", flow)
		}
		root := path.Clean(strings.ReplaceAll(strings.TrimSpace(value.Value), `\`, "/"))
		if err := p.checkRoot(root); err != nil {
			return nil, file.Errorf(value.Line, "%w", err)
		}
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return nil, file.Errorf(line, "flows lists no flow with the id %s", flow)
	}
	return roots, nil
}
