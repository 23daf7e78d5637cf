package readiness

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// WriteReport writes a run's HTML report, and says where.
func WriteReport(sess *session.Session, run *recordings.Recording) {
	writePage(sess, run.ID, func(w io.Writer) error { return report.Of(run).WriteHTML(w) })
}

func (s *Screen) writeReport() {
	if s.run != nil {
		WriteReport(s.session, s.run)
		return
	}
	candidate := s.standing().Candidate
	name := fmt.Sprintf("candidate-%.7s", s.version())
	writePage(s.session, name, func(w io.Writer) error { return report.WriteCandidateHTML(w, candidate) })
}

func writePage(sess *session.Session, name string, write func(io.Writer) error) {
	sess.Export("the report", filepath.Join("reports", name+".html"), func(_ context.Context, path string) error {
		var page strings.Builder
		if err := write(&page); err != nil {
			return err
		}
		return disk.Write(path, page.String(), 0o644)
	})
}

func (s *Screen) writeProcedures() {
	b, st := s.session.Bench, s.standing()
	briefing := handin.Briefing{Scenarios: st.Scenarios, Run: st.Run.ID, Flags: b.Options.Flags()}
	if s.run == nil {
		briefing.Skill = st.Run.Skill.Dir
	}
	s.session.Export("the procedures", "procedures", func(ctx context.Context, dir string) error {
		for _, runtime := range st.byHand {
			briefing.Runtime = runtime
			assignments, err := handin.Brief(ctx, b, briefing)
			if err != nil {
				return err
			}
			folder := filepath.Join(dir, runtime)
			if _, err := tapes.WriteProcedures(folder, assignments, tapes.Style{}); err != nil {
				return err
			}
			if _, err := tapes.WriteSitting(folder, assignments); err != nil {
				return err
			}
		}
		return nil
	})
}
