package tapes

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// The shell's prompt ends in ❯ after a success and in "exit N ✗" after a
// failure, so a tape learns how a command ended by reading the screen. The
// rows that hold the caption are kept out of the scrolling region, which also
// leaves the scrollback empty: VHS reads only its top.
const (
	setPrompt = `PS1='\n$(s=$?; [ $s = 0 ] && echo "\[\e[35m\]\342\235\257" || echo "\[\e[31m\]exit $s \342\234\227")\[\e[0m\] '`
	setShell  = `printf '\033[2J\033[2r\033[2H'; set +H -o pipefail; unset PROMPT_COMMAND CDPATH; ` +
		`bind 'set convert-meta off' 'set input-meta on' 'set output-meta on'`
	defineCaption = `caption() { printf '\033[r\033[H\033[2J\033[3J\033[?7l\033[1;7;35m %s \033[0;1m %s\n` +
		`\033[0;33m%s\033[0m\033[?7h\033[4r\033[3H' "$@"; }`

	anyPrompt = `/(❯|exit \d+ ✗)$/`
	echoed    = `/(^|[^❯✗])$/`
)

// Script is a tape of shell commands that is being written. It drives bash, and stops with an
// error when a command ends with an unexpected exit code.
//
// Deprecated: the tapes of Compose and WriteProcedures leave their screens to package present.
type Script struct {
	*writer
	hiddenCommands int
}

// NewScript starts a tape that films into output, and needs the given programs. Filming begins with the first Caption.
//
// Deprecated: see Script.
func NewScript(about, output string, style Style, programs ...string) *Script {
	s := &Script{writer: newWriter(about, output, style, programs...)}
	s.add("Set CursorBlink false\nSet TypingSpeed %s\nSet WaitPattern %s", millis(s.style.pace(keystroke)), anyPrompt)
	s.add("Env GIT_PAGER \"cat\"\nEnv INPUTRC \"/dev/null\"\nEnv NO_COLOR \"\"\nEnv COLORTERM \"truecolor\"")
	s.add("\nHide\nWait /./")
	s.Prepare(setShell + "; " + setPrompt)
	s.Prepare(defineCaption)
	return s
}

// Caption clears the screen, pins a badge, a caption and a note to its top,
// and films from there on.
func (s *Script) Caption(badge, caption, note string) {
	s.add("")
	s.Comment(badge + ": " + printable.Line(caption))
	s.Hide()
	s.Prepare("caption " + Words(printable.Line(badge), printable.Line(caption), printable.Line(note)))
	s.add("Show")
}

// Hide stops filming until the next Caption.
func (s *Script) Hide() { s.add("Hide") }

// Prepare runs a command while filming is hidden. Each key costs VHS a trip to
// the browser, so the command reaches the shell as a variable where it can.
func (s *Script) Prepare(command string) {
	if len(literals(command)) == 1 {
		s.hiddenCommands++
		s.add("Env U%d %s", s.hiddenCommands, s.literal(command))
		command = fmt.Sprintf(`eval "$U%d"`, s.hiddenCommands)
	}
	s.enter("Type@1ms", command, "Wait", nil)
}

// Run types a command, and waits for it to end with one of the exit codes, or
// with 0 if none is given. Untrusted text gets into a command through Words or Path.
func (s *Script) Run(command string, exits ...int) { s.enter("Type", command, "Wait", exits) }

// RunWithin is Run for a command that may take longer than two minutes.
func (s *Script) RunWithin(limit time.Duration, command string, exits ...int) {
	s.enter("Type", command, "Wait@"+millis(limit), exits)
}

// enter waits for the command to be echoed first, or the old prompt would be taken for the new one.
func (s *Script) enter(verb, command, wait string, exits []int) {
	if strings.ContainsFunc(command, untypable) {
		s.err = errors.Join(s.err, fmt.Errorf("the command %q is not one line of plain text", command))
	}
	for _, piece := range literals(command) {
		s.add("%s %s", verb, piece)
	}
	if len(exits) == 0 {
		exits = []int{0}
	}
	var endings []string
	for _, code := range exits {
		if code == 0 {
			endings = append(endings, "❯")
		} else {
			endings = append(endings, fmt.Sprintf("exit %d ✗", code))
		}
	}
	s.add(`Wait %s Enter %s Wait+Screen@2s /(%s)\s*$/`, echoed, wait, strings.Join(endings, "|"))
}

// Hold leaves the screen as it is for a viewer to read.
func (s *Script) Hold(d time.Duration) { s.add("Sleep %s", millis(s.style.pace(d))) }

// Still saves the screen as a .png, whose folder must exist, and holds it.
func (s *Script) Still(file string, hold time.Duration) {
	// VHS saves the next frame that it films, so one must follow at any speed.
	s.add("Sleep 400ms Screenshot %s Sleep %s", s.literal(path.Clean(file)), millis(max(time.Second, s.style.pace(hold))))
}

const keystroke = 12 * time.Millisecond

func millis(d time.Duration) string { return fmt.Sprint(max(1, d.Milliseconds()), "ms") }

func (s Style) pace(d time.Duration) time.Duration { return time.Duration(float64(d) / s.Speed) }
