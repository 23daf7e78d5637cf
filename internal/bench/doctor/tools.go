package doctor

import (
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/system/program"
)

// findTools starts no runtime; the preflight checks whether one is logged in.
func findTools(runtimes registry.Registry) []Item {
	sandbox := findProgram(program.Bubblewrap(), "keeping an agent's writes in its workspace", Missing)
	if sandbox.Status == Pass {
		if err := new(child.Jail).Check(); err != nil {
			sandbox = Tools.item(sandbox.Name, Warn, "%v", err)
		}
	}
	items := []Item{findProgram(program.Git(), "every workspace", Fail), sandbox}
	for _, p := range program.ForReels() {
		items = append(items, findProgram(p, "reels", Missing))
	}
	for _, name := range runtimes.Names() {
		entry, err := runtimes.Get(name, false)
		missing := runtimes.Locate(name)
		switch {
		case err != nil:
			items = append(items, Tools.item(name, Fail, "%v", err))
		case !entry.NeedsSkill && entry.Base != registry.Command: // it starts no program
		case missing != nil:
			items = append(items, Tools.item(name, Missing, "%v", missing))
		default:
			items = append(items, Tools.item(name, Pass, "installed"))
		}
	}
	return items
}

func findProgram(p program.Program, use string, ifMissing Status) Item {
	if path := p.Path(); path != "" {
		return Tools.item(p.Name, Pass, "%s", path)
	}
	return Item{Group: Tools, Name: p.Name, Status: ifMissing, Text: "not found; it is needed for " + use, Install: p.Install()}
}
