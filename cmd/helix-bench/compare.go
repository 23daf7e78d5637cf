package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
)

type compareDocument struct {
	versioned
	Status verdict.Verdict `json:"status"`
	score.Comparison
}

func (a *app) compareCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "compare RUN RUN",
		Short: "Say what got worse or better from one run to another",
		Long: `Compare each criterion of two runs; name the earlier first. A change counts when
chance is unlikely to explain it, which takes at least 3 trials a side.
Exits 1 on a regression, and 3 when the later run could not grade a cell.`,
		Example: "  helix-bench compare 20260114-0930 latest",
		RunE: func(cmd *cobra.Command, args []string) error {
			before, err := a.recording(cmd, args[0])
			after, afterErr := a.recording(cmd, args[1])
			chosen, formatErr := a.format(format)
			if err := cmp.Or(err, afterErr, formatErr); err != nil {
				return err
			}
			comparison, err := score.Compare(score.Of(before), score.Of(after))
			switch {
			case err != nil:
			case chosen == report.JSON:
				err = printJSON(compareDocument{schema(), comparison.Verdict(), comparison})
			default:
				err = report.Comparison(stdout(), comparison, chosen)
			}
			return cmp.Or(err, exitFor(comparison.Verdict()))
		},
	}
	addFormatFlag(cmd, &format, "text", "md", "json")
	return cmd
}
