package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Snapshot reads a workspace as checks see it. Like tree.Snapshot, it returns what it could read along with an error.
func (b *Bench) Snapshot(dir string, start tree.Tree) (tree.Tree, error) {
	end, err := tree.Snapshot(dir, tree.Filter{Ignore: b.Suite.Ignore})
	return b.Visible(end, start), err
}

// Visible is an end tree in which all that the suite ignores is as it was at the start.
func (b *Bench) Visible(end, start tree.Tree) tree.Tree {
	ignored := slices.DeleteFunc(start.Files(), func(f tree.File) bool { return !b.Suite.Ignore.Covers(f.Path) })
	return end.Ignoring(b.Suite.Ignore).With(ignored...)
}

// Verify grades the files in dir as the end of some work, and records nothing.
// The files named in omit, such as a reply that was saved among them, are left out.
func (b *Bench) Verify(
	ctx context.Context, scenario *scenarios.Scenario, work outcome.Outcome, dir string, strict bool, omit ...string,
) (Graded, error) {
	end, err := b.Snapshot(dir, work.Start)
	if errors.Is(err, tree.ErrLimit) {
		err = fmt.Errorf("%s: %w", dir, err)
	}
	if err != nil {
		return Graded{}, errors.New(b.Secrets.Text(err.Error()))
	}
	for _, file := range omit {
		path, inside := manual.Within(dir, file)
		if _, staged := work.Start.Get(path); inside && !staged {
			end = end.Without(path)
		}
	}
	work.End = manual.WithoutEquipment(end, work.Start, b.Suite.Skill)
	work.Commands = nil
	return b.Grade(ctx, scenario, work, strict)
}

// ReadReply reads a reply that a person saved. "-" is standard input, and "" no reply.
// The warnings name a file that is in another encoding.
func ReadReply(file string) (reply string, warnings []string, err error) {
	switch file {
	case "":
		return "", nil, nil
	case "-":
		file = os.Stdin.Name()
	}
	data, err := disk.Read(file, tree.MaxMarkdown)
	if err != nil {
		return "", nil, err
	}
	if textfile.IsBinary(data) {
		return "", nil, fmt.Errorf("%s: not text; save the reply as plain text or markdown, in UTF-8", file)
	}
	if err := textfile.Check(filepath.Base(file), data); err != nil {
		// Decoding would lose bytes, so the reply is kept as it is.
		return data, []string{err.Error()}, nil
	}
	return textfile.Decode(data), nil, nil
}
