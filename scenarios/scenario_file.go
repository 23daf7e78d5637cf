package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// scenarioSpec is a scenario's file.
type scenarioSpec struct {
	ID           string            `yaml:"id"`
	Name         string            `yaml:"name"`
	Title        string            `yaml:"title"`
	Summary      string            `yaml:"summary"`
	Preflight    bool              `yaml:"preflight"`
	After        string            `yaml:"after"`
	Chain        string            `yaml:"chain"`
	Start        startSpec         `yaml:"start"`
	Prompt       string            `yaml:"prompt"`
	PromptFile   string            `yaml:"prompt_file"`
	Contract     string            `yaml:"contract"`
	Conversation yamlfile.Strings  `yaml:"conversation"`
	Cases        string            `yaml:"cases"`
	Cwd          string            `yaml:"cwd"`
	Env          map[string]string `yaml:"env"`
	Tags         yamlfile.Strings  `yaml:"tags"`
	NeedsSkill   bool              `yaml:"needs_skill"`
	Modes        []string          `yaml:"modes"`
	Sections     yamlfile.Strings  `yaml:"sections"`
	Priority     int               `yaml:"priority"`
	Tokens       int64             `yaml:"tokens"`
	Turns        map[string]int    `yaml:"turns"`
	Reference    []answerLayer     `yaml:"reference"`
	Flawed       []answerLayer     `yaml:"flawed"`
	Parity       parity.Spec       `yaml:"parity"`
	Checks       []checkSpec       `yaml:"checks"`
}

type startSpec struct {
	About  string           `yaml:"about"`
	Layers []fixtures.Layer `yaml:"layers"`
}

type checkSpec struct {
	verify.Spec `yaml:",inline"`
	// BrokenBy is a small change to the reference answer that must fail this check.
	BrokenBy *breakSpec `yaml:"broken_by"`
}

// Ids and names become parts of file names.
var plainName = lazy.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

const notPlain = "%q is not valid as %s: use letters, digits, dots, dashes and underscores"

// node is a scenario with its file, until it is linked into the graph.
type node struct {
	*Scenario
	file   yamlfile.File
	spec   *scenarioSpec
	loader *loader
	// row is nil unless it is a case of a table.
	row *row
}

func (l *loader) readScenario(file yamlfile.File, row *row) (node, error) {
	var spec scenarioSpec
	if err := file.Decode(&spec); err != nil {
		return node{}, err
	}
	n := node{file: file, spec: &spec, loader: l, row: row}
	n.Scenario = &Scenario{
		ID: spec.ID, Name: cmp.Or(spec.Name, spec.ID), Title: cmp.Or(spec.Title, spec.Name), Summary: strings.TrimSpace(spec.Summary),
		After: spec.After, Chain: spec.Chain, Contract: strings.TrimSpace(spec.Contract), Modes: spec.Modes,
		Priority: spec.Priority, Tokens: spec.Tokens, Turns: spec.Turns, NeedsSkill: spec.NeedsSkill, Sections: spec.Sections,
	}
	if n.Title == n.ID {
		n.Title = "" // a label gives both
	}
	steps := []func() error{n.readNames, n.readTags, n.readConversation, n.readCwd, n.readEnv, n.readChecks}
	if !spec.Preflight {
		steps = append(steps, n.readRequest, n.readTrees, n.readParity)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return node{}, err
		}
	}
	return n, nil
}

func (n node) place(err error, steps ...string) error { return place(n.file, err, steps...) }

func (n node) readNames() error {
	switch {
	case n.ID == "":
		return n.file.Errorf(1, "a scenario needs an id")
	case !plainName.MatchString(n.ID):
		return n.file.At(fmt.Errorf(notPlain, n.ID, "an id"), "id")
	case !plainName.MatchString(n.Name):
		return n.file.At(fmt.Errorf(notPlain, n.Name, "a name"), "name")
	}
	return nil
}

// readTags splits at commas, as --tag does.
func (n node) readTags() error {
	for tag := range strings.SplitSeq(strings.Join(n.spec.Tags, ","), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			n.Tags = append(n.Tags, tag)
		}
	}
	return nil
}

func (n node) readConversation() error {
	written, _ := yamlfile.Lookup(n.file.Root, "conversation")
	for i, item := range yamlfile.Items(written) {
		message := strings.TrimSpace(item.Value)
		if message == "" {
			return n.file.At(errors.New("a message cannot be empty; quote one that begins with #"), "conversation", strconv.Itoa(i))
		}
		n.Conversation = append(n.Conversation, message)
	}
	return nil
}

// checkTurn refuses a turn that the scenario does not have, for an entry of the list under a key. One that is left out is the last.
func (n node) checkTurn(turn int, key string, index int) error {
	written, _ := yamlfile.Lookup(n.file.Root, key, strconv.Itoa(index), "turn")
	if turns := len(n.Conversation) + 1; !yamlfile.IsNull(written) && (turn < 1 || turn > turns) {
		return fmt.Errorf("there is no turn %d: the scenario has %s, counted from 1", turn, figure.Count(turns, "turn"))
	}
	return nil
}

func (n node) readCwd() error {
	cwd := path.Clean(strings.ReplaceAll(n.spec.Cwd, `\`, "/"))
	if !fs.ValidPath(cwd) {
		return n.file.At(fmt.Errorf("%s is not a folder within the workspace", n.spec.Cwd), "cwd")
	}
	if cwd != "." {
		n.Cwd = cwd
	}
	return nil
}

var (
	variableName = lazy.MustCompile(`^[A-Za-z_]\w*$`)
	// variableReference is a value that a shell or a CI file would expand.
	variableReference = lazy.MustCompile(`^\$(?:[A-Za-z_]\w*|\{.+\})$`)
	// reservedVariable matches those that isolate a runtime, load code into it, or say where its login goes.
	reservedVariable = lazy.MustCompile(`(?i)^(?:HOME|USERPROFILE|PATH|PWD|TMPDIR|SHELL|BASH_ENV|ENV|\w*_PROXY|NODE_(?:OPTIONS|PATH|TLS_\w+|EXTRA_\w+)|` +
		`(?:HELIX_BENCH|XDG|LD|DYLD|BUN|SSL|ANTHROPIC|CLAUDE|OPENAI|CODEX|COPILOT|GH|XAI|GROK|OPENCODE)_\w+|GITHUB_TOKEN|AWS_ENDPOINT\w*)$`)
)

func (n node) readEnv() error {
	for _, name := range slices.Sorted(maps.Keys(n.spec.Env)) {
		written, _ := yamlfile.Lookup(n.file.Root, "env", name)
		switch {
		case !variableName.MatchString(name):
			return n.file.At(fmt.Errorf("%q is not the name of a variable", name), "env", name)
		case reservedVariable.MatchString(name):
			return n.file.At(fmt.Errorf("a scenario may not set %s, which belongs to the bench or to a runtime's settings", name), "env", name)
		case written != nil && yamlfile.IsNull(written):
			return n.file.At(fmt.Errorf(`%s needs a value, or "" for an empty one; quote one that begins with #`, name), "env", name)
		case variableReference.MatchString(n.spec.Env[name]):
			const message = "the value of %s would not be expanded; to pass on a variable of yours, list it in the runtime's env in helix-bench.yaml"
			return n.file.At(fmt.Errorf(message, name), "env", name)
		}
		n.Env = append(n.Env, name+"="+n.spec.Env[name])
	}
	return nil
}

func (n node) readChecks() error {
	terms := n.loader.suite.Terms
	terms.Cwd, terms.Turns = n.Cwd, len(n.Conversation)+1
	for i, spec := range n.spec.Checks {
		if err := n.checkTurn(spec.Turn, "checks", i); err != nil {
			return n.file.At(err, "checks", strconv.Itoa(i), "turn")
		}
		if spec.Turn == len(n.Conversation)+1 {
			spec.Turn = 0
		}
		check, err := verify.Compile(n.file, spec.Spec, terms)
		if err == nil && slices.ContainsFunc(n.Checks, func(c verify.Check) bool { return c.ID == check.ID }) {
			err = fmt.Errorf("the check id %q is used twice", check.ID)
		}
		if err != nil {
			return n.place(err, "checks", strconv.Itoa(i))
		}
		n.Checks = append(n.Checks, check)
	}
	if !slices.ContainsFunc(n.Checks, func(c verify.Check) bool { return !c.Advisory }) {
		return n.file.At(errors.New("a scenario needs at least one check that is not advisory"), "checks")
	}
	return nil
}

func (n node) readRequest() (err error) {
	request := n.spec.Prompt
	if n.spec.PromptFile != "" {
		if request != "" {
			return n.file.At(errors.New("give prompt or prompt_file, not both"), "prompt_file")
		}
		request, err = n.loader.fixture.Text(n.spec.PromptFile)
		if err == nil && n.row != nil {
			request, err = n.row.fill("prompt", request)
		}
		if err != nil {
			return n.file.At(err, "prompt_file")
		}
	}
	n.Request = strings.TrimSpace(request)
	switch {
	case n.Request == "" && len(n.Conversation) > 0:
		return n.file.At(errors.New("a scenario needs a prompt, which is the first message; conversation lists those after it"), "prompt")
	case n.Request == "":
		return n.file.At(errors.New("a scenario needs a prompt"), "prompt")
	case n.row == nil && placeholder.FindString(n.Request) == n.Request:
		return n.file.At(fmt.Errorf("%s stands for a column, and the scenario has no `cases`", n.Request), "prompt")
	}
	return nil
}

func (n node) readParity() (err error) {
	n.Parity, err = parity.Compile(n.file, n.spec.Parity, n.loader.suite.Terms)
	return n.place(err, "parity")
}
