package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The server's own snapshot is only evidence, since it also holds typed values, link targets and transparent text.
var (
	//go:embed page.js
	describeScript string
	//go:embed find.js
	findScript string
	//go:embed drive.js
	driveScript string
)

// Page is what the browser shows.
type Page struct {
	URL, Title string
	// Anchored is true if the URL's fragment is a place in the page, and so no route.
	Anchored bool
	// Status is the HTTP status, or 0 when it is not known.
	Status int
	Text   string
	// Elements are the visible ones that the target names. Hidden is true if it names only others.
	Elements []Element
	Hidden   bool
}

// Answer says whether an element is in a state. It is empty for a state that the element cannot have.
type Answer string

// The answers. Partly is for a row whose checkbox and whose looks disagree.
const (
	Yes    Answer = "yes"
	No     Answer = "no"
	Partly Answer = "partly"
)

// Element is a part of the page.
type Element struct {
	Text, Value, Placeholder string
	Classes                  []string
	States                   map[State]Answer
	// Entries are the texts of what it lists, or nil if it is no list.
	Entries                  []string
	IsRow, IsField, Password bool
}

type request struct {
	Action     Action   `json:"action"`
	Target     *Target  `json:"target,omitempty"`
	Value      string   `json:"value"`
	Recognised []string `json:"recognised"`
}

type response struct {
	Page
	Loading, Password bool
	Fault, Reason     string
	Recognised        []string
}

// drive carries out a request. A target that is the whole page is the same as none.
func (b *Browser) drive(ctx context.Context, action Action, target Target, value string) (response, error) {
	asked := request{Action: action, Value: value, Recognised: b.recognised}
	if target.Kind != "" && target.Kind != WholePage {
		asked.Target = &target
	}
	var got response
	expression := fmt.Sprintf("(\n%s)(page, \n%s, \n%s, input)", driveScript, describeScript, findScript)
	if err := evaluate(ctx, b, expression, asked, &got); err != nil {
		return got, err
	}
	b.recognised = got.Recognised
	switch {
	case strings.HasPrefix(got.URL, "chrome-error:"):
		return got, errors.New("the browser could not load the page")
	case got.Loading:
		return got, errNavigating
	case got.Fault == "invalid":
		return got, errors.New(got.Reason)
	case got.Fault != "":
		return got, &RefusedError{Reason: got.Reason, Ours: got.Fault != "refused", NoList: got.Fault == "no list"}
	}
	return got, nil
}

// Look returns the page, with the elements that a target names. The target may be empty.
func (b *Browser) Look(ctx context.Context, target Target) (Page, error) {
	return b.look(ctx, "look", target)
}

// LookAtOne is Look for a target that has to name exactly one visible element.
func (b *Browser) LookAtOne(ctx context.Context, target Target) (Page, error) {
	return b.look(ctx, "look at one", target)
}

func (b *Browser) look(ctx context.Context, action Action, target Target) (Page, error) {
	got, err := b.drive(ctx, action, target, "")
	if errors.Is(err, errInterrupted) {
		err = b.blocked()
	}
	return got.Page, err
}

// Snapshot returns the page's accessibility tree, for evidence.
func (b *Browser) Snapshot(ctx context.Context) string {
	reply, err := b.call(ctx, "snapshot", arguments{})
	if err != nil {
		return err.Error()
	}
	return section(reply, "Page") + "\n" + strings.Trim(strings.TrimPrefix(section(reply, "Snapshot"), "```yaml"), "`\n")
}

// Screenshot returns the window as a PNG image.
func (b *Browser) Screenshot(ctx context.Context) ([]byte, error) {
	path := filepath.Join(b.scratch, "screenshot.png")
	if _, err := b.drive(ctx, "screenshot", Target{}, path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
