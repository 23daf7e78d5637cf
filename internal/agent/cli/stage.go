package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// stage prepares a conversation for use, and cleans up afterwards. It is a rehearsal if there is a script.
func (r *Runtime) stage(ctx context.Context, turn agent.Turn, script scripted.Script, use func(Setup)) error {
	scratch, err := filepath.EvalSymlinks(turn.Scratch)
	if err != nil {
		return err
	}
	s := Setup{
		Prompt: turn.Prompt, Role: turn.Role, NoTools: turn.NoTools, Dir: turn.Dir, Scratch: scratch, Skill: turn.Skill,
		Settings: r.settings, Home: filepath.Join(scratch, "home"), SkillDir: filepath.Join(scratch, "plugin"),
		Confine: r.settings.Confine == nil || *r.settings.Confine, turn: turn,
	}
	if s.image, s.program, err = r.find(ctx); err != nil {
		return err
	}
	if s.image != nil {
		s.Contained, s.Confine = true, false
	}
	if err := s.fillScratch(); err != nil {
		return err
	}
	if s.confinement, err = r.confinement(s); err != nil {
		return err
	}
	if script != nil {
		play := scripted.Play{
			Script: script, Answers: turn.Answers, Dir: s.Dir, SkillDir: s.SkillDir, Wire: r.about.Wire, Tools: r.about.Tools,
			NoTools: s.NoTools,
		}
		if s.model, err = scripted.Serve(play); err != nil {
			return err
		}
		defer s.model.Close()
		s.Endpoint = strings.Replace(s.model.URL, "127.0.0.1", s.image.Loopback(), 1)
	}
	if s.needs, err = r.adapter.Prepare(s); err != nil {
		return err
	}
	s.learnSecrets()
	if s.runner, err = s.confine(); err != nil {
		return err
	}
	s.env = r.environment(s, slices.Concat(s.needs.Env, turn.Env))
	use(s)
	return nil
}

// confine returns what keeps the program to its folders, or nil.
func (s Setup) confine() (child.Runner, error) {
	if s.confinement == child.Bubblewrap {
		return child.Jailed(slices.Concat(s.needs.Writable, []string{s.Dir, s.Scratch})...), nil
	}
	if !s.Contained {
		return nil, nil
	}
	for _, login := range s.needs.Login {
		// The engine would make the mount point as root, and Docker Desktop cannot make it at all.
		if _, err := os.Stat(login.Path); err == nil && login.At != "" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(login.At), 0o700), os.WriteFile(login.At, nil, 0o600)); err != nil {
				return nil, err
			}
		}
	}
	return s.image.Container(append([]child.Mount{{Path: s.Scratch}, {Path: s.Dir}}, s.needs.Login...)...), nil
}

// fillScratch makes the home and temporary folders, and copies the skill.
func (s Setup) fillScratch() error {
	err := errors.Join(os.MkdirAll(s.Home, 0o700), os.MkdirAll(filepath.Join(s.Scratch, "tmp"), 0o700))
	if err != nil || s.Skill == nil {
		return err
	}
	// A plugin needs a manifest, which a bare skill lacks. The skill's own replaces this one.
	manifest := tree.Text(".claude-plugin/plugin.json", fmt.Sprintf(`{"name": %q}`, s.Skill.Name))
	return tree.New(manifest).With(s.Skill.Tree.Files()...).Write(s.SkillDir)
}

// confinement names what will confine the program, or is empty.
func (r *Runtime) confinement(s Setup) (string, error) {
	switch {
	case s.Contained:
		return s.image.Engine, nil
	case !s.Confine:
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
func (r *Runtime) environment(s Setup, needed []string) []string {
	// A version manager's shim needs these to find the program from another home.
	env := child.Environment("VOLTA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR")
	env = append(env, "PWD="+s.StartDir(), "TMPDIR="+filepath.Join(s.Scratch, "tmp"))
	if s.Contained {
		env = append(env, "HOME="+s.Home)
	}
	if s.confinement == child.Bubblewrap {
		env = append(env, "XDG_CACHE_HOME="+filepath.Join(s.Scratch, "cache"))
	}
	if s.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+s.Role)
	}
	if !s.Rehearsed() {
		provider := child.Variables(append(child.Network(), r.about.Variables...)...)
		return slices.Concat(env, provider, needed, child.Variables(r.settings.Env...))
	}
	// A rehearsal has an empty home. Its proxy is the scripted model, which forwards nothing.
	direct := s.image.Loopback() + ",localhost"
	env = append(env, "HOME="+s.Home, "USERPROFILE="+s.Home, "NO_PROXY="+direct, "no_proxy="+direct)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+s.Endpoint)
	}
	return append(env, needed...)
}
