package bench

import "github.com/helix-bench/helix-bench/internal/format/hint"

// Flags are the options as a hint repeats them.
func (o Options) Flags() hint.Flags {
	return hint.Flags{Config: o.Config, DataDir: o.DataDir, Suite: o.Suite}
}
