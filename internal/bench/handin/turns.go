package handin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// TurnFiles are what a person kept of a turn before the last: the work, as a folder or a zip, and the reply.
type TurnFiles struct{ From, Reply string }

// checkTurns refuses files that cannot be those of a conversation's first turns.
func checkTurns(assignment manual.Assignment, files Submission) error {
	earlier := len(assignment.Scenario.Conversation)
	if len(files.Earlier) > earlier {
		return fmt.Errorf("scenario %s has %s before its last, and the files of %d were given",
			assignment.Scenario.ID, figure.Count(earlier, "turn"), len(files.Earlier))
	}
	given := []string{files.From, files.Reply}
	for i, turn := range files.Earlier {
		if turn.From == "" || turn.Reply == "" {
			return fmt.Errorf("turn %d needs both its work and its reply", i+1)
		}
		for _, name := range []string{turn.From, turn.Reply} {
			if slices.ContainsFunc(given, func(other string) bool { return isSameFile(name, other) }) {
				return fmt.Errorf("%s is given for two turns; each needs its own, as it was when that turn ended", name)
			}
			given = append(given, name)
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	// SameFile is false for the nil that a failed Stat returns.
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return a == b || os.SameFile(first, second)
}

// addTurns reads the earlier turns of a conversation. Its events are the replies and all the
// further messages, by which the checks know of a turn that was not handed in.
func (g *Gathered) addTurns(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files Submission) error {
	work := &g.Outcome
	for i, message := range assignment.Scenario.Conversation {
		if i < len(files.Earlier) {
			turn, err := gatherTurn(ctx, b, assignment, files.Earlier[i], files.saved())
			if err != nil {
				return fmt.Errorf("turn %d: %w", i+1, err)
			}
			work.Earlier = append(work.Earlier, outcome.TurnEnd{End: turn.Outcome.End, Reply: turn.Outcome.Reply})
			work.Events = append(work.Events, outcome.Event{Kind: outcome.Say, Text: turn.Outcome.Reply})
			g.warnings = append(g.warnings, turn.warnings...)
			g.received.Unread = cmp.Or(g.received.Unread, turn.received.Unread)
		} else {
			g.warnings = append(g.warnings, fmt.Sprintf("turn %d was not handed in; give its files with --turn-work and --turn-reply", i+1))
		}
		work.Events = append(work.Events, outcome.Event{Kind: outcome.User, Text: message})
	}
	if len(files.Earlier) > 0 {
		work.Events = append(work.Events, outcome.Event{Kind: outcome.Say, Text: work.Reply})
	}
	return nil
}

// saved lists the files that are no part of the work, even if the person put them in the workspace.
func (s Submission) saved() []string {
	files := []string{s.Reply, s.Video}
	for _, turn := range s.Earlier {
		files = append(files, turn.From, turn.Reply)
	}
	return files
}
