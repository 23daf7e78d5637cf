package parity

import "github.com/helix-bench/helix-bench/verify"

// coverage compares the requirements that have a test.
type coverage struct {
	verify.Coverage `yaml:",inline"`
}

func (c *coverage) reduce(work *verify.Work, shape *Shape) {
	for id, mentions := range c.Mentions(work.Plans(c.Plans...), c.Requirements(work)) {
		for _, mention := range mentions {
			if mention.Test != "" {
				shape.note(true, "%s has a test", id)
				shape.note(false, "%s has the test %s", id, mention.Test)
			}
		}
	}
}
