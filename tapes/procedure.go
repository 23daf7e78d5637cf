package tapes

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// ProcedureFiles names what was written for one scenario.
type ProcedureFiles struct {
	Scenario  string `json:"scenario"`
	Procedure string `json:"procedure"`
	Tape      string `json:"tape"`
}

// WriteProcedures writes each assignment into dir, as a page to follow and as a tape of its terminal steps.
func WriteProcedures(dir string, assignments []manual.Assignment, style Style) ([]ProcedureFiles, error) {
	var written []ProcedureFiles
	for _, assignment := range assignments {
		procedure := assignment.Procedure()
		tape, err := procedureTape(assignment, style)
		if err != nil {
			return nil, err
		}
		stem := filepath.Join(dir, procedure.FileStem())
		if err := disk.Write(stem+".md", procedure.Markdown(), 0o644); err != nil {
			return nil, err
		}
		if err := disk.Write(stem+".tape", tape, 0o644); err != nil {
			return nil, err
		}
		written = append(written, ProcedureFiles{Scenario: assignment.Scenario.ID, Procedure: stem + ".md", Tape: stem + ".tape"})
	}
	return written, nil
}

// WriteSitting writes one page for all the assignments into dir, and returns its path.
func WriteSitting(dir string, assignments []manual.Assignment) (string, error) {
	path := filepath.Join(dir, "sitting-"+assignments[0].Runtime.Name+".md")
	return path, disk.Write(path, manual.Sitting(assignments), 0o644)
}

// procedureTape runs the commands that need no vendor's service, in a folder of
// its own. The other commands are only shown. It holds no local path.
func procedureTape(a manual.Assignment, style Style) (string, error) {
	p := manual.Assignment{Suite: a.Suite, Scenario: a.Scenario, Runtime: a.Runtime, Name: a.Runtime.Name}.Procedure()
	about := fmt.Sprintf("The terminal steps of %s. Written by helix-bench procedure.\nTo film them: %s=/path/to/the/skill vhs %s.tape",
		p.Title, manual.SkillVariable, p.FileStem())
	script := NewScript(about, p.FileStem()+".gif", style, "helix-bench", "git")
	if p.Suite.Dir != "" {
		script.Comment("SUITE_DIR must name the suite's folder.")
		script.Prepare(`SUITE_DIR=$(cd "${SUITE_DIR:?}" && pwd) && helix-bench() { command helix-bench --suite "$SUITE_DIR" "$@"; }`)
	}
	script.Prepare(fmt.Sprintf(`%s=$(cd "${%[1]s:?}" && pwd) && scratch=$(mktemp -d) && cd "$scratch" && export HELIX_BENCH_DATA=runs`,
		manual.SkillVariable))
	for i, step := range p.Steps {
		badge := fmt.Sprintf("Step %d of %d", i+1, len(p.Steps))
		switch {
		case step.Command == "":
			continue
		case step.Remote:
			script.Caption(badge, step.Title, "Shown, not run: it needs "+p.Runtime.Title+".")
			script.Run("# " + step.Command)
		default:
			script.Caption(badge, step.Title, p.Title)
			script.Run(step.Command)
		}
		script.Hold(3 * time.Second)
	}
	script.Hide()
	script.Prepare(`cd / && rm -rf "$scratch"`)
	return script.Text()
}
