package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/database"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
)

// SnapshotTool is the tool of a browser step's evidence.
const SnapshotTool = "playwright browser_snapshot"

var (
	variable = lazy.MustCompile(`\$\{([A-Z_][A-Z0-9_]*)\}`)
	// anyVariable may be in lower case, and is then only replaced if a value was saved under its name.
	anyVariable = lazy.MustCompile(`\$\{\w+\}`)
)

// Settings are what all the scenarios of a run share.
type Settings struct {
	Root string
	// BaseURL is where the app is, unless a story says otherwise and ForceURL is false.
	BaseURL  string
	ForceURL bool
	// Live is true when the user said that there is an app, so that even a command may be using it.
	Live bool
	// Database and Log may hold ${NAME}. Where they are empty, Tidewave is asked if the app has it.
	Database, Log string
	Tidewave      bool
	Browser       config.Browser
	// Wait is how long an action may take to show its effect, and Timeout how long one step may take.
	Wait, Timeout time.Duration
	Secrets       *secret.Keeper
	// KeepScreenshot, unless nil, stores a PNG image and returns its path.
	KeepScreenshot func(image []byte) (string, error)
}

// World is the state of one scenario. It shares nothing with another's.
type World struct {
	// App is the URL of the app, once a step has used it.
	App string

	settings Settings
	// life is the scenario's context. The browser needs it, since it outlives a step.
	life context.Context
	// plan is all the calls, and ahead those after the one under way.
	plan, ahead []Call
	saved       map[string]string
	deadline    time.Time
	// evidence is what a tool last showed in the step under way.
	evidence Evidence
	// watched are the checks since the last action that must last, and lapses those that have not.
	watched []Call
	lapses  []Lapse

	cookies  http.CookieJar
	headers  http.Header
	response *response
	// crashed is a response with a server error in the latest run of actions, and checking is true once that run is over.
	crashed  *response
	checking bool

	env     map[string]string
	command *ranCommand

	written   []string
	logStart  *logMark
	namedLogs map[string]logMark
	browser   *browser.Browser
	// checkedPage is the page whose status was last checked.
	checkedPage browser.Page

	// tables are as they stood before the latest run of When steps, and acting is true within such a run.
	tables map[string]database.Rows
	acting bool
}

// NewWorld begins a scenario that will make the given calls.
func NewWorld(ctx context.Context, settings Settings, plan []Call) *World {
	jar, _ := cookiejar.New(nil) // it has no way to fail
	w := &World{settings: settings, life: ctx, plan: plan, ahead: plan, cookies: jar, headers: http.Header{}}
	w.saved, w.env = map[string]string{}, map[string]string{}
	if settings.Live {
		w.App = settings.BaseURL
	}
	return w
}

// Close ends what the scenario started.
func (w *World) Close() {
	if w.browser != nil {
		w.browser.Close()
	}
	for _, name := range w.written {
		_ = os.Remove(w.path(name)) // the app may have moved it
	}
}

// Do makes one call. The error is a *Mismatch when the app is at fault.
// Checks compare the exact text, and only what Do returns is redacted and shortened.
func (w *World) Do(ctx context.Context, call Call) (Evidence, error) {
	ctx, cancel := w.withStepLimit(ctx)
	defer cancel()
	w.advance(call)
	call, err := w.substitute(call)
	if err == nil && call.Driver() != Setup {
		err = errors.Join(w.markLogs(ctx), w.markTables(ctx, call))
	}
	w.evidence = Evidence{}
	if err == nil {
		err = w.perform(ctx, call)
	}
	return w.conclude(ctx, call, err)
}

func (w *World) withStepLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := w.settings.Timeout + w.settings.Wait
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("the step did not finish in %v", limit))
}

// conclude adds the page to a call's evidence, and redacts that and the error.
func (w *World) conclude(ctx context.Context, call Call, err error) (Evidence, error) {
	const messageLimit = 1000
	if call.Driver() == Browser && w.browser != nil && (call.Checks() || err != nil) {
		w.show(SnapshotTool, w.browser.Snapshot(ctx))
	}
	if err != nil && w.browser != nil && w.settings.KeepScreenshot != nil {
		// There is none while a dialog is open. The failure stands without one.
		if image, err := w.browser.Screenshot(ctx); err == nil {
			w.evidence.Screenshot, _ = w.settings.KeepScreenshot(image)
		}
	}
	w.evidence.Text = w.settings.Secrets.Excerpt(w.evidence.Text, call.text("value"))
	if mismatch, ok := errors.AsType[*Mismatch](err); ok {
		mismatch.Observed = w.settings.Secrets.Clip(mismatch.Observed, messageLimit)
		err = mismatch
	} else if err != nil {
		err = errors.New(w.settings.Secrets.Clip(err.Error(), messageLimit))
	}
	return w.evidence, err
}

func (w *World) perform(ctx context.Context, call Call) error {
	scene := Scene{page: w.browser != nil, response: w.response != nil, command: w.command != nil}
	if err := scene.Lacks(call); err != nil {
		return err
	}
	if w.deadline.IsZero() || !call.Checks() {
		w.deadline = time.Now().Add(w.settings.Wait)
	}
	if call.Checks() {
		return w.check(ctx, call)
	}
	err := call.definition.act(ctx, w, call)
	w.deadline = time.Now().Add(w.settings.Wait)
	if refused, ok := errors.AsType[*browser.RefusedError](err); ok && !refused.Ours && !call.is(standalone) {
		return &Mismatch{"the page to allow this step", refused.Reason}
	}
	return err
}

// show records the evidence of the step under way.
func (w *World) show(tool, text string) { w.evidence.Tool, w.evidence.Text = tool, text }

// substitute puts values in place of ${NAME}. In a command that is left to
// the shell, so that a value is never read as shell code.
func (w *World) substitute(call Call) (Call, error) {
	var failure error
	expand := func(text string) string {
		text, err := w.expand(text)
		failure = cmp.Or(failure, err)
		return text
	}
	call.values = maps.Clone(call.values)
	for slot, value := range call.values {
		if text := expand(value.Text); slot == "command" {
			call.values[slot] = phrase.Value{Text: w.withDollars(value.Text), Quoted: true}
		} else if text != value.Text && slot != "as" {
			call.values[slot] = phrase.Value{Text: text, Quoted: true}
		}
	}
	call.target, call.list = call.target.MapNames(expand), each(call.list, expand)
	call.fields = each(call.fields, func(f field) field {
		if f.value != nil {
			f.value = &phrase.Value{Text: expand(f.value.Text), Quoted: f.value.Quoted}
			w.settings.Secrets.LearnNamed(f.name, f.value.Text)
		}
		return f
	})
	call.Step = mapAttachment(call.Step, expand)
	if failure != nil {
		return call, failure
	}
	return call, call.validate()
}

// withDollars reads {NAME} as ${NAME} once a value has been saved under that name.
func (w *World) withDollars(text string) string {
	for name := range w.saved {
		text = strings.NewReplacer("${"+name+"}", "${"+name+"}", "{"+name+"}", "${"+name+"}").Replace(text)
	}
	return text
}

func (w *World) expand(text string) (string, error) {
	var err error
	return anyVariable.ReplaceAllStringFunc(w.withDollars(text), func(written string) string {
		name := written[2 : len(written)-1]
		if value, ok := w.saved[name]; ok && name != "QA_APP_URL" {
			return value
		}
		if !variable.MatchString(written) {
			return written
		}
		if value, ok := w.variables()[name]; ok {
			return value
		}
		value := os.Getenv(name)
		if value == "" {
			err = fmt.Errorf("%s is empty or not set in the environment", name)
		}
		w.settings.Secrets.Learn(value)
		return value
	}), err
}

// advance moves on to a call. It may skip checks that came after a failed one.
func (w *World) advance(call Call) {
	w.ahead = w.ahead[1+slices.IndexFunc(w.ahead, func(next Call) bool {
		return next.definition == call.definition && next.Step.Text == call.Step.Text
	}):]
	if w.checking && !call.Checks() {
		w.crashed = nil
	}
	w.checking = call.Checks()
	if w.response != nil && !call.Checks() && call.Driver() != HTTP {
		w.response.stale = true
	}
}

// nextStatusCheck returns the driver's first check of a status that comes before another action.
func (w *World) nextStatusCheck(driver Driver) (Call, bool) {
	for _, call := range w.ahead {
		if !call.Checks() {
			break
		} else if call.Driver() == driver && call.is(judgesStatus) {
			return call, true
		}
	}
	return Call{}, false
}

// variables are what the scenario adds to the environment, for its steps and its commands alike.
func (w *World) variables() map[string]string {
	all := maps.Clone(w.env)
	maps.Copy(all, w.saved)
	if w.settings.BaseURL != "" {
		all["QA_APP_URL"] = w.settings.BaseURL
	}
	return all
}
