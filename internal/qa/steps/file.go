package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/tidewave"
	"github.com/helix-bench/helix-bench/internal/textfile"
)

const checksNamedLog = `the log file "log/jobs.log" should contain "sent"`

func fileSteps() []definition {
	return []definition{
		{
			driver: File, pattern: "[there be~] a file [named] {path} (with|containing) [{content}]", example: `a file named "tmp/list.txt" with "flour"`,
			slot: "content", takes: docString, act: (*World).writeFile,
		},
		{
			driver: File, pattern: "[there be~] a file [named] {path} (with|containing) [{value}]", example: `there should be a file "out/list.txt" containing "flour"`,
			implies: contains, look: (*World).lookAtFile, waits: true,
		},
		{driver: File, pattern: "(the|a) ((file|directory|folder) [named] {path}|{path} (file|directory|folder))", example: `the file "out/list.txt" should contain "flour"`, look: (*World).lookAtFile, waits: true},
		{driver: Log, pattern: "the log [file] {path}", example: checksNamedLog, look: (*World).lookAtNamedLog, waits: true},
		{driver: Log, pattern: "the [request|app|application|server] log~", example: `the log should contain "order placed"`, look: (*World).lookAtLog, waits: true},
	}
}

func (w *World) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.settings.Root, name)
}

// writeFile makes a file for the length of the scenario. It never replaces one.
func (w *World) writeFile(_ context.Context, c Call) (Evidence, error) {
	name := filepath.FromSlash(c.text("path"))
	root, err := os.OpenRoot(w.settings.Root)
	if err != nil {
		return Evidence{}, err
	}
	defer root.Close()
	if _, err := root.Lstat(name); err == nil && !slices.Contains(w.written, name) {
		return Evidence{}, fmt.Errorf("%s exists already, and a step never replaces a file", name)
	}
	if err = root.MkdirAll(filepath.Dir(name), 0o755); err == nil {
		err = root.WriteFile(name, []byte(c.text("content")+"\n"), 0o644)
	}
	if err != nil {
		return Evidence{}, textfile.PathError(name, err)
	}
	w.written = append(w.written, name)
	return Evidence{}, nil
}

func (w *World) lookAtFile(_ context.Context, c Call) (sight, error) {
	name := c.text("path")
	seen := sight{what: fmt.Sprintf("the file %q", name), evidence: Evidence{Tool: "file", Text: name + " does not exist"}}
	info, err := os.Stat(w.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return seen, nil
	case err != nil:
		return seen, textfile.PathError(name, err)
	case info.IsDir():
		entries, err := os.ReadDir(w.path(name))
		if err != nil {
			return seen, textfile.PathError(name, err)
		}
		for _, entry := range entries {
			seen.text += entry.Name() + "\n"
		}
	case !info.Mode().IsRegular() && c.test != exists:
		return seen, fmt.Errorf("%s is a pipe or device, which is never read", name)
	case c.test != exists:
		if seen.text, err = textfile.Read(w.path(name), bodyLimit); err != nil {
			return seen, err
		}
	}
	seen.holds, seen.text = true, textfile.Decode(seen.text)
	seen.evidence.Text = fmt.Sprintf("%s (%d bytes)\n%s", name, info.Size(), seen.text)
	return seen, nil
}

// logMark is where the log ended when a scenario began, so that an older line never counts.
type logMark struct {
	file fs.FileInfo
	// text is all that Tidewave held.
	text string
}

func (w *World) markLog(ctx context.Context) error {
	if w.logStart != nil || !slices.ContainsFunc(w.plan, func(c Call) bool { return c.Driver() == Log && !c.has("path") }) {
		return nil
	}
	path, err := w.expand(w.settings.Log)
	switch {
	case err != nil:
	case path != "":
		info, _ := os.Stat(w.path(path)) // the app may create it later
		w.logStart = &logMark{file: info}
	case w.settings.Tidewave:
		w.logStart = &logMark{}
		w.logStart.text, err = w.tidewaveLog(ctx)
	}
	return err
}

// markNamedLogs is markLog for the logs that checks name by their paths.
func (w *World) markNamedLogs() {
	if w.namedLogs != nil {
		return
	}
	w.namedLogs = map[string]logMark{}
	for _, call := range w.plan {
		if path, err := w.expand(call.text("path")); err == nil && call.definition.example == checksNamedLog {
			info, _ := os.Stat(w.path(path)) // the app may create it later
			w.namedLogs[path] = logMark{file: info}
		}
	}
}

func (w *World) lookAtNamedLog(_ context.Context, c Call) (sight, error) {
	path := c.text("path")
	mark, marked := w.namedLogs[path]
	if !marked {
		return sight{}, fmt.Errorf("the path %s was not known when the scenario began", path)
	}
	text, err := mark.readOn(w.path(path))
	evidence := Evidence{Tool: "log", Text: "logged since the scenario began:\n" + text}
	return sight{what: fmt.Sprintf("the log %q", path), text: text, holds: true, evidence: evidence}, err
}

func (w *World) tidewaveLog(ctx context.Context) (string, error) {
	address, err := w.address("")
	if err != nil {
		return "", err
	}
	return tidewave.Client(address).Logs(ctx)
}

func (w *World) lookAtLog(ctx context.Context, _ Call) (sight, error) {
	seen := sight{what: "the log", holds: true, evidence: Evidence{Tool: "log"}}
	var err error
	switch path, _ := w.expand(w.settings.Log); {
	case w.logStart == nil:
		err = errors.New(`nothing says where the log is; set qa.log, or begin with: Given the log file is "PATH"`)
	case path != "":
		seen.text, err = w.logStart.readOn(w.path(path))
	default:
		seen.text, err = w.tidewaveLog(ctx)
		seen.text, seen.evidence.Tool = after(w.logStart.text, seen.text), "tidewave get_logs"
	}
	seen.evidence.Text = "logged since the scenario began:\n" + seen.text
	return seen, err
}

// readOn returns what was added to a file, or all of one that was rotated.
func (m logMark) readOn(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("a log is a regular file")
	}
	if err != nil {
		return "", textfile.PathError(path, err)
	}
	var from int64
	if m.file != nil && os.SameFile(m.file, info) && info.Size() >= m.file.Size() {
		from = m.file.Size()
	}
	if info.Size()-from > bodyLimit {
		return "", &textfile.TooLargeError{Path: path, Limit: bodyLimit}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", textfile.PathError(path, err)
	}
	defer file.Close()
	added, err := io.ReadAll(io.NewSectionReader(file, from, info.Size()-from))
	return textfile.Decode(string(added)), err
}

// after returns what a ring buffer gained between two readings.
func after(before, now string) string {
	for before != "" && !strings.HasPrefix(now, before) {
		_, before, _ = strings.Cut(before, "\n")
	}
	return now[len(before):]
}
