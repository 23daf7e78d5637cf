package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/qa/tidewave"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const checksNamedLog = `the log file "log/jobs.log" should contain "sent"`

func logSteps() []definition {
	return []definition{
		{driver: Log, pattern: "the log [file] {path}", example: checksNamedLog, look: (*World).lookAtNamedLog, waits: true},
		{driver: Log, pattern: "the [request|app|application|server] log~", example: `the log should contain "order placed"`, look: (*World).lookAtLog, waits: true},
	}
}

// logMark is where the log ended when a scenario began, so that an older line never counts.
type logMark struct {
	file fs.FileInfo
	// text is the end of the file, or all that Tidewave held.
	text string
}

// markFile is empty for a file that the app has yet to create.
func markFile(path string) logMark {
	const kept = 64 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return logMark{}
	}
	text, _ := readPart(path, max(0, info.Size()-kept), info.Size()) // the check reports what cannot be read
	return logMark{file: info, text: text}
}

func readPart(path string, from, to int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", disk.PathError(path, err)
	}
	defer file.Close()
	part, err := io.ReadAll(io.NewSectionReader(file, from, to-from))
	return string(part), err
}

// begins reports whether a file is the marked one, at most added to.
func (m logMark) begins(path string, now fs.FileInfo) bool {
	if m.file == nil || !os.SameFile(m.file, now) || now.Size() < m.file.Size() {
		return false
	}
	text, err := readPart(path, m.file.Size()-int64(len(m.text)), m.file.Size())
	return err == nil && text == m.text
}

func (w *World) markLog(ctx context.Context) error {
	if w.logStart != nil || !slices.ContainsFunc(w.plan, func(c Call) bool { return c.Driver() == Log && !c.has("path") }) {
		return nil
	}
	path, err := w.expand(w.settings.Log)
	switch {
	case err != nil:
	case path != "":
		w.logStart = new(markFile(w.path(path)))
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
			w.namedLogs[path] = markFile(w.path(path))
		}
	}
}

func (w *World) lookAtNamedLog(_ context.Context, c Call) (sight, error) {
	path := c.text("path")
	mark, marked := w.namedLogs[path]
	if !marked {
		return sight{}, fmt.Errorf("the path %s was not known when the scenario began", path)
	}
	text, doubt, err := mark.readOn(w.path(path))
	evidence := Evidence{Tool: "log", Text: "logged since the scenario began:\n" + text}
	return sight{what: fmt.Sprintf("the log %q", path), text: text, doubt: doubt, holds: true, evidence: evidence}, err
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
		seen.text, seen.doubt, err = w.logStart.readOn(w.path(path))
	default:
		seen.text, err = w.tidewaveLog(ctx)
		seen.text, seen.evidence.Tool = after(w.logStart.text, seen.text), "tidewave get_logs"
	}
	seen.evidence.Text = "logged since the scenario began:\n" + seen.text
	return seen, err
}

// readOn returns what was added to a file, or all of one that was rotated or written anew.
// One that was written to and is as it was may have only been touched, so it gives a doubt.
func (m logMark) readOn(path string) (text, doubt string, err error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("a log is a regular file")
	}
	if err != nil {
		return "", "", disk.PathError(path, err)
	}
	var from int64
	if m.begins(path, info) {
		if from = m.file.Size(); from > 0 && from == info.Size() && !info.ModTime().Equal(m.file.ModTime()) {
			doubt = "the log may have been written anew with the same words; remove it in a Given, or check it as a file"
		}
	}
	if info.Size()-from > bodyLimit {
		return "", "", &disk.TooLargeError{Path: path, Limit: bodyLimit}
	}
	added, err := readPart(path, from, info.Size())
	return textfile.Decode(added), doubt, err
}

// after returns what a ring buffer gained between two readings.
func after(before, now string) string {
	for before != "" && !strings.HasPrefix(now, before) {
		_, before, _ = strings.Cut(before, "\n")
	}
	return now[len(before):]
}
