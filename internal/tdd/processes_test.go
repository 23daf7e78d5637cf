package tdd_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const rounds = 6

func TestMain(m *testing.M) {
	if name := os.Getenv("BOARD_WRITER"); name == "" {
		m.Run()
	} else if err := writeToBoard(name, os.Getenv("BOARD_DIR")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// writeToBoard adds stories of its own, and appends to one that all writers
// share. It prints each change once the board has acknowledged it.
func writeToBoard(name, dir string) error {
	ctx, board := context.Background(), tdd.Open(dir, dir, config.Config{})
	common := story.Draft{Title: "Shared", Criteria: "Any", Source: story.Source{Path: "shared.md"}}
	shared, err := board.Import(ctx, []story.Draft{common}, story.Backlog, false, name)
	if err != nil {
		return err
	}
	for round := range rounds {
		mark := fmt.Sprintf("%s.%d", name, round)
		if round%2 == 0 {
			_, err = board.Add(ctx, story.Draft{Title: mark, Criteria: "Any"}, story.Backlog, name)
		} else {
			_, err = board.Edit(ctx, shared[0].ID, func(d *story.Draft) { d.Context += " " + mark }, name)
		}
		if err != nil {
			return err
		}
		fmt.Println(mark)
	}
	return nil
}

// runWriter returns what a writer acknowledged. It kills it after so many changes, in the midst of its next.
func runWriter(t *testing.T, name, dir string, killAfter int) (marks []string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "BOARD_WRITER="+name, "BOARD_DIR="+dir), os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Error(err)
		return nil
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if marks = append(marks, lines.Text()); len(marks) == killAfter {
			_ = cmd.Process.Kill() // it may have finished
		}
	}
	if err := cmd.Wait(); killAfter == 0 && (err != nil || len(marks) != rounds) {
		t.Errorf("%s made %d changes: %v", name, len(marks), err)
	}
	return marks
}

func TestTwentyProcessesLoseNothing(t *testing.T) {
	p := project(t)
	acknowledged := make([][]string, 20)
	var writers sync.WaitGroup
	for i := range acknowledged {
		writers.Go(func() { acknowledged[i] = runWriter(t, fmt.Sprint("writer", i), p.DataDir(), i%2*(1+i%3)) })
	}
	writers.Wait()

	stories, err := p.Board.Stories(t.Context(), "")
	p.Must(err)
	shared := stories[0]
	stored := strings.Fields(shared.Context)
	if len(shared.Log) != 1+len(stored) {
		t.Errorf("%d edits left %d lines of log", len(stored), len(shared.Log))
	}
	for _, s := range stories {
		stored = append(stored, s.Title)
	}
	for _, mark := range slices.Concat(acknowledged...) {
		if !slices.Contains(stored, mark) {
			t.Errorf("%s was acknowledged, and is lost", mark)
		}
	}
	if slices.Sort(stored); len(slices.Compact(slices.Clone(stored))) != len(stored) {
		t.Errorf("a change was made twice: %v", stored)
	}

	db, err := sql.Open("sqlite", store.In(p.DataDir()).Path(t.Context()))
	p.Must(err)
	var integrity string
	p.Must(db.QueryRow("PRAGMA integrity_check").Scan(&integrity))
	p.Must(db.Close())
	same(t, "integrity", []string{integrity}, "ok")
}
