package recordings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func exportedAndRead(t *testing.T, export Export) (Export, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cell.json")
	text, err := export.JSON()
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ReadExport(path)
}

func TestAnExportReadsBackAsItWas(t *testing.T) {
	start := tree.New(tree.Text("kept", "a"), tree.Text("gone\xff", "b"), tree.Text("edited", "c"))
	want := Export{Origin{Scenario: "1", Runtime: "x", Strict: true}, Work{
		Prompt: "p", Reply: "r", Events: []outcome.Event{{Kind: outcome.Say, Text: "r"}}, ReportsTools: true, Start: start,
		End: start.Without("gone\xff").With(tree.Text("edited", "\xfe\x00"), tree.File{Path: "link", Kind: tree.Link, Data: "kept"}),
	}}
	if got, err := exportedAndRead(t, want); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAnExportsModelIsThatOfItsOrigin(t *testing.T) {
	got, err := exportedAndRead(t, Export{Origin{Scenario: "1", Runtime: "x", Model: "big"}, Work{}})
	if err != nil || got.Model != "big" {
		t.Errorf("got %q, %v", got.Model, err)
	}
}

func TestAnExportStaysWithinItsWorkspace(t *testing.T) {
	for _, path := range []string{"../out", "/etc/out", ".git/config", "a/.GIT/hooks/x"} {
		_, err := exportedAndRead(t, Export{Origin{Scenario: "1", Runtime: "x"}, Work{End: tree.New(tree.Text(path, "x"))}})
		if err == nil || !strings.Contains(err.Error(), "not a path within a workspace") {
			t.Errorf("%s: %v", path, err)
		}
	}
}
