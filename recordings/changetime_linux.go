package recordings

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime is the time of a file's last change, which, unlike its modification time, no program can set back.
func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return info.ModTime()
}
