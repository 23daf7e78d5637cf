package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// stage is what has been prepared for one conversation.
type stage struct {
	setup   Setup
	program string
	// command starts the program, under bubblewrap if that confines it.
	command     []string
	env         []string
	confinement string
	model       *scripted.Server // nil unless rehearsed
}

// stage prepares a conversation, which is a rehearsal if there is a script.
func (r *Runtime) stage(turn agent.Turn, script scripted.Script) (s stage, err error) {
	if s.program, err = r.Find(); err != nil {
		return s, err
	}
	if s.setup, err = newSetup(turn, r.settings); err != nil {
		return s, err
	}
	if s.confinement, err = r.confinement(s.setup); err != nil {
		return s, err
	}
	if script != nil {
		s.model, err = scripted.Serve(scripted.Play{
			Script: script, Answers: turn.Answers, Dir: turn.Dir, SkillDir: s.setup.SkillDir, Wire: r.about.Wire, Tools: r.about.Tools,
		})
		if err != nil {
			return s, err
		}
		s.setup.Endpoint = s.model.URL
	}
	needs, err := r.adapter.Prepare(s.setup)
	if err != nil {
		s.close()
		return s, err
	}
	s.command = []string{s.program}
	if s.confinement == child.Bubblewrap {
		s.command = child.Confine(s.command, append(needs.Writable, s.setup.Dir, s.setup.Scratch)...)
		needs.Env = append(needs.Env, "XDG_CACHE_HOME="+filepath.Join(s.setup.Scratch, "cache"))
	}
	s.env = r.environment(s.setup, needs.Env)
	return s, nil
}

func (s stage) close() {
	if s.model != nil {
		s.model.Close()
	}
}

// newSetup makes the folders in the scratch folder, and copies the skill there.
func newSetup(turn agent.Turn, settings agent.Settings) (Setup, error) {
	scratch, err := filepath.EvalSymlinks(turn.Scratch)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{
		Prompt: turn.Prompt, Role: turn.Role, Dir: turn.Dir, Scratch: scratch, Skill: turn.Skill, Settings: settings,
		Home: filepath.Join(scratch, "home"), SkillDir: filepath.Join(scratch, "plugin"),
		Confine: settings.Confine == nil || *settings.Confine, Resumable: turn.Again != nil,
	}
	err = errors.Join(os.MkdirAll(setup.Home, 0o700), os.MkdirAll(filepath.Join(scratch, "tmp"), 0o700))
	if err != nil || setup.Skill == nil {
		return setup, err
	}
	// A plugin needs a manifest, which a bare skill lacks. The skill's own replaces this one.
	manifest := tree.Text(".claude-plugin/plugin.json", fmt.Sprintf(`{"name": %q}`, setup.Skill.Name))
	return setup, tree.New(manifest).With(setup.Skill.Tree.Files()...).Write(setup.SkillDir)
}

// confinement names what will confine the program, or is empty.
func (r *Runtime) confinement(setup Setup) (string, error) {
	switch {
	case !setup.Confine:
		return "", nil
	case r.about.Sandbox != "":
		return r.about.Sandbox, nil
	case r.settings.Confine != nil:
		return child.Bubblewrap, r.jail.Require()
	}
	err := r.jail.Check()
	if proc.IsNotInstalled(err) {
		return "", nil
	}
	return child.Bubblewrap, err
}

// environment lists the program's variables. The last value of a variable counts.
func (r *Runtime) environment(setup Setup, needed []string) []string {
	// A version manager's shim needs these to find the program from another home.
	env := child.Environment("VOLTA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR")
	env = append(env, "PWD="+setup.Dir, "TMPDIR="+filepath.Join(setup.Scratch, "tmp"))
	if setup.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+setup.Role)
	}
	if !setup.Rehearsed() {
		provider := child.Variables(append(child.Network(), r.about.Variables...)...)
		return slices.Concat(env, provider, needed, child.Variables(r.settings.Env...))
	}
	// A rehearsal has an empty home. Its proxy is the scripted model, which forwards nothing.
	const direct = "127.0.0.1,localhost"
	env = append(env, "HOME="+setup.Home, "USERPROFILE="+setup.Home, "NO_PROXY="+direct, "no_proxy="+direct)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+setup.Endpoint)
	}
	return append(env, needed...)
}
