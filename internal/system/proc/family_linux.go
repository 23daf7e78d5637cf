package proc

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// family is a child and its descendants.
//
// They are known by a random mark in RLIMIT_LOCKS, a limit that Linux passes
// down through fork and exec but has not enforced since 2.4. Unlike a session,
// a parent or a variable, it survives in a daemon, and it needs no privilege.
type family struct {
	leader    int
	mark      uint64
	deathPipe [2]int
}

// marking guards our own limit, which is the only way to start a child with the mark.
var marking sync.Mutex //nolint:gochecknoglobals // a resource limit belongs to the whole process

func startFamily(cmd *exec.Cmd) (*family, error) {
	f := &family{mark: 1<<61 | rand.Uint64N(1<<61)}
	if err := unix.Pipe2(f.deathPipe[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err := startMarked(cmd, f.mark); err != nil {
		f.close()
		return nil, err
	}
	f.leader = cmd.Process.Pid
	f.killGroupOnDeath()
	return f, nil
}

func startMarked(cmd *exec.Cmd, mark uint64) error {
	marking.Lock()
	defer marking.Unlock()
	var own unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_LOCKS, &own) == nil &&
		unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: mark, Max: own.Max}) == nil {
		defer func() { _ = unix.Setrlimit(unix.RLIMIT_LOCKS, &own) }()
	}
	return cmd.Start()
}

// killGroupOnDeath has the kernel kill the leader's group if we are killed;
// Pdeathsig reaches only the leader. We hold both ends of the pipe, and
// whichever closes first makes the other send its signal.
func (f *family) killGroupOnDeath() {
	for _, end := range f.deathPipe {
		fd := uintptr(end)
		_, _ = unix.FcntlInt(fd, unix.F_SETOWN, -f.leader)
		if _, err := unix.FcntlInt(fd, unix.F_SETSIG, int(unix.SIGKILL)); err == nil {
			_, _ = unix.FcntlInt(fd, unix.F_SETFL, unix.O_ASYNC)
		}
	}
}

func (f *family) close() {
	for _, end := range f.deathPipe {
		_ = unix.Close(end)
	}
}

func (f *family) members() []int {
	ours, _ := unix.Getsid(0)
	var members []int
	for _, pid := range processes(f.leader) {
		// Our own session may hold an unrelated child that was started while we had the mark.
		session, err := unix.Getsid(pid)
		if err != nil || session == ours {
			continue
		}
		if (session == f.leader || f.hasMark(pid)) && !isZombie(pid) {
			members = append(members, pid)
		}
	}
	return members
}

func (f *family) hasMark(pid int) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == f.mark
}

// processes lists every process id, or the known one where there is no /proc.
func processes(known int) []int {
	pids := []int{known}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != known {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isZombie reports whether nothing is left of a process but its exit status.
func isZombie(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return bytes.Contains(status, []byte("\nState:\tZ")) && bytes.Contains(status, []byte("\nThreads:\t1\n"))
}
