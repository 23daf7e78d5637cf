package artifact_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

func corpusFiles(tb testing.TB, name string) tree.Tree {
	tb.Helper()
	files, err := tree.Snapshot(testenv.Corpus(tb, name), tree.Filter{Only: tree.Globs{"**/*.md"}})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

type corpusCounts struct {
	Files     int `json:"md_files"`
	Artifacts int `json:"valid_ddx"`
	Depends   int `json:"depends_on_edges"`
	Links     int `json:"links_edges"`
}

func TestRealProjectsGiveTheirKnownCounts(t *testing.T) {
	for _, name := range []string{"ddx", "fireweed", "fizeau"} {
		var truth struct{ Counts corpusCounts }
		data, err := os.ReadFile(testenv.Corpus(t, "projects/"+name+".truth.json"))
		if err != nil || json.Unmarshal(data, &truth) != nil {
			t.Fatalf("%s: the truth file cannot be read: %v", name, err)
		}
		var got corpusCounts
		for _, doc := range artifact.NewProject(artifact.Catalog{Root: "docs/helix"}, corpusFiles(t, "projects/"+name)).Documents {
			if got.Files++; doc.Refusal() != nil || doc.Frontmatter.Fault != nil {
				t.Errorf("%s: %v %v", doc.Path, doc.Refusal(), doc.Frontmatter.Fault)
			}
			if doc.ID == "" {
				continue
			}
			got.Artifacts++
			for _, edge := range doc.Edges {
				if edge.Linked {
					got.Links++
				} else {
					got.Depends++
				}
			}
		}
		if got != truth.Counts {
			t.Errorf("%s: got %+v, want %+v", name, got, truth.Counts)
		}
	}
}

// BenchmarkRead does on one core what lint asks of each document.
func BenchmarkRead(b *testing.B) {
	files, size := corpusFiles(b, "projects"), 0
	for _, file := range files.Files() {
		size += len(file.Data)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, doc := range artifact.NewProject(artifact.Catalog{}, files).Documents {
			doc.Section("Risks")
			doc.Placeholders()
		}
	}
}
