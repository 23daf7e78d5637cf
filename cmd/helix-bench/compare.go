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
	var flag formatFlag
	cmd := &cobra.Command{
		Use:   "compare RUN RUN",
		Short: "Say what got worse or better from one run to another",
		Long: `Compare each criterion of two runs; name the earlier first. A change counts when
chance is unlikely to explain it, which takes at least 3 trials in each run.
Exits 1 on a regression, and 3 when the later run could not grade a cell.` + summaryHelp,
		Example: "  helix-bench compare 20260114-0930 latest",
		RunE: func(cmd *cobra.Command, args []string) error {
			before, err := a.recording(cmd, args[0])
			after, afterErr := a.recording(cmd, args[1])
			format, formatErr := flag.resolve(a.json)
			if err := cmp.Or(err, afterErr, formatErr); err != nil {
				return err
			}
			comparison, err := score.Compare(score.Of(before), score.Of(after))
			switch {
			case err != nil:
				return err
			case format == report.JSON:
				err = a.printJSON(compareDocument{schema(), comparison.Verdict(), comparison})
			default:
				err = a.printOutline(report.Comparison(comparison), format)
			}
			return cmp.Or(err, exitFor(comparison.Verdict()))
		},
	}
	flag.add(cmd, "text", "md", "json")
	return cmd
}
