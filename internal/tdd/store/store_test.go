package store_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// released copies a board that a release wrote to the default data folder of a project with an awkward name.
func released(t *testing.T, version string, inRepository bool) string {
	t.Helper()
	project := filepath.Join(t.TempDir(), "a?b#c %41 é")
	dir := filepath.Join(project, ".helix-bench")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", version))))
	if inRepository {
		tddtest.At(t, project).Git("init")
	}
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
		t.Run(version.Name(), func(t *testing.T) {
			dir := released(t, version.Name(), false)
			opensWhole(t, tdd.Open(dir, dir, config.Config{}), version.Name())
		})
		t.Run(version.Name()+" after git clean", func(t *testing.T) {
			dir := released(t, version.Name(), true)
			project := tddtest.At(t, filepath.Dir(dir))
			_, err := project.Board.List(t.Context(), "")
			must(t, err)
			project.Git("clean", "-fdx")
			if _, err := os.Stat(dir); err == nil {
				t.Fatal("the data folder is still there")
			}
			opensWhole(t, project.Board, version.Name())
		})
	}
}

func opensWhole(t *testing.T, board *tdd.Board, version string) {
	t.Helper()
	export, err := board.Export(t.Context())
	must(t, err)
	now, _ := json.Marshal(export)
	then, err := os.ReadFile(filepath.Join("testdata", version, "export.json"))
	must(t, err)
	var got, want any
	must(t, json.Unmarshal(now, &got))
	must(t, json.Unmarshal(then, &want))
	if !holds(got, want) {
		t.Errorf("it now reads as %s", now)
	}

	proposed, err := board.Stories(t.Context(), story.Current)
	must(t, err)
	card, err := board.Card(t.Context(), proposed[0].ID)
	if must(t, err); !strings.Contains(card.Files[0].Text, "Hello, Ada") {
		t.Errorf("its proposed test is %q", card.Files[0].Text)
	}
	reviewer, err := board.WithKey(t.Context(), "sample-key", "ada")
	must(t, err)
	_, err = reviewer.Accept(t.Context(), card.ID, story.Approve, &card.Revision)
	must(t, err)
}

func TestABoardInTheOldPlaceJoinsTheNewOneOnce(t *testing.T) {
	p := tddtest.New(t)
	p.Add("Added since")
	_, err := p.Board.OfferKey(t.Context(), "present-key")
	must(t, err)
	must(t, os.CopyFS(p.DataDir(), os.DirFS("testdata/v1")))
	sample, err := store.In(released(t, "v1", false)).All(t.Context())
	must(t, err)

	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if all, err := store.In(p.DataDir()).All(t.Context()); err != nil || len(all) != len(sample)+1 {
				t.Errorf("got %d stories, want %d: %v", len(all), len(sample)+1, err)
			}
		})
	}
	readers.Wait()
	_, err = p.Board.WithKey(t.Context(), "present-key", "ada")
	must(t, err)

	// An earlier release refuses what is left.
	old, err := sql.Open("sqlite", filepath.Join(p.DataDir(), "board.db"))
	must(t, err)
	var version, stories int
	must(t, old.QueryRow("SELECT user_version, (SELECT count(*) FROM stories) FROM pragma_user_version").Scan(&version, &stories))
	must(t, old.Close())
	if version != 2 || stories != 0 {
		t.Errorf("the old file has version %d and %d stories", version, stories)
	}
}

func TestANewerBoardIsRefusedAndLeftAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	board := store.In(dir)
	db, err := sql.Open("sqlite", board.Path(t.Context()))
	must(t, err)
	_, err = db.Exec("PRAGMA user_version = 99")
	must(t, err)
	must(t, db.Close())
	refusedUnchanged(t, board, "schema version 99")
}

func TestAnotherFileIsRefusedAndLeftAlone(t *testing.T) {
	board := store.In(t.TempDir())
	must(t, os.WriteFile(board.Path(t.Context()), []byte(strings.Repeat("not a board\n", 100)), 0o644))
	refusedUnchanged(t, board, "not a database")
}

func refusedUnchanged(t *testing.T, board store.Store, why string) {
	t.Helper()
	before, err := os.ReadFile(board.Path(t.Context()))
	must(t, err)
	_, reading := board.All(t.Context())
	_, writing := board.Add(t.Context(), story.Story{ID: "abc234"})
	for _, err := range []error{reading, writing} {
		if err == nil || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), board.Path(t.Context())) {
			t.Errorf("got %v, want the path and %q", err, why)
		}
	}
	if after, _ := os.ReadFile(board.Path(t.Context())); string(after) != string(before) {
		t.Error("the file was changed")
	}
}
