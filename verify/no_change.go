package verify

// noChangeRule forbids every change to the workspace.
type noChangeRule struct{}

func (*noChangeRule) prepare(Terms) error { return nil }

func (*noChangeRule) judge(work *Work, t *tally) {
	for _, change := range work.Changes {
		t.fail(change.Path, 0, "%s; expected no change", change.Op)
	}
	t.pass(".", 0, "no file was created, changed or deleted")
}
