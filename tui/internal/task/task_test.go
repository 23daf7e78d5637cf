package task

import (
	"context"
	"slices"
	"testing"
)

func TestAQueryLoadsOnlyTheFirstAndTheLastOfQuickChanges(t *testing.T) {
	r, release := NewRunner(t.Context()), make(chan struct{})
	var q Query[int, int]
	var loaded []int
	want := func(key int) {
		q.Want(r, key, func(context.Context) (int, error) {
			<-release
			loaded = append(loaded, key)
			return key * 10, nil
		})
	}
	for key := range 5 {
		want(key)
	}
	for close(release); !r.Settled(); {
		<-r.Wake()
		r.Drain()
		want(4)
	}
	if !slices.Equal(loaded, []int{0, 4}) || !q.Holds(4) || q.Value != 40 {
		t.Errorf("loaded %v, and holds %d for %d", loaded, q.Value, q.Key)
	}
}

func TestAnAbandonedLoadLeavesNoValue(t *testing.T) {
	r := NewRunner(t.Context())
	var q Query[string, string]
	q.Want(r, "key", func(ctx context.Context) (string, error) {
		<-ctx.Done()
		return "half", nil
	})
	q.Abandon()
	<-r.Wake()
	if r.Drain(); q.Ready || !r.Settled() {
		t.Errorf("it holds %q", q.Value)
	}
}

func TestCloseWaitsForJobs(t *testing.T) {
	r, message := NewRunner(t.Context()), "still running"
	r.Start("working", func(ctx context.Context) func() {
		<-ctx.Done()
		message = "ended"
		return nil
	})
	r.AtExit(func() string { return message })
	if got := r.Close(); !slices.Equal(got, []string{"ended"}) {
		t.Errorf("Close gave %q", got)
	}
}
