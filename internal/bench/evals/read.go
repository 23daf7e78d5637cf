package evals

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const maxText = 8 * disk.MiB

// resolve follows the links of a path, and refuses one that leads out of the root.
func (s *source) resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", disk.PathError(path, err)
	}
	if _, inside := within(s.root, resolved); !inside {
		return "", fmt.Errorf("%s leads outside %s, so it is not read", path, absolute(s.root))
	}
	return resolved, nil
}

// named resolves a path that a case gives relative to dir, and refuses one that leads out of it.
func (s *source) named(dir, name string) (string, error) {
	outside := fmt.Errorf("%q is not a path within %s", name, absolute(dir))
	if !filepath.IsLocal(name) {
		return "", outside
	}
	resolved, err := s.resolve(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	if _, inside := within(dir, resolved); !inside {
		return "", outside
	}
	return resolved, nil
}

// text reads and decodes a file.
func (s *source) text(path string) (string, error) {
	resolved, err := s.resolve(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	data, err := disk.Read(resolved, maxText)
	if line := textfile.Undecodable(data); line > 0 {
		return "", place{path, line}.errorf("%s", textfile.OtherEncoding)
	}
	return textfile.Decode(data), err
}

// files reads a file or a folder that a case names, and puts it at that name in a tree.
func (s *source) files(dir, name string) (tree.Tree, error) {
	resolved, err := s.named(dir, name)
	if err != nil {
		return tree.Tree{}, err
	}
	name = filepath.ToSlash(filepath.Clean(name))
	if name == "." {
		return tree.Tree{}, errors.New(`"." would show the agent the case itself; keep its files in a folder of their own`)
	}
	if isFolder(resolved) {
		files, err := snapshot(resolved)
		return files.Into(name), err
	}
	read, err := tree.ReadPaths(filepath.Dir(resolved), []string{filepath.Base(resolved)})
	file, _ := read.Get(filepath.Base(resolved))
	if err == nil && !file.Readable() {
		err = fmt.Errorf("%s is not a regular file", resolved)
	}
	file.Path = name
	return tree.New(file), err
}

// snapshot reads a folder for a start tree, which holds only files, and links that stay inside it.
func snapshot(dir string) (tree.Tree, error) {
	files, err := tree.Snapshot(dir, tree.Filter{})
	for _, file := range files.Files() {
		target, _ := filepath.EvalSymlinks(filepath.Join(dir, file.Path))
		_, inside := within(dir, target)
		isDirect := !filepath.IsAbs(file.Data) && filepath.IsLocal(filepath.Join(filepath.Dir(file.Path), file.Data))
		switch {
		case file.Kind == tree.Special:
			return files, fmt.Errorf("%s is not a regular file", file.Path)
		case file.Kind == tree.Link && (target == "" || !inside || !isDirect):
			return files, fmt.Errorf("%s is a link to %s, which is not among the case's files", file.Path, file.Data)
		}
	}
	return files, err
}

// document parses a file of JSON or YAML. JSON has escapes that YAML lacks, so it is tried first.
func (s *source) document(path string) (yamlfile.File, error) {
	text, err := s.text(path)
	if err != nil {
		return yamlfile.File{}, err
	}
	file, err := parseJSON(path, text)
	if err != nil && filepath.Base(path) == caseFile {
		return yamlfile.Parse(path, text)
	}
	return file, err
}

// markdown divides a file into its frontmatter, and its body as a field that is unset when it is empty.
func (s *source) markdown(path string) (front fields, body field, err error) {
	text, err := s.text(path)
	if err != nil {
		return nil, body, err
	}
	cut := yamlfile.CutFrontmatter(text)
	if cut.Unclosed {
		return nil, body, at(path).errorf(yamlfile.NeverClosed)
	}
	// The blank lines give each key its line in the file.
	file, err := yamlfile.Parse(path, strings.Repeat("\n", cut.Line)+cut.YAML)
	if err != nil {
		return nil, body, err
	}
	if front, err = whole(file, "the frontmatter").fields(); err != nil {
		return nil, body, err
	}
	if written := strings.TrimSpace(cut.Body); written != "" {
		line := 1 + strings.Count(text[:strings.LastIndex(text, written)], "\n")
		body = field{place: place{path, line}, value: textNode(written, line)}
	}
	return front, body, nil
}
