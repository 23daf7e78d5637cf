package present

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes/replay"
)

// Show is all that a script needs to become screens.
type Show struct {
	Bench *bench.Bench
	// Cells are the work that is replayed. A procedure has none.
	Cells []recordings.Export
	// Storyboard, unless nil, says which files a {{name}} stands for.
	Storyboard *scenarios.Storyboard
	// Speed divides every pause.
	Speed float64
}

// Display is the terminal that screens are made for.
type Display struct {
	Width, Height int
	Dark          bool
}

// DefaultDisplay is the terminal of a tape in the default style.
func DefaultDisplay() Display { return Display{Width: 93, Height: 30, Dark: true} }

// Screens carries out a script in a temporary folder, and returns what a viewer is to see.
func (s Show) Screens(ctx context.Context, script Script, display Display) ([]Screen, error) {
	scratch, err := os.MkdirTemp("", "reel-")
	if err != nil {
		return nil, err
	}
	defer tree.Remove(scratch)
	spaces, err := s.stageAll(ctx, scratch)
	if err != nil {
		return nil, err
	}
	p := &painter{Styles: typeset.NewStyles(display.Dark, false), Display: display, ctx: ctx, script: script, badge: s.Bench.Suite.Title}
	p.titleCard(spaces)
	for i, beat := range script.Beats {
		w, err := s.workspaceOf(beat, spaces)
		if err != nil {
			return nil, err
		}
		made, err := s.carryOut(ctx, p, w, i+1)
		if err != nil {
			return nil, err
		}
		p.beat(i+1, w, made)
	}
	if len(s.Cells) > 0 {
		p.endCard(spaces)
		fitLength(p.screens)
	}
	return atSpeed(p.screens, s.Speed), ctx.Err()
}

func (s Show) stageAll(ctx context.Context, scratch string) (spaces []*workspace, _ error) {
	if len(s.Cells) == 0 {
		dir := filepath.Join(scratch, "project")
		return []*workspace{{dir: dir, suite: s.Bench.Suite}}, os.Mkdir(dir, 0o755)
	}
	for i, cell := range s.Cells {
		w, err := stage(ctx, s.Bench, cell, filepath.Join(scratch, strconv.Itoa(i), "project"))
		if err != nil {
			return nil, err
		}
		spaces = append(spaces, w)
	}
	return spaces, nil
}

func (s Show) workspaceOf(beat Beat, spaces []*workspace) (*workspace, error) {
	if beat.scenario == "" {
		return spaces[0], nil
	}
	scenario, err := s.Bench.Workable(beat.scenario)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(spaces, func(w *workspace) bool { return w.scenario == scenario })
	if at < 0 {
		return nil, fmt.Errorf("no recording of scenario %s was given", scenario.Label())
	}
	return spaces[at], nil
}

// content is what the steps of a beat made.
type content struct {
	// beat counts from 1.
	beat   int
	panels []panel
	// verbs are those of the steps that were carried out.
	verbs []verb
}

func (c content) has(v verb) bool { return slices.Contains(c.verbs, v) }

// carryOut takes a beat's steps. If none of them has its files, the beat shows `git status`.
func (s Show) carryOut(ctx context.Context, p *painter, w *workspace, beat int) (made content, err error) {
	made.beat = beat
	for _, next := range p.script.Beats[beat-1].steps {
		found := true
		if s.Storyboard != nil && w.scenario != nil {
			next, found = w.fill(next, s.Storyboard)
		}
		if !found {
			continue
		}
		if err := made.take(ctx, p, w, next); err != nil {
			return made, err
		}
	}
	if len(made.verbs) == 0 && w.scenario != nil {
		err = made.take(ctx, p, w, step{verb: runVerb, subject: "git status"})
	}
	return made, err
}

func (c *content) take(ctx context.Context, p *painter, w *workspace, s step) error {
	needsCell := slices.Contains([]verb{promptVerb, turnVerb, editsVerb, verifyVerb}, s.verb)
	if needsCell && w.scenario == nil {
		return fmt.Errorf("%s needs a recording", s.verb)
	}
	if (s.verb == editsVerb || s.verb == verifyVerb) && !w.played {
		return fmt.Errorf("%s needs a %s before it", s.verb, turnVerb)
	}
	switch s.verb {
	case remoteVerb:
		c.addCommand(p, command{step: s})
	case runVerb, searchVerb:
		output, err := w.run(ctx, s)
		if err != nil {
			return err
		}
		c.addCommand(p, command{s, output})
	case showVerb:
		data, err := disk.Read(filepath.Join(w.dir, s.subject), tree.MaxMarkdown)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: the workspace has no such file", s.subject)
		}
		if err != nil {
			return err
		}
		c.panels = append(c.panels, p.document(excerptOf(s, data)))
	case cardVerb:
		c.panels = append(c.panels, p.card(s, c.beat))
	case promptVerb:
		c.panels = append(c.panels, p.request(w))
	case turnVerb:
		if w.played {
			return errors.New("a scenario's turn is played once")
		}
		if err := replay.Apply(w.cell, w.dir); err != nil {
			return err
		}
		w.played = true
		// The turn begins with its request.
		follows := len(c.verbs) > 0 && c.verbs[len(c.verbs)-1] == promptVerb
		if follows {
			c.panels = c.panels[:len(c.panels)-1]
		}
		c.panels = append(c.panels, p.turn(w, follows))
	case editsVerb:
		c.panels = append(c.panels, p.edits(w))
	}
	c.verbs = append(c.verbs, s.verb)
	return nil
}

// addCommand keeps commands that follow each other in one terminal.
func (c *content) addCommand(p *painter, next command) {
	var earlier []command
	if last := len(c.panels) - 1; last >= 0 && len(c.panels[last].commands) > 0 {
		earlier, c.panels = c.panels[last].commands, c.panels[:last]
	}
	c.panels = append(c.panels, p.terminal(append(earlier, next)))
}
