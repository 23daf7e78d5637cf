package coverage

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Opened says which of the skill's files the cells of a run opened.
type Opened struct {
	Run string `json:"run"`
	// Skill is the version that the run had, to which the paths belong.
	Skill    skill.Version `json:"skill"`
	Runtimes []*Reader     `json:"runtimes"`
	// NeverSeen are the files that no cell was seen to open.
	NeverSeen []string `json:"never_seen"`
}

// Reader is what one runtime opened.
type Reader struct {
	score.Column
	// Cells counts those with the skill that left work. NotSeen of them do not report their tool calls,
	// and PartlySeen report only some, so they may have opened more than Files has.
	Cells      int `json:"cells"`
	NotSeen    int `json:"cells_not_seen"`
	PartlySeen int `json:"cells_partly_seen"`
	// Files counts, by path, the cells that opened a file. It is nil when no cell was seen.
	Files map[string]int `json:"files"`
	// UnclearCommands counts those that read files which they do not name, or that failed and may have read some.
	UnclearCommands int `json:"unclear_commands"`
}

// Paths lists the files that any runtime opened.
func (o Opened) Paths() (paths []string) {
	for _, reader := range o.Runtimes {
		for name := range reader.Files {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// OfRun is Of, with the files that a run opened unless it is nil.
func OfRun(ctx context.Context, b *bench.Bench, of *skill.Skill, run *recordings.Recording) (found Coverage, err error) {
	found = Of(b.Suite, of)
	if run == nil {
		return found, nil
	}
	if err = b.SameSuite(run.Run); err == nil {
		found.Opened, err = openedIn(ctx, run, of)
	}
	return found, err
}

// openedIn reads a run's tool calls. For a run that did not keep its skill, the paths are those of the one that is given.
func openedIn(ctx context.Context, run *recordings.Recording, given *skill.Skill) (*Opened, error) {
	opened := &Opened{Run: run.ID, Skill: given.Version, Runtimes: []*Reader{}, NeverSeen: []string{}}
	files := given.Tree
	if kept, err := run.SkillFiles(); err == nil && run.Skill != nil {
		opened.Skill, files = run.Skill.Version, kept
	}
	for cell := range run.Cells() {
		if cell.ReadError() != nil {
			return nil, cell.ReadError()
		}
		if cell.Arm != recordings.WithSkill || !cell.HasWork() {
			continue
		}
		work, err := run.Store().WorkWithoutTranscript(cell)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", cell.Key, err)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		opened.reader(score.ColumnOf(cell)).add(work, given.Spec, files)
	}
	paths := opened.Paths()
	for _, file := range files.Files() {
		if !slices.Contains(paths, file.Path) {
			opened.NeverSeen = append(opened.NeverSeen, file.Path)
		}
	}
	return opened, nil
}

func (o *Opened) reader(column score.Column) *Reader {
	i := slices.IndexFunc(o.Runtimes, func(r *Reader) bool { return r.Column == column })
	if i < 0 {
		i = len(o.Runtimes)
		o.Runtimes = append(o.Runtimes, &Reader{Column: column})
	}
	return o.Runtimes[i]
}

func (r *Reader) add(work recordings.Work, spec skill.Spec, files tree.Tree) {
	r.Cells++
	switch {
	case work.ReportsTools:
	case work.ReportsSkills:
		r.PartlySeen++
	default:
		r.NotSeen++
		return
	}
	failed := map[string]bool{}
	for _, event := range work.Events {
		if event.Kind == outcome.Result && event.Failed && event.ID != "" {
			failed[event.ID] = true
		}
	}
	opened := map[string]bool{}
	for _, event := range work.Events {
		targets := readsOf(event, spec)
		isUnclear := slices.Contains(targets, "")
		for _, target := range targets {
			name, isSkills := skillPath(target, files)
			isUnclear = isUnclear || isSkills && failed[event.ID]
			if isSkills && !failed[event.ID] {
				opened[name] = true
			}
		}
		if isUnclear && event.Action == outcome.Shell {
			r.UnclearCommands++
		}
	}
	if r.Files == nil {
		r.Files = map[string]int{}
	}
	for name := range opened {
		r.Files[name]++
	}
}

// pluginFolder is where an agent CLI finds its copy of the skill.
const pluginFolder = "plugin"

// readsOf lists the paths that a call reads. One that it does not spell out is empty.
func readsOf(event outcome.Event, spec skill.Spec) []string {
	if event.Kind != outcome.Call {
		return nil
	}
	// A plugin's name may come before the skill's.
	skillName := event.Target[strings.LastIndexAny(event.Target, ":/$")+1:]
	switch {
	case event.Action == outcome.Read:
		return []string{event.Target}
	case event.Action == outcome.Shell:
		return shellwrite.Reads(event.Target)
	case event.Action == outcome.UseSkill && strings.EqualFold(skillName, spec.Name):
		return []string{path.Join(pluginFolder, spec.Entry())}
	}
	return nil
}

// skillPath finds the skill's file that a path leads to. A copy of the skill lies in the plugin's
// folder or in a hidden one, such as .agents, which tells it from a project's own file of the same name.
func skillPath(target string, files tree.Tree) (string, bool) {
	rest := path.Clean(strings.ReplaceAll(target, `\`, "/"))
	for {
		folder, below, found := strings.Cut(rest, "/")
		if !found {
			return "", false
		}
		holdsSkill := folder == pluginFolder || strings.HasPrefix(folder, ".") && folder != ".."
		if _, exists := files.Get(below); exists && holdsSkill {
			return below, true
		}
		rest = below
	}
}
