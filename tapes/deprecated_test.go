package tapes

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/vhs/lexer"
	"github.com/charmbracelet/vhs/parser"
	"github.com/charmbracelet/vhs/token"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

// typedCommands reads a tape back with VHS's parser, and gives the lines that the shell would get.
func typedCommands(t rapid.TB, tape string) (commands []string) {
	t.Helper()
	line, unseen := "", map[string]string{}
	for _, command := range parser.New(lexer.New(tape)).Parse() {
		switch command.Type {
		case token.ENV:
			unseen[`eval "$`+command.Options+`"`] = command.Args
		case token.TYPE:
			if line += command.Args; strings.ContainsAny(command.Args, "←↑→↓\t\r\n\x1b") {
				t.Fatalf("%q would press keys", command.Args)
			}
		case token.ENTER:
			if hidden, ok := unseen[line]; ok {
				line = hidden
			}
			commands, line = append(commands, line), ""
		}
	}
	return commands
}

// arguments expands a line as a shell would. It fails unless that is one simple command that runs no other.
func arguments(t rapid.TB, line string) []string {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		t.Fatalf("%s is not one command: %v", line, err)
	}
	call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !simple {
		t.Fatalf("%s is not a simple command", line)
	}
	fields, err := expand.Fields(nil, call.Args...)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return fields
}

func TestAnyTextStaysText(t *testing.T) {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{"'", `"`, "`", "$(id)", "$HOME", "!!", "\n", "\r", "\t", `\`, "-", " ", "#", "*", "~", "{a,b}", ";", "→", "↑", "❯", "é", "日本", "\x1b[2J", "\xff", "1", "Enter"}),
		rapid.String().Filter(func(s string) bool { return !strings.Contains(s, "\x00") }),
	)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		script := NewScript(text, "reel.gif", Style{})
		script.Caption("1/1", text, "")
		script.Prepare("echo " + Words(text))
		script.Run("echo " + Words(text, text))
		tape, err := script.Text()
		if err != nil {
			t.Fatal(err)
		}
		commands := typedCommands(t, tape)
		if len(commands) != 5 || len(arguments(t, commands[2])) != 4 {
			t.Fatalf("the tape enters %q", commands)
		}
		if hidden, shown := arguments(t, commands[3]), arguments(t, commands[4]); !slices.Equal(hidden[1:], []string{text}) || !slices.Equal(shown[1:], []string{text, text}) {
			t.Fatalf("%q became %q and %q", text, hidden, shown)
		}
	})
}

func TestAPathIsNoOption(t *testing.T) {
	if got := arguments(t, "rm "+Path("-rf x", "a-b")); !slices.Equal(got, []string{"rm", "./-rf x", "a-b"}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeWrittenIsRefused(t *testing.T) {
	twoLines := NewScript("", "reel.gif", Style{})
	twoLines.Run("true\nfalse")
	for name, script := range map[string]*Script{
		"two lines":          twoLines,
		"a theme of 2 lines": NewScript("", "reel.gif", Style{Theme: "Nord\nType \"id\""}),
		"an odd width":       NewScript("", "reel.gif", Style{Width: 1001}),
		"a tiny screen":      NewScript("", "reel.gif", Style{Height: 100}),
	} {
		if _, err := script.Text(); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
