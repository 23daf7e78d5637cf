package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	// renewalMargin is how long before its end the programs renew a login.
	renewalMargin = 5 * time.Minute
	// renewalLimit bounds the wait for one program to renew a login, and rivalLimit the wait for another to finish doing so.
	renewalLimit = time.Minute
	rivalLimit   = 10 * time.Second
	pollEvery    = 50 * time.Millisecond
)

// Renewal is a stored login whose refresh token works once, and which the program renews without a lock.
type Renewal struct {
	File string
	// Expiry reads from the file when the login ends. It is zero if the file does not say.
	Expiry func(data []byte) time.Time
}

func (r *Renewal) read() []byte {
	if r == nil {
		return nil
	}
	data, _ := disk.Read(r.File, disk.MiB)
	return []byte(data)
}

func (r *Renewal) isDue() bool {
	expiry := r.Expiry(r.read())
	return !expiry.IsZero() && time.Until(expiry) < renewalMargin
}

// takeLead lets one program at a time start with a login that is due for renewal, whichever run it
// belongs to. The next may start once the login is renewed, or once ctx ends.
func (r *Renewal) takeLead(ctx context.Context) {
	if r == nil || !r.isDue() {
		return
	}
	// The lock is on the folder, so it leaves no file there.
	lock := flock.New(filepath.Dir(r.File), flock.SetFlag(os.O_RDONLY))
	if locked, _ := lock.TryLockContext(ctx, pollEvery); !locked {
		return
	}
	go func() {
		defer func() { _ = lock.Close() }()
		await(ctx, renewalLimit, func() bool { return !r.isDue() })
	}()
}

// wasRenewed reports whether the file no longer holds what it did. A program that lost the race to
// renew a login hears so before the winner has stored the new one.
func (r *Renewal) wasRenewed(ctx context.Context, before []byte) bool {
	if r == nil || r.Expiry(before).IsZero() {
		return false
	}
	return await(ctx, rivalLimit, func() bool {
		now := r.read()
		return !bytes.Equal(now, before) && !r.Expiry(now).IsZero()
	})
}

// await reports whether a condition came to hold within a time.
func await(ctx context.Context, limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); {
		if time.Now().After(deadline) || !sleep(ctx, pollEvery) {
			return false
		}
	}
	return true
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// InvalidSettings is the failure for a file that may name the gateway that a key is for, and so cannot be ignored.
func InvalidSettings(path string, err error) error {
	return outcome.Fail(outcome.Auth, fmt.Sprintf("cannot tell which provider to use, since %s is not valid: %v", path, err))
}
