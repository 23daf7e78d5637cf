package proc

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// family is a child and its descendants.
//
// They are known by their session, by a mark in their environment, or by a
// parent in the family. An orphan that has lost the first two cannot be followed.
type family struct {
	leader int
	mark   []byte
	// known holds the start times of the members seen so far, which may be orphans by now.
	known map[int]unix.Timeval
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	mark := "HELIX_BENCH_FAMILY=" + rand.Text()
	cmd.Env = append(cmd.Environ(), mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid, mark: []byte(mark), known: map[int]unix.Timeval{}}, nil
}

func (f *family) close() {}

func (f *family) members() []int {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	if err != nil && syscall.Kill(f.leader, 0) == nil {
		return []int{f.leader}
	}
	var members []int
	children := map[int][]int{}
	born := map[int]unix.Timeval{}
	for i := range all {
		pid, parent := int(all[i].Proc.P_pid), int(all[i].Eproc.Ppid)
		if all[i].Proc.P_stat == zombie {
			continue
		}
		born[pid] = all[i].Proc.P_starttime
		if f.includes(pid, parent, born[pid]) {
			members = append(members, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(members); i++ {
		f.known[members[i]] = born[members[i]]
		members = append(members, children[members[i]]...)
	}
	return members
}

func (f *family) includes(pid, parent int, born unix.Timeval) bool {
	if when, ok := f.known[pid]; ok && when == born {
		return true
	}
	if session, err := unix.Getsid(pid); err == nil && session == f.leader {
		return true
	}
	if parent != 1 {
		return false // it is found through its parent, if at all
	}
	environment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(environment, f.mark)
}
