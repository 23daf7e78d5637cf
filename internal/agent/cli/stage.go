package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// stage is all that stands ready for one conversation.
type stage struct {
	setup       Setup
	program     string
	env         []string
	model       *scripted.Server // nil unless rehearsed
	jail        *child.Jail      // nil unless bubblewrap confines
	writable    []string
	confinement string
}

// stage readies a conversation, which is a rehearsal if there is a script.
func (r *Runtime) stage(turn agent.Turn, script scripted.Script) (*stage, *outcome.Failure) {
	s := &stage{setup: Setup{Turn: turn, Settings: r.settings, Confine: r.settings.Confine == nil || *r.settings.Confine}}
	var err error
	if s.program, err = r.find(); err == nil {
		err = r.confine(s)
	}
	if err != nil {
		return nil, Fail(outcome.NotInstalled, err.Error())
	}
	if err = s.furnish(); err == nil && script != nil {
		err = s.serve(r.about, script)
	}
	if err == nil {
		err = r.settle(s)
	}
	if err != nil {
		s.close()
		return nil, child.Crash(err)
	}
	return s, nil
}

func (r *Runtime) confine(s *stage) error {
	switch {
	case !s.setup.Confine:
	case r.about.Sandbox != "":
		s.confinement = r.about.Sandbox
	case r.jail.Check() == nil:
		s.jail, s.confinement = &r.jail, child.Bubblewrap
	case r.settings.Confine != nil:
		return fmt.Errorf("confine is set, but %w", r.jail.Check())
	}
	return nil
}

// furnish makes the folders in the scratch folder, and stages the skill there.
func (s *stage) furnish() (err error) {
	setup := &s.setup
	if setup.Scratch, err = filepath.EvalSymlinks(setup.Scratch); err != nil {
		return err
	}
	setup.Home, setup.SkillDir = filepath.Join(setup.Scratch, "home"), filepath.Join(setup.Scratch, "plugin")
	if err := errors.Join(os.MkdirAll(setup.Home, 0o700), os.MkdirAll(s.temp(), 0o700)); err != nil || setup.Skill == nil {
		return err
	}
	// A plugin needs a manifest, which a bare skill lacks. The skill's own takes the place of this one.
	manifest := tree.Text(".claude-plugin/plugin.json", fmt.Sprintf(`{"name": %q}`, setup.Skill.Name))
	return tree.New(manifest).With(setup.Skill.Tree.Files()...).Write(setup.SkillDir)
}

func (s *stage) temp() string { return filepath.Join(s.setup.Scratch, "tmp") }

func (s *stage) serve(about About, script scripted.Script) (err error) {
	s.model, err = scripted.Serve(scripted.Play{
		Script: script, Answers: s.setup.Answers, Dir: s.setup.Dir, SkillDir: s.setup.SkillDir, Wire: about.Wire, Tools: about.Tools,
	})
	if err == nil {
		s.setup.Endpoint = s.model.URL
	}
	return err
}

// settle builds the environment, in which the last value of a variable counts.
func (r *Runtime) settle(s *stage) error {
	s.setup.Answers = agent.Answers{}
	lodging, err := r.adapter.Settle(s.setup)
	s.writable = append([]string{s.setup.Dir, s.setup.Scratch}, lodging.Writable...)
	own := []string{"PWD=" + s.setup.Dir, "TMPDIR=" + s.temp()}
	if s.jail != nil {
		own = append(own, "XDG_CACHE_HOME="+filepath.Join(s.setup.Scratch, "cache"))
	}
	if s.setup.Role != "" {
		own = append(own, "HELIX_BENCH_ROLE="+s.setup.Role)
	}
	// A version manager's shim needs these to find the program from another home.
	allowed := []string{"VOLTA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR"}
	if s.setup.Rehearsed() {
		s.env = slices.Concat(child.Environment(allowed...), own, cutOff(s.setup), lodging.Env)
	} else {
		allowed = slices.Concat(allowed, child.Network(), r.about.Variables)
		s.env = slices.Concat(child.Environment(allowed...), own, lodging.Env, child.Variables(r.settings.Env...))
	}
	return err
}

// cutOff gives a rehearsal an empty home, and for a proxy the scripted model, which refuses to be one.
func cutOff(setup Setup) []string {
	const direct = "127.0.0.1,localhost"
	env := []string{"HOME=" + setup.Home, "USERPROFILE=" + setup.Home, "NO_PROXY=" + direct, "no_proxy=" + direct}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+setup.Endpoint)
	}
	return env
}

func (s *stage) command(args []string) []string {
	args = append([]string{s.program}, args...)
	if s.jail == nil {
		return args
	}
	return s.jail.Wrap(args, s.writable...)
}

func (s *stage) close() {
	if s.model != nil {
		s.model.Close()
	}
}
