package disk_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

func TestReadNamesTheFileAndTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.md")
	if err := os.WriteFile(path, make([]byte, disk.MiB+1), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := disk.Read(path, disk.MiB); err == nil || err.Error() != path+": larger than the limit of 1 MiB" {
		t.Errorf("got %v", err)
	}
}

func TestWriteReplacesAFileAndLeavesNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "a.json")
	for _, data := range []string{"a longer first version", "second"} {
		if err := disk.Write(path, data, 0o640); err != nil {
			t.Fatal(err)
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	info, _ := os.Stat(path)
	data, err := disk.Read(path, disk.MiB)
	if err != nil || data != "second" || len(entries) != 1 || info.Mode() != 0o640 {
		t.Errorf("got %q with mode %v among %v, %v", data, info.Mode(), entries, err)
	}
}
