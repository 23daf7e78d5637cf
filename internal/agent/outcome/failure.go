package outcome

import (
	"math/rand/v2"
	"time"
)

// Cause says why a turn cannot be judged.
type Cause string

// The causes of an error.
const (
	NotInstalled Cause = "not-installed"
	Auth         Cause = "auth"
	RateLimit    Cause = "rate-limit"
	Provider     Cause = "provider"
	Timeout      Cause = "timeout"
	// Permission is a denied write inside the workspace, or a denied read of the skill.
	Permission  Cause = "permission"
	Crash       Cause = "crash"
	Limit       Cause = "limit"
	Interrupted Cause = "interrupted"
)

// Failure is a cause with an explanation for a person.
type Failure struct {
	Cause  Cause
	Detail string
	// Lasting marks a failure that waiting will not clear, such as a spent
	// quota among rate limits.
	Lasting bool
	// Outage marks a provider that is down, overloaded or out of reach, and not one that refuses the request.
	Outage bool
	// RetryAfter is the wait that the provider asked for, or 0.
	RetryAfter time.Duration
}

// Fail makes a failure.
func Fail(cause Cause, detail string) *Failure { return &Failure{Cause: cause, Detail: detail} }

func (f *Failure) Error() string { return string(f.Cause) + ": " + f.Detail }

// LongestWait divides the limits that are waited for from those that last.
const LongestWait = 10 * time.Minute

// ClearsIn records the wait that the provider asked for.
func (f *Failure) ClearsIn(wait time.Duration) { f.RetryAfter, f.Lasting = wait, wait > LongestWait }

// MayClear reports whether the same request may succeed after a wait. It is false for nil.
func (f *Failure) MayClear() bool {
	return f != nil && !f.Lasting && (f.Cause == RateLimit || f.Outage)
}

// Backoff is the wait before a retry, counted from 0: about 4, 12, 36 and then 100 seconds, or what the provider
// asked for if that is more. The jitter keeps cells that were throttled together from coming back together.
func (f *Failure) Backoff(retry int) time.Duration {
	wait := 4 * time.Second
	for range retry {
		wait = min(3*wait, 100*time.Second)
	}
	return max(wait, f.RetryAfter) + rand.N(wait/5)
}
