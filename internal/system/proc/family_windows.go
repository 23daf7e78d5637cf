package proc

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a child and its descendants, held in a job object.
type family struct {
	job windows.Handle
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	_      [4]int64
	_      [2]uint32
	active uint32
	_      uint32
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job: job}
	if err := cmd.Start(); err != nil {
		f.close()
		return nil, err
	}
	_ = cmd.Process.WithHandle(func(child uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(child)) })
	return f, nil
}

func (f *family) alive() bool {
	var info accounting
	err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.active > 0
}

func (f *family) terminate() { f.kill() }
func (f *family) kill()      { _ = windows.TerminateJobObject(f.job, 1) }
func (f *family) close()     { _ = windows.CloseHandle(f.job) }
