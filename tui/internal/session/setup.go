package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/stamp"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Watch follows the skill and the configuration until the workbench ends.
func (s *Session) Watch() {
	s.watchSkill()
	s.watchConfig()
}

// watchConfig opens the bench again when its configuration changes, for ApplyConfig to take.
func (s *Session) watchConfig() {
	s.follow(&s.configWatch, func(ctx context.Context) (stamp.Set, func()) {
		stamps := stamp.Set{}
		stamps.Add(s.Bench.Config.File(), config.FileName)
		next, err := s.Bench.Reopen(ctx)
		return stamps, func() {
			wasBroken := s.ConfigErr != nil
			s.ConfigErr, s.nextBench = err, nil
			switch {
			case err != nil:
				s.Say("Not reloaded: " + err.Error())
			case wasBroken || next != s.Bench:
				s.nextBench = next
				s.Say("The configuration has changed. It applies when the work under way has ended.")
			}
		}
	})
}

// ApplyConfig takes a changed configuration, unless background work may be reading Bench. It reports whether it did.
func (s *Session) ApplyConfig() bool {
	if s.nextBench == nil || !s.Tasks().Settled() {
		return false
	}
	if s.nextBench.Config.Skill != s.Bench.Config.Skill {
		s.SkillDir = ""
	}
	s.Bench, s.nextBench = s.nextBench, nil
	message := "Reloaded " + s.Bench.Config.File()
	if !slices.Contains(s.Bench.Runtimes.Names(), s.Choice.Runtime) {
		message += ", which has no runtime " + s.Choice.Runtime
		s.Choice.Runtime = firstRuntime
	}
	s.Say(message)
	s.Reload()
	s.FindRuntimes()
	s.Watch()
	return true
}

// SaveSkillKey is the action that writes the skill's folder to the configuration.
func (s *Session) SaveSkillKey() keys.Binding {
	isUnsaved := s.SkillDir != "" && s.SkillDir != s.Bench.Config.Skill
	return keys.Binding{
		Keys: "S", Help: "Choose the skill's folder, and save it to the configuration", Footer: wording.If(isUnsaved, "save the skill"),
		Do: func() { s.askForFolder("It is saved in "+s.Bench.Config.File()+".", s.saveSkill) },
	}
}

func (s *Session) saveSkill() {
	settings, dir := s.Bench.Config, s.SkillDir
	s.Write("saving", "Cannot save the skill's folder", func(context.Context) (func(), error) {
		return s.watchConfig, settings.SaveSkill(dir)
	})
}

// AskForSkill asks for the skill's folder until one holds the skill, and then calls then.
func (s *Session) AskForSkill(then func()) {
	s.askForFolder("To skip this question, save it with S on the Graph tab.", then)
}

func (s *Session) askForFolder(last string, then func()) {
	spec := s.Bench.Suite.Skill
	text := fmt.Sprintf("An agent needs a checkout that holds %s.", spec.Entry())
	text += wording.If(spec.Repository != "", " If you have none:\n\n  git clone "+spec.Repository)
	input := dialog.Folder("Where is the "+cmp.Or(s.Bench.Suite.Title, spec.Name)+" skill?", text+"\n\n"+last, s.SkillFolder())
	input.Submit = func(dir string) {
		s.Tasks().Go(func(ctx context.Context) func() {
			loaded, err := s.Bench.LoadSkill(ctx, config.Resolve(".", dir), "")
			if err != nil {
				return func() { s.Ask(input.Again(err)) }
			}
			return func() {
				s.SkillDir = loaded.Dir
				s.setSkill(loaded, nil)
				s.watchSkill()
				then()
			}
		})
	}
	s.Tasks().Go(func(context.Context) func() {
		input.Value = cmp.Or(input.Value, s.lastSkillDir())
		return func() { s.Ask(input) }
	})
}

// lastSkillDir looks through the newest 200 runs for a folder to suggest.
func (s *Session) lastSkillDir() string {
	runs := 0
	for recording := range s.Bench.Store.All() {
		used := recording.Skill
		if used != nil && used.Name == s.Bench.Suite.Skill.Name && tree.IsFolder(used.Dir) == nil {
			return used.Dir
		}
		runs++
		if runs == 200 {
			break
		}
	}
	return ""
}
