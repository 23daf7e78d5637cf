//go:build unix

package proc

import "syscall"

func (f *family) alive() bool { return len(f.members()) > 0 }
func (f *family) terminate()  { f.signal(syscall.SIGTERM) }
func (f *family) kill()       { f.signal(syscall.SIGKILL) }

// signal reaches each member once: the leader's group in one call, which also
// catches a new fork, and the others one by one.
func (f *family) signal(signal syscall.Signal) {
	grouped := false
	for _, pid := range f.members() {
		if group, err := syscall.Getpgid(pid); err != nil || group != f.leader {
			_ = syscall.Kill(pid, signal)
		} else if !grouped {
			grouped = true
			_ = syscall.Kill(-f.leader, signal)
		}
	}
}
