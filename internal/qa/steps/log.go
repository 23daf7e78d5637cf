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

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

func logSteps() []definition {
	return []definition{
		subject("the log [file] {path}", `the log file "log/jobs.log" should contain "sent"`, lookAtNamedLog),
		subject("the [request|app|application|server] log~", `the log should contain "order placed"`, lookAtLog),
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

// markLogs records where each log that the scenario checks ends now, unless that is known.
func (w *World) markLogs(ctx context.Context) error {
	if w.namedLogs == nil {
		w.namedLogs = map[string]logMark{}
		for _, call := range w.plan {
			if path, err := w.expand(call.text("path")); err == nil && call.Driver() == Log && call.has("path") {
				w.namedLogs[path] = markFile(w.path(path))
			}
		}
	}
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

func lookAtNamedLog(_ context.Context, w *World, c Call) (observation, error) {
	path := c.text("path")
	mark, marked := w.namedLogs[path]
	if !marked {
		return observation{}, fmt.Errorf("the path %s was not known when the scenario began", path)
	}
	seen, err := w.readLog(path, mark)
	seen.what = fmt.Sprintf("the log %q", path)
	return seen, err
}

func lookAtLog(ctx context.Context, w *World, _ Call) (observation, error) {
	if w.logStart == nil {
		return observation{}, errors.New(`nothing says where the log is; set qa.log, or begin with: Given the log file is "PATH"`)
	}
	if path, _ := w.expand(w.settings.Log); path != "" {
		return w.readLog(path, *w.logStart)
	}
	text, err := w.tidewaveLog(ctx)
	return w.observeLog("tidewave get_logs", after(w.logStart.text, text)), err
}

func (w *World) observeLog(tool, data string) observation {
	seen := observation{what: "the log", holds: true}
	seen.text, seen.garbled = decode(data)
	w.show(tool, "logged since the scenario began:\n"+seen.text)
	return seen
}

// readLog returns what was added to a file since its mark, or all of one that was rotated or rewritten.
func (w *World) readLog(name string, m logMark) (observation, error) {
	path := w.path(name)
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("a log is a regular file")
	}
	if err != nil {
		return observation{}, disk.PathError(path, err)
	}
	var from int64
	if m.file != nil && os.SameFile(m.file, info) && info.Size() >= m.file.Size() {
		oldEnd, err := readPart(path, m.file.Size()-int64(len(m.text)), m.file.Size())
		if err == nil && oldEnd == m.text { // it is unchanged or appended to
			from = m.file.Size()
		}
	}
	if info.Size()-from > bodyLimit {
		return observation{}, &disk.TooLargeError{Path: path, Limit: bodyLimit}
	}
	added, err := readPart(path, from, info.Size())
	seen := w.observeLog("log", added)
	// With a new time and the same content, the file was either touched or rewritten.
	if from > 0 && added == "" && !info.ModTime().Equal(m.file.ModTime()) {
		seen.doubt = "the log may have been rewritten with the same text; remove it in a Given, or check it as a file"
	}
	return seen, err
}

// after returns what a ring buffer gained between two readings.
func after(before, now string) string {
	for before != "" && !strings.HasPrefix(now, before) {
		_, before, _ = strings.Cut(before, "\n")
	}
	return now[len(before):]
}
