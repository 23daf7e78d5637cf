package task

import "context"

// Query holds a value that is slow to get, and reloads it when its key changes. It
// loads one at a time, so a key that changes quickly costs a load for the
// first and one for the last. The zero value holds nothing.
type Query[K comparable, V any] struct {
	// Key is what Value and Err were loaded for; they stay until newer ones arrive.
	Key   K
	Value V
	Err   error
	// Ready is false until the first load has ended, and Version counts the loads.
	Ready   bool
	Version int

	cancel  context.CancelFunc
	arrived bool
}

// Want starts a load unless the value for key is held or another load is under
// way. Call it from Draw. The load runs off the loop, so it must use only what
// cannot change. Want reports whether a value has arrived since the last call.
func (q *Query[K, V]) Want(r *Runner, key K, load func(context.Context) (V, error)) (arrived bool) {
	if q.cancel == nil && !q.Holds(key) {
		q.cancel = r.Go(func(ctx context.Context) func() {
			value, err := load(ctx)
			abandoned := ctx.Err() != nil
			return func() {
				q.cancel = nil
				if !abandoned {
					*q = Query[K, V]{Key: key, Value: value, Err: err, Ready: true, Version: q.Version + 1, arrived: true}
				}
			}
		})
	}
	arrived, q.arrived = q.arrived, false
	return arrived
}

// Holds reports whether the value is the one for key.
func (q *Query[K, V]) Holds(key K) bool { return q.Ready && q.Key == key }

// Abandon cancels the load that is under way, so that the next can start sooner.
func (q *Query[K, V]) Abandon() {
	if q.cancel != nil {
		q.cancel()
	}
}
