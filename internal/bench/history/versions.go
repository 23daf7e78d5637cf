package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Version is a version of the skill that was run.
type Version struct {
	// Version is as its newest run names it.
	skill.Version
	LastRun time.Time `json:"last_run"`
	// Runs are newest first.
	Runs []string `json:"runs"`
}

// Versions lists those of all runs, the most recently run first.
func Versions(store *recordings.Store) []Version {
	versions := []Version{}
	for recording := range store.All() {
		if recording.Skill == nil {
			continue
		}
		i := slices.IndexFunc(versions, func(v Version) bool { return v.Hash == recording.Skill.Hash })
		if i < 0 {
			i = len(versions)
			versions = append(versions, Version{Version: recording.Skill.Version, LastRun: recording.Created})
		}
		versions[i].Runs = append(versions[i].Runs, recording.ID)
	}
	return versions
}

// FindVersion picks a version by the start of its hash or of its commit, or by one of its runs.
func FindVersion(store *recordings.Store, name string) (Version, error) {
	all := Versions(store)
	found := slices.DeleteFunc(slices.Clone(all), func(v Version) bool {
		isCommit := !v.Dirty && strings.HasPrefix(v.Commit, name)
		return name == "" || !isCommit && !strings.HasPrefix(v.Hash, name)
	})
	if len(found) == 0 {
		if run, err := store.Find(name); err == nil {
			found = slices.DeleteFunc(all, func(v Version) bool { return !slices.Contains(v.Runs, run.ID) })
		}
	}
	if len(found) != 1 {
		return Version{}, hint.New("to list them", "versions").After(fmt.Errorf("%q names %d versions of the skill", name, len(found)))
	}
	return found[0], nil
}

// Files reads the version's text from the first of its runs that has it whole.
func (v Version) Files(store *recordings.Store) (files tree.Tree, err error) {
	for _, id := range v.Runs {
		var run *recordings.Recording
		if run, err = store.Open(id); err != nil {
			continue
		}
		if files, err = run.SkillFiles(); err == nil {
			break
		}
	}
	return files, err
}
