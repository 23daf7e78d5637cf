package tapes

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// ProcedureFiles names what was written for one scenario.
type ProcedureFiles struct {
	Scenario  string `json:"scenario"`
	Procedure string `json:"procedure"`
	Tape      string `json:"tape"`
}

// WriteProcedures writes each assignment into dir, as a page to follow and as a tape of the same steps.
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

// procedureTape has a card for each step. It runs the commands that need no vendor's service,
// and only shows the others. It holds no local path.
func procedureTape(a manual.Assignment, style Style) (string, error) {
	p := manual.Assignment{Suite: a.Suite, Scenario: a.Scenario, Runtime: a.Runtime, Name: a.Runtime.Name}.Procedure()
	needs := manual.SkillVariable + "=/path/to/the/skill"
	if p.Suite.Dir != "" {
		needs += " SUITE_DIR=/path/to/the/suite"
	}
	about := fmt.Sprintf("%s\nWritten by `helix-bench procedure`. To film it: %s helix-bench reel %s.tape", p.Title, needs, p.FileStem())
	w := newWriter(about, p.FileStem()+".gif", style, "git", "helix-bench")
	absolute := fmt.Sprintf(`%s=$(cd "${%[1]s:?}" && pwd) && export %[1]s`, manual.SkillVariable)
	w.start(absolute+" && helix-bench present"+suiteFlag(p.Suite, `"${SUITE_DIR:?}"`), startLimit)
	w.direct(":title", p.Title)
	w.direct(":note", "A procedure for a person to follow. No agent ran.")
	for i, step := range p.Steps {
		w.beat(step.Title)
		w.direct(":card", fmt.Sprintf("Step %d of %d", i+1, len(p.Steps)))
		for line := range strings.Lines(step.Instructions()) {
			w.direct(":text", strings.TrimSuffix(line, "\n"))
		}
		switch {
		case step.Remote:
			w.direct(":remote", step.Command)
		case step.Command != "":
			w.command(step.Command)
		}
	}
	return w.finish()
}
