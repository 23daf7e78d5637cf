package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Action is something that is done to the page.
type Action string

// The actions. Fill replaces what a field holds, and Type adds to the field that has the focus.
const (
	Click       Action = "click"
	DoubleClick Action = "double-click"
	RightClick  Action = "right-click"
	Hover       Action = "hover"
	Focus       Action = "focus"
	Check       Action = "check"
	Uncheck     Action = "uncheck"
	Fill        Action = "fill"
	Type        Action = "type"
	Press       Action = "press"
	Back        Action = "back"
	Forward     Action = "forward"
)

// Do carries out an action, with a text or a key as its value. It reports whether that may have gone into a password field.
func (b *Browser) Do(ctx context.Context, action Action, target Target, value string) (isSecret bool, err error) {
	got, err := b.drive(ctx, action, target, value)
	if errors.Is(err, errInterrupted) {
		return action == Fill || action == Type, nil
	}
	return got.Password, err
}

// Load loads an address afresh, even if it differs from the open page's in no more than its fragment.
func (b *Browser) Load(ctx context.Context, address string) (err error) {
	if strings.Contains(address, "#") {
		_, err = b.Do(ctx, "load", Target{}, address)
	} else {
		_, err = b.call(ctx, "navigate", arguments{URL: address})
	}
	return err
}

// AnswerDialog accepts or dismisses an alert or a question. The text is for a prompt.
func (b *Browser) AnswerDialog(ctx context.Context, accept bool, text string) error {
	_, err := b.call(ctx, "handle_dialog", arguments{Accept: &accept, PromptText: text})
	return err
}

// Upload gives a file to the chooser that is open, to a file field, or to the chooser that a button opens.
func (b *Browser) Upload(ctx context.Context, target Target, path string) error {
	data, err := disk.Read(path, 50*disk.MiB)
	if err != nil {
		return err
	}
	// The server reads files only from its own folder.
	dir, err := os.MkdirTemp(b.scratch, "upload-")
	if err != nil {
		return err
	}
	copied := filepath.Join(dir, filepath.Base(path))
	if err := disk.Write(copied, data, 0o600); err != nil {
		return err
	}
	if !b.isChoosingFile() {
		_, err = b.Do(ctx, "upload", target, copied)
	}
	if err == nil && b.isChoosingFile() {
		_, err = b.call(ctx, "file_upload", arguments{Paths: []string{copied}})
	}
	return err
}

func (b *Browser) isChoosingFile() bool { return strings.HasPrefix(b.modal, "- [File chooser]") }

// Run runs a project's own code as the body of an async function of Playwright's page, and of args. It returns the result as JSON.
func (b *Browser) Run(ctx context.Context, code string, args map[string]string) (string, error) {
	var result json.RawMessage
	err := evaluate(ctx, b, fmt.Sprintf("(async (page, args) => {\n%s\n})(page, input)", code), args, &result)
	if errors.Is(err, errInterrupted) {
		return "null", nil
	}
	return string(result), err
}

var otherKey = lazy.MustCompile(`(?i)^(f\d\d?|.)$`)

// Key returns Playwright's name of a key, or of a chord such as Ctrl+A. It is false for anything else.
func Key(name string) (string, bool) {
	named := map[string]string{
		"enter": "Enter", "return": "Enter", "escape": "Escape", "esc": "Escape", "tab": "Tab", "space": "Space", "spacebar": "Space",
		"backspace": "Backspace", "delete": "Delete", "del": "Delete", "home": "Home", "end": "End", "pageup": "PageUp",
		"pagedown": "PageDown",
		"ctrl":     "Control", "control": "Control", "shift": "Shift", "alt": "Alt", "cmd": "Meta", "meta": "Meta",
	}
	for _, way := range []string{"Up", "Down", "Left", "Right"} {
		for _, form := range []string{"%s", "arrow%s", "%sarrow"} {
			named[fmt.Sprintf(form, strings.ToLower(way))] = "Arrow" + way
		}
	}
	parts := strings.Split(name, "+")
	for i, part := range parts {
		known, ok := named[strings.ToLower(strings.ReplaceAll(part, " ", ""))]
		switch {
		case ok:
			parts[i] = known
		case !otherKey.MatchString(part):
			return name, false
		case len(part) > 1:
			parts[i] = strings.ToUpper(part)
		}
	}
	return strings.Join(parts, "+"), true
}
