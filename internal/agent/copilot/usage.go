package copilot

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// usage has InputTokens that include what was cached.
type usage struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int64 }

func (u usage) split() *outcome.Usage {
	return cli.InclusiveUsage(u.InputTokens, u.CacheReadTokens, u.CacheWriteTokens, u.OutputTokens)
}

func usageFile(setup cli.Setup) string { return filepath.Join(setup.Scratch, "usage.json") }

// takeReportedUsage reads and removes the file that the program writes as it exits. It covers the whole conversation.
func takeReportedUsage(setup cli.Setup) (total *outcome.Usage) {
	defer os.RemoveAll(usageFile(setup))
	var report struct {
		ModelMetrics map[string]struct{ Usage usage }
	}
	text, _ := disk.Read(usageFile(setup), disk.MiB)
	cli.Decode([]byte(text), &report)
	for _, model := range report.ModelMetrics {
		total = outcome.Sum(total, model.Usage.split())
	}
	return total
}

// record is a line of the program's own file for a session.
type record struct {
	Type string
	Data struct{ Usage usage }
}

// storedSession returns the id and usage of the session, which a program that is stopped reports in no other way.
func storedSession(setup cli.Setup) (id string, total *outcome.Usage) {
	found, _ := fs.Glob(os.DirFS(stateDir(setup)), "session-state/*/events.jsonl")
	if len(found) != 1 {
		return "", nil
	}
	cli.ReadRecords(filepath.Join(stateDir(setup), found[0]), 0, func(r *record) {
		if r.Type == "session.usage_record" {
			total = outcome.Sum(total, r.Data.Usage.split())
		}
	})
	return path.Base(path.Dir(found[0])), total
}
