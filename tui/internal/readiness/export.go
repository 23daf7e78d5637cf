package readiness

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/htmlreport"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// WriteReport writes a run's HTML report, and says where.
func WriteReport(sess *session.Session, run *recordings.Recording) {
	writeFolder(sess, run.ID, func() *htmlreport.Report { return htmlreport.OfRun(report.Of(run)) })
}

func (s *Screen) writeReport() {
	if s.run != nil {
		WriteReport(s.session, s.run)
		return
	}
	store, candidate := s.session.Bench.Store, s.standing().Candidate
	name := fmt.Sprintf("candidate-%.7s", s.version())
	writeFolder(s.session, name, func() *htmlreport.Report { return htmlreport.OfCandidate(store, candidate) })
}

// writeFolder takes a function that reads the report, since that must happen off the loop.
func writeFolder(sess *session.Session, name string, read func() *htmlreport.Report) {
	sess.Export("the report", filepath.Join("reports", name, htmlreport.Index), func(ctx context.Context, index string) error {
		_, err := read().WriteFolder(ctx, filepath.Dir(index)) // the page of a cell says so if its video is left out
		return err
	})
}

func (s *Screen) writeProcedures() {
	b, st := s.session.Bench, s.standing()
	briefing := handin.Briefing{Scenarios: st.Scenarios, Run: st.Run.ID}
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
