package parity

import "github.com/helix-bench/helix-bench/verify"

// migration compares what became of each artifact that a change affects.
type migration struct {
	verify.Migration `yaml:",inline"`
}

func (m *migration) reduce(work *verify.Work, shape *Shape) {
	found := map[string]bool{}

	for _, change := range m.Changes(work) {
		// Parity depends on files alone, so a finding in the reply does not count.
		found[change.Was.Path] = change.Finding != nil && change.Finding.Path != verify.InReply

	}
	for _, was := range work.Before().Documents {
		_, affected := found[was.Path]
		switch {
		case was.Type == nil && !affected:
		case work.Counterpart(was) == nil:
			shape.note(true, "%s is deleted", displayName(was))
		case work.Op(was.Path) != "":
			shape.note(true, "%s is edited", displayName(was))
		case found[was.Path]:
			shape.note(true, "%s is left to an alignment finding", displayName(was))
		default:
			shape.note(true, "%s is left untouched", displayName(was))
		}
	}
}
