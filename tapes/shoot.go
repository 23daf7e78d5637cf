package tapes

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// How long the screen rests for a viewer to read it.
const (
	afterCaption = 700 * time.Millisecond
	afterStep    = 1200 * time.Millisecond
	afterBeat    = 3500 * time.Millisecond
)

// The files that a tape keeps beside the workspace.
const (
	recordingFile = "../recording.json"
	promptFile    = "../prompt.md"
	replyFile     = "../reply.md"
)

// shooting is one storyboard on its way to being a tape.
type shooting struct {
	*Script
	set     *Set
	board   scenarios.Storyboard
	request Request
	tape    Tape
	// staged and turned hold the takes that have a workspace, and whose turn has been played in it.
	staged, turned map[*take]bool
	// here is the take whose workspace the shell is in.
	here *take
}

func (s *Set) shoot(board scenarios.Storyboard, takes map[string]*take, request Request) (_ Tape, err error) {
	board.Beats = slices.DeleteFunc(slices.Clone(board.Beats), func(b scenarios.Beat) bool { return takes[b.Scenario] == nil })
	sh := &shooting{
		set: s, board: board, request: request, staged: map[*take]bool{}, turned: map[*take]bool{},
		tape: Tape{Name: board.Name, Title: board.Title, Scenarios: board.Scenarios(), Video: prefix + board.Name + "." + string(request.Format)},
	}
	if sh.tape.beside, err = s.beside(takes); err != nil {
		return Tape{}, err
	}
	sh.begin()
	for i, beat := range board.Beats {
		sh.beat(i+1, beat, takes[beat.Scenario])
	}
	sh.tape.Text, err = sh.Text()
	return sh.tape, err
}

// beside is what a tape needs on another machine: its recordings, and any suite that is not built in.
func (s *Set) beside(takes map[string]*take) (files tree.Tree, err error) {
	if suite := s.bench.Suite; suite.Dir != "" {
		if files, err = suite.Portable(tree.Globs{"**/" + suiteFolder, "**/" + prefix + "*.{tape,json,gif,mp4,png}"}); err != nil {
			return files, err
		}
		files = files.Into(suiteFolder)
	}
	for _, t := range takes {
		text, err := t.cell.JSON()
		if err != nil {
			return files, err
		}
		if !t.live {
			files = files.With(tree.Text(t.file(), text))
		}
	}
	return files, nil
}

func (t *take) file() string { return prefix + t.scenario.Name + ".json" }

func (sh *shooting) begin() {
	about := fmt.Sprintf("%s: %s\nWritten by `helix-bench tape`. To film it, run `vhs %s` in this folder.", sh.set.bench.Suite.Title, sh.tape.Title, sh.tape.File())
	if sh.request.Live {
		about += "\n" + sh.set.LiveNeeds()
	}
	sh.Script = NewScript(about, sh.tape.Video, sh.request.Style, "git", "helix-bench")
	sh.Prepare(`here=$PWD && mkdir -p ` + stillFolder + ` && scratch=$(mktemp -d "${TMPDIR:-/tmp}/reel.XXXXXX") && trap 'rm -rf "$scratch"' EXIT`)
	flags := ""
	if sh.set.bench.Suite.Dir != "" {
		flags = ` --suite "$here/` + suiteFolder + `"`
	}
	if sh.request.Live {
		flags += sh.beginLive()
	}
	if flags != "" {
		sh.Prepare(`helix-bench() { command helix-bench` + flags + ` "$@"; }`)
	}
}

func (sh *shooting) beat(number int, plan scenarios.Beat, t *take) {
	beat := Beat{Caption: plan.Caption, Note: t.note, Still: path.Join(stillFolder, fmt.Sprintf("%s%s-%d.png", prefix, sh.board.Name, number))}
	if !t.live && t.verdict == verify.Fail {
		beat.Note += " It fails."
	}
	badge := fmt.Sprintf("%s %s %d/%d", sh.set.bench.Suite.Title, sh.board.Name, number, len(sh.board.Beats))
	sh.enter(t)
	sh.Caption(badge, beat.Caption, beat.Note)
	sh.Hold(afterCaption)
	steps := sh.filmable(plan.Steps, t)
	for i, step := range steps {
		beat.Commands = append(beat.Commands, sh.step(step, t))
		last := i == len(steps)-1
		if last {
			sh.Still(beat.Still, afterBeat)
		} else {
			sh.Hold(afterStep)
		}
		if step.Play == scenarios.Turn && t.live {
			if sh.collectLive(t); !last {
				sh.Caption(badge, beat.Caption, beat.Note)
			}
		}
	}
	sh.tape.Beats = append(sh.tape.Beats, beat)
}

// enter takes the shell, unseen, into a take's workspace, which it stages the first time.
func (sh *shooting) enter(t *take) {
	if sh.here == t {
		return
	}
	sh.here = t
	sh.Hide()
	dir := `"$scratch"/` + Words(t.scenario.Name+"/project")
	switch {
	case sh.staged[t]:
		sh.Prepare("cd " + dir)
	case t.live:
		sh.Prepare(fmt.Sprintf(`mkdir -p %s && cd "$_" && helix-bench stage %s . > %s`, dir, Words(t.scenario.Name), promptFile))
	default:
		sh.Prepare(fmt.Sprintf(`mkdir -p %s && cd "$_" && cp "$here"/%s %s`, dir, Words(t.file()), recordingFile))
		sh.Prepare(t.replay("--part start --into ."))
		sh.Prepare(t.replay("--part prompt > " + promptFile))
		sh.Prepare(t.replay("--part reply > " + replyFile))
	}
	sh.staged[t] = true
}

func (t *take) replay(flags string) string {
	return fmt.Sprintf("helix-bench runs replay %s %s %s", recordingFile, Words(t.scenario.Name), flags)
}
