package main

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const module = "../.."

func manual(t *testing.T) (pages []*artifact.Document) {
	t.Helper()
	files, err := tree.Snapshot(module, tree.Filter{Only: tree.Globs{"*.md", "docs/*.md", "tui/*.md"}, Ignore: tree.Globs{".*"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files.Files() {
		pages = append(pages, artifact.Parse(file.Path, file.Data))
	}
	return pages
}

// commandsIn gives the arguments of each call of helix-bench in a page's shell examples, less its synopses.
func commandsIn(page *artifact.Document) (commands [][]string) {
	for _, unit := range page.Units() {
		script, err := syntax.NewParser().Parse(strings.NewReader(unit.Source), page.Path)
		if unit.Kind != markdown.Code || unit.Language != "sh" && unit.Language != "" || strings.Contains(unit.Source, " [--") || err != nil {
			continue
		}
		for node := range syntax.Preorder(script) {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "helix-bench" {
				var args []string
				for _, word := range call.Args[1:] {
					args = append(args, unit.Source[word.Pos().Offset():word.End().Offset()])
				}
				commands = append(commands, args)
			}
		}
	}
	return commands
}

func TestEveryCommandInTheManualIsWellFormed(t *testing.T) {
	count := 0
	for _, page := range manual(t) {
		for _, args := range commandsIn(page) {
			cmd, rest, err := (&app{output: newOutput()}).rootCommand().Find(args)
			if count++; err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: helix-bench %s: %v", page.Path, strings.Join(args, " "), err)
			}
		}
	}
	if count < 30 {
		t.Errorf("only %d commands were found", count)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, page := range manual(t) {
		for _, span := range markdown.Gather(page.Units()).Spans {
			link, err := url.Parse(span.Target)
			if span.Style != markdown.Link || err != nil || link.Scheme != "" {
				continue
			}
			target := filepath.Join(module, page.Path)
			if link.Path != "" {
				target = filepath.Join(module, path.Dir(page.Path), link.Path)
			}
			data, _ := os.ReadFile(target)
			_, anchored := artifact.Parse(target, string(data)).Body().Anchors()[link.Fragment]
			if _, err := os.Stat(target); err != nil || link.Fragment != "" && !anchored {
				t.Errorf("%s: nothing is at %s", page.Path, span.Target)
			}
		}
	}
}

// A paid run is only planned. Trying and filming need programs, and have transcripts of their own.
func TestTheCommandsOfTheREADMEWork(t *testing.T) {
	pages := manual(t)
	script := "skill helix\nmkdir clone\ncd clone\nexits 0 run 7c --runtime reference\n"
	for _, args := range commandsIn(pages[slices.IndexFunc(pages, func(page *artifact.Document) bool { return page.Path == "README.md" })]) {
		line := strings.Join(args, " ")
		switch {
		case args[0] == "try", args[0] == "reel":
		case slices.Contains(args, "--functional"):
			script += "exits 0 " + line + " --dry-run\n"
		case args[0] == "candidate", strings.Contains(line, "flawed"):
			script += "exits 1 " + line + "\n"
		default:
			script += "exits 0 " + line + "\n"
		}
	}
	params := scriptParams(t)
	params.Dir = t.TempDir()
	if err := tree.New(tree.Text("readme.txtar", script)).Write(params.Dir); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, params)
}
