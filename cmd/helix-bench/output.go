package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

type output struct {
	// stdout takes results as text, and stderr progress. Both make the text
	// safe for a terminal or a CI log, and drop colours where they are not wanted.
	stdout, stderr io.Writer
	// raw is standard output as it is, for formats that have escapes of their own.
	raw *checkedWriter
}

func newOutput() output {
	raw := &checkedWriter{to: os.Stdout}
	return output{stdout: textWriter(raw, os.Stdout), stderr: textWriter(os.Stderr, os.Stderr), raw: raw}
}

func textWriter(to io.Writer, file *os.File) io.Writer {
	return &printable.Log{To: &colorprofile.Writer{Forward: to, Profile: colorprofile.Detect(file, os.Environ())}}
}

// checkedWriter stops at its first error and keeps it for execute, so that commands need not check each write.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (n int, _ error) {
	if w.err == nil && len(data) > 0 {
		n, w.err = w.to.Write(data)
	}
	return n, w.err
}

// printJSON prints an object. It opens with the version of the schema, unless the document states one.
func (o output) printJSON(document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	const version = "{\n  \"schema\": "
	object := text.String()
	if !strings.HasPrefix(object, version) {
		object = fmt.Sprintf("%s%d,%s", version, report.Schema, object[1:])
	}
	_, err := io.WriteString(o.raw, printable.JSON(object))
	return err
}

// printResult prints the document under --json, and otherwise the text, made safe for a terminal.
func (a *app) printResult(document any, text string) error {
	if a.json {
		return a.printJSON(document)
	}
	return a.print(printable.Text(text))
}

// finish is printResult for text that keeps its colours. It ends the command with an exit code, which a closed pipe does not change.
func (a *app) finish(document any, text string, code error) (err error) {
	if a.json {
		err = a.printJSON(document)
	} else {
		fmt.Fprint(a.stdout, text)
	}
	return cmp.Or(err, code)
}

// print returns a write's error, so that a closed pipe ends the command.
func (o output) print(text string) error {
	_, err := io.WriteString(o.stdout, text)
	return err
}

// hintLines has an indented line for each hint.
func hintLines(flags hint.Flags, hints ...hint.Hint) (text string) {
	for _, h := range hints {
		text += "  " + flags.Show(h) + "\n"
	}
	return text
}

func (o output) warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(o.stderr, "warning:", printable.Line(warning))
	}
}
