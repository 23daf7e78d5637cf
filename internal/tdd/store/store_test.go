package store_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// released copies a board that a release wrote, to a folder with an awkward name.
func released(t *testing.T, version string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a?b#c %41 é")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", version))))
	return dir
}

// holds reports whether got has all that want has. A later release may add fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for name := range want {
			if !holds(got[name], want[name]) {
				return false
			}
		}
		return true
	case []any:
		got, _ := got.([]any)
		for i := range want {
			if len(got) != len(want) || !holds(got[i], want[i]) {
				return false
			}
		}
		return len(got) == len(want)
	}
	return reflect.DeepEqual(got, want)
}

// Each folder of testdata holds a board of one schema version, and what its
// release exported from it. Add one for each new version, and change none.
func TestEveryReleasedBoardOpens(t *testing.T) {
	versions, err := os.ReadDir("testdata")
	must(t, err)
	for _, version := range versions {
		dir := released(t, version.Name())
		board := tdd.Open(dir, dir, config.Config{})
		listing, err := board.List(t.Context(), "")
		must(t, err)
		now, _ := json.Marshal(listing)
		then, err := os.ReadFile(filepath.Join(dir, "export.json"))
		must(t, err)
		var got, want any
		must(t, json.Unmarshal(now, &got))
		must(t, json.Unmarshal(then, &want))
		if !holds(got, want) {
			t.Errorf("%s now reads as %s", version.Name(), now)
		}

		proposed, err := board.Stories(t.Context(), story.Current)
		must(t, err)
		card, err := board.Card(t.Context(), proposed[0].ID)
		if must(t, err); !strings.Contains(card.Files[0].Text, "Hello, Ada") {
			t.Errorf("its proposed test is %q", card.Files[0].Text)
		}
		reviewer, err := board.WithKey(t.Context(), "sample-key", "ada")
		must(t, err)
		_, err = reviewer.Accept(t.Context(), card.ID, story.Approve, card.Revision)
		must(t, err)
	}
}

func TestANewerBoardIsRefusedAndLeftAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	board := store.In(dir)
	db, err := sql.Open("sqlite", board.Path())
	must(t, err)
	_, err = db.Exec("PRAGMA user_version = 99")
	must(t, err)
	must(t, db.Close())
	refusedUnchanged(t, board, "schema version 99")
}

func TestAnotherFileIsRefusedAndLeftAlone(t *testing.T) {
	board := store.In(t.TempDir())
	must(t, os.WriteFile(board.Path(), []byte(strings.Repeat("not a board\n", 100)), 0o644))
	refusedUnchanged(t, board, "not a database")
}

func refusedUnchanged(t *testing.T, board store.Store, why string) {
	t.Helper()
	before, err := os.ReadFile(board.Path())
	must(t, err)
	_, reading := board.All(t.Context())
	_, writing := board.Add(t.Context(), story.Story{ID: "abc234"})
	for _, err := range []error{reading, writing} {
		if err == nil || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), board.Path()) {
			t.Errorf("got %v, want the path and %q", err, why)
		}
	}
	if after, _ := os.ReadFile(board.Path()); string(after) != string(before) {
		t.Error("the file was changed")
	}
}
