package lint_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// truth is what another reader found in a real project.
type truth struct {
	Counts struct {
		Files     int `json:"md_files"`
		Artifacts int `json:"valid_ddx"`
	} `json:"counts"`
	Dependencies     []danglingEdge `json:"depends_on_dangling"`
	Links            []danglingEdge `json:"links_dangling"`
	Cycles           [][]string     `json:"effective_cycles"`
	DependencyCycles [][]string     `json:"depends_on_cycles"`
}

type danglingEdge struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

func TestRealProjectsAgreeWithTheirTruthFiles(t *testing.T) {
	_, options := builtin(t)
	for _, name := range []string{"ddx", "fireweed", "fizeau"} {
		data, err := os.ReadFile(testenv.Corpus(t, "projects/"+name+".truth.json"))
		must(t, err)
		var known truth
		must(t, json.Unmarshal(data, &known))
		report := run(t, testenv.Corpus(t, "projects/"+name), options)
		if report.Files != known.Counts.Files || report.Artifacts != known.Counts.Artifacts {
			t.Errorf("%s: %d files and %d artifacts, want %+v", name, report.Files, report.Artifacts, known.Counts)
		}
		var got, want []string
		for _, edge := range slices.Concat(known.Dependencies, known.Links) {
			want = append(want, "dangling-edge "+edge.Path+" "+edge.Target)
		}
		var cycles [][]string
		for _, f := range report.Findings {
			if f.Rule == lint.Cycle {
				cycles = append(cycles, f.Members)
			} else if f.Severity == lint.Error {
				got = append(got, string(f.Rule)+" "+f.Path+" "+f.Target)
			}
		}
		if len(cycles) != len(known.Cycles) || !allWithin(slices.Concat(known.Cycles, known.DependencyCycles), cycles) {
			t.Errorf("%s: the cycles are %v, want %v", name, cycles, known.Cycles)
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// allWithin allows a found cycle more members: the truth reads a file's links
// or its depends_on, and lint reads both.
func allWithin(known, found [][]string) bool {
	return !slices.ContainsFunc(known, func(cycle []string) bool {
		return !slices.ContainsFunc(found, func(members []string) bool {
			return !slices.ContainsFunc(cycle, func(id string) bool { return !slices.Contains(members, id) })
		})
	})
}

// BenchmarkCorpus reads the three real projects as flows of one marker, once and ten times over.
func BenchmarkCorpus(b *testing.B) {
	_, options := builtin(b)
	for _, copies := range []int{1, 10} {
		var files []tree.File
		marker, size := "flows:\n", 0
		for _, name := range []string{"ddx", "fireweed", "fizeau"} {
			project, err := tree.Snapshot(testenv.Corpus(b, "projects/"+name+"/docs/helix"), tree.Filter{Only: tree.Globs{"**/*.md"}})
			must(b, err)
			for i := range copies {
				root := fmt.Sprint(name, "-", i)
				marker += fmt.Sprintf("  - {id: helix, root: %s}\n", root)
				files = append(files, project.Into(root).Files()...)
			}
		}
		for _, file := range files {
			size += len(file.Data)
		}
		dir := write(b, append(files, tree.Text(".helix.yml", marker))...)
		b.Run(fmt.Sprint(len(files), "files"), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				if report := run(b, dir, options); report.Files != len(files) {
					b.Fatalf("%d files were read", report.Files)
				}
			}
		})
	}
}
