package doctor

import (
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/system/program"
)

// findTools starts no runtime; the preflight checks whether one is logged in.
func (r *Report) findTools(runtimes registry.Registry) {
	r.findProgram(program.Git(), "every workspace", Fail)
	if sandbox := program.Bubblewrap(); sandbox.Path() == "" {
		r.findProgram(sandbox, "keeping an agent's writes in its workspace", Missing)
	} else if err := new(child.Jail).Check(); err != nil {
		r.add(Tools, sandbox.Name, Warn, "%v", err)
	} else {
		r.add(Tools, sandbox.Name, Pass, "%s", sandbox.Path())
	}
	for _, p := range program.ForReels() {
		r.findProgram(p, "reels", Missing)
	}
	for _, name := range runtimes.Names() {
		entry, err := runtimes.Get(name, false)
		missing := runtimes.Locate(name)
		switch {
		case err != nil:
			r.add(Tools, name, Fail, "%v", err)
		case !entry.NeedsSkill && entry.Base != registry.Command: // it starts no program
		case missing != nil:
			r.add(Tools, name, Missing, "%v", missing)
		default:
			r.add(Tools, name, Pass, "installed")
		}
	}
}

func (r *Report) findProgram(p program.Program, use string, ifMissing Status) {
	if path := p.Path(); path != "" {
		r.add(Tools, p.Name, Pass, "%s", path)
		return
	}
	r.add(Tools, p.Name, ifMissing, "not found; it is needed for %s", use)
	r.Items[len(r.Items)-1].Install = p.Install()
}
