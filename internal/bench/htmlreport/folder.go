package htmlreport

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Index is the page of a report's folder to open.
const Index = "index.html"

// filesDir holds everything else: a page for each cell, the videos and the reels.
const filesDir = "report-files"

// WriteFolder writes the report for static hosting, in place of an earlier one. It leaves the user's own files alone.
// The warnings name the videos and reels that were left out.
func (r *Report) WriteFolder(ctx context.Context, dir string) (warnings []string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, disk.PathError(dir, err)
	}
	// An earlier report stays whole until the new one is.
	staging, err := os.MkdirTemp(dir, ".report-")
	if err != nil {
		return nil, disk.PathError(dir, err)
	}
	defer os.RemoveAll(staging)
	f := &folderWriter{Report: r, files: filepath.Join(staging, filesDir)}
	if err := f.write(ctx, filepath.Join(staging, Index)); err != nil {
		return nil, err
	}
	return f.warnings, install(staging, dir)
}

type folderWriter struct {
	*Report
	files    string
	warnings []string
	// current is the cell's page that is being written, or is empty for the index.
	current string
}

func (f *folderWriter) href(to link) string {
	address := to.Page + ".html"
	if f.current == "" {
		address = filesDir + "/" + address
	}
	switch {
	case to.Anchor == to.Page:
		return address
	case to.Page == f.current:
		return "#" + to.Anchor
	}
	return address + "#" + to.Anchor
}

func (f *folderWriter) write(ctx context.Context, index string) error {
	parsed, err := f.parse(f.href)
	if err != nil {
		return err
	}
	for _, t := range f.trials.all {
		if t.page == "" {
			continue
		}
		if err := cmp.Or(ctx.Err(), f.writeCell(parsed, t)); err != nil {
			return err
		}
	}
	first := f.overview
	reels, leftOut := f.findReels()
	first.Reels, f.warnings = reels, append(f.warnings, leftOut...)
	for _, found := range reels {
		if err := f.copyReel(found); err != nil {
			return err
		}
	}
	f.current = ""
	return writeFile(index, parsed, page{Title: f.headline(), Overview: &first, Files: filesDir + "/"})
}

func (f *folderWriter) writeCell(parsed *template.Template, t *trial) error {
	cell := f.cellPage(t)
	if video := t.Cell.Video(); video != nil {
		path, err := f.store.VideoPath(*video)
		if err = cmp.Or(err, f.store.CheckVideo(*video)); err != nil {
			cell.Video.Fault = err.Error()
			f.warnings = append(f.warnings, fmt.Sprintf("the video of %s is left out: %v", t.Cell.Key, err))
		} else {
			cell.Video.File = t.page + "." + notInPageName.ReplaceAllString(video.Format, "")
			if err := f.copyIn(path, cell.Video.File); err != nil {
				return err
			}
		}
	}
	f.current = t.page
	content := page{Title: cell.FullTitle, Cells: slices.Values([]cellPage{cell}), Home: "../" + Index}
	return writeFile(filepath.Join(f.files, t.page+".html"), parsed, content)
}

func (f *folderWriter) copyReel(found reel) error {
	for _, name := range found.files() {
		if err := f.copyIn(filepath.Join(found.dir, name), found.Prefix+name); err != nil {
			return err
		}
	}
	return nil
}

func (f *folderWriter) copyIn(from, name string) error {
	file, err := os.Open(from)
	if err != nil {
		return disk.PathError(from, err)
	}
	defer file.Close()
	return disk.Stream(filepath.Join(f.files, name), file)
}

func writeFile(path string, parsed *template.Template, content page) error {
	var text strings.Builder
	if err := parsed.Execute(markupWriter{&text}, content); err != nil {
		return err
	}
	return disk.Stream(path, strings.NewReader(text.String()))
}
