package session

import (
	"cmp"
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
)

// skillRuns is how far back a folder to offer is looked for.
const skillRuns = 200

// SkillDir is the folder that the user gave, or "" for the configured one.
func (d *Desk) SkillDir() string { return d.skillDir }

// AskForSkill asks for the skill's folder until one holds the skill, and then
// calls then, which may be nil.
func (d *Desk) AskForSkill(then func()) {
	known := cmp.Or(d.skillDir, d.Bench.Config.Skill)
	d.Tasks().Go(func(context.Context) func() {
		offer := cmp.Or(known, d.lastSkillDir())
		return func() { d.askForSkill(offer, "", then) }
	})
}

func (d *Desk) lastSkillDir() string {
	runs := 0
	for recording := range d.Bench.Store.All() {
		used := recording.Skill
		if used != nil && used.Name == d.Bench.Suite.Skill.Name && tree.IsFolder(used.Dir) == nil {
			return used.Dir
		}
		if runs++; runs == skillRuns {
			break
		}
	}
	return ""
}

func (d *Desk) askForSkill(offer, problem string, then func()) {
	spec := d.Bench.Suite.Skill
	text := fmt.Sprintf("An agent needs a checkout that holds %s.", spec.Entry())
	if spec.Repository != "" {
		text += " If you have none:\n\n  git clone " + spec.Repository
	}
	d.Ask(&dialog.Input{
		Title: fmt.Sprintf("Where is the %s skill?", cmp.Or(d.Bench.Suite.Title, spec.Name)), Prompt: "Folder ", Value: offer, Problem: problem,
		Text:   text + fmt.Sprintf("\n\nTo be asked no more, set skill in %s.", config.FileName),
		Submit: func(typed string) { d.takeSkill(typed, then) },
	})
}

func (d *Desk) takeSkill(typed string, then func()) {
	if typed == "" {
		d.askForSkill("", "Type the folder's path, or press esc.", then)
		return
	}
	d.Tasks().Go(func(ctx context.Context) func() {
		loaded, err := d.Bench.LoadSkill(ctx, config.Resolve(".", typed), "")
		if err != nil {
			return func() { d.askForSkill(typed, err.Error(), then) }
		}
		return func() {
			if d.skillDir, d.skill = loaded.Dir, loaded.Version.String(); then != nil {
				then()
			}
		}
	})
}
