package verify

// noChangeRule forbids creating, deleting or editing any file, and changing its executable bit.
// [Saving a file again](scenarios.md#what-counts-as-a-change) is no edit.
type noChangeRule struct{}

func (*noChangeRule) Prepare(SuiteData) error { return nil }

func (*noChangeRule) judge(work *Work, t *tally) {
	for _, change := range work.Changes {
		t.fail(change.Path, 0, "%s; expected no change", change.Op)
	}
	t.pass(".", 0, "no file was created, changed or deleted")
}
