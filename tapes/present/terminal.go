package present

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// The states that a tape waits for. Each is written, concealed, at the end of the cursor's row.
const (
	// Reading means that the script may be typed.
	Reading = "type:"
	// Ready means that the first screen is drawn, and that Enter plays the reel.
	Ready = "ready"
	// Done means that the last screen has had its time.
	Done = "done"

	stateWidth = len(Ready) + 1
)

// ReadLines reads a script up to its last line.
func ReadLines(from *bufio.Reader) (lines []string, _ error) {
	for {
		line, err := readLine(from)
		if strings.TrimSpace(line) == End {
			return lines, nil
		}
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the script lacks its last line, " + End)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
}

// readLine takes either kind of line end, since Enter gives a carriage return in raw mode.
func readLine(from *bufio.Reader) (string, error) {
	const interrupt = 3
	var line []byte
	for {
		b, err := from.ReadByte()
		switch {
		case err != nil, b == '\r', b == '\n':
			return string(line), err
		case b == interrupt:
			return "", context.Canceled
		}
		line = append(line, b)
	}
}

// Terminal is the one that VHS films.
type Terminal struct {
	Display
	Input *bufio.Reader

	in, out *os.File
	before  *term.State
	shown   []string
}

// Open takes over a terminal, until Close.
func Open(in, out *os.File) (t *Terminal, err error) {
	t = &Terminal{Input: bufio.NewReader(in), in: in, out: out}
	if t.before, err = term.MakeRaw(in.Fd()); err != nil {
		return nil, err
	}
	answer, err := t.ask(ansi.RequestBackgroundColor + ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.EraseEntireScreen)
	t.Dark = isDark(answer)
	if err == nil {
		t.Width, t.Height, err = term.GetSize(out.Fd())
	}
	if err == nil && (t.Width < 30 || t.Height < 9) {
		err = fmt.Errorf("a terminal of %d columns and %d rows is too small for a reel", t.Width, t.Height)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	t.announce(Reading)
	return t, nil
}

// Close gives the terminal back.
func (t *Terminal) Close() {
	fmt.Fprint(t.out, ansi.ResetModeAltScreenSaveCursor+ansi.ShowCursor+ansi.SetModeAutoWrap)
	_ = term.Restore(t.in.Fd(), t.before)
}

// ask writes text, and returns what the terminal answers. By then it has taken in all of the text.
func (t *Terminal) ask(text string) (string, error) {
	if _, err := io.WriteString(t.out, text+ansi.RequestCursorPositionReport); err != nil {
		return "", err
	}
	return t.Input.ReadString('R')
}

var colourAnswer = lazy.MustCompile(`rgb:[[:xdigit:]/]+`)

func isDark(answer string) bool {
	background := ansi.XParseColor(colourAnswer.FindString(answer))
	if background == nil {
		return true
	}
	grey, _ := color.GrayModel.Convert(background).(color.Gray)
	return grey.Y < 128
}

func (t *Terminal) announce(state string) {
	hidden := ansi.Style{}.Conceal(true).Styled(fmt.Sprintf("%*s", stateWidth, state))
	fmt.Fprint(t.out, ansi.CursorPosition(t.Width-stateWidth+1, t.Height)+hidden)
}

// draw writes the rows that differ from those in view.
func (t *Terminal) draw(rows []string) error {
	var text strings.Builder
	for i, row := range rows {
		if i >= len(t.shown) || t.shown[i] != row {
			text.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + row + ansi.ResetStyle)
		}
	}
	t.shown = rows
	_, err := t.ask(text.String())
	return err
}

// Play shows the first screen, and the others once Enter is pressed. A camera, unless nil, sets the pace in place of the
// clock. The last screen stays until the next Enter.
func (t *Terminal) Play(ctx context.Context, screens []Screen, camera *Camera) error {
	if err := t.draw(screens[0].Rows); err != nil {
		return err
	}
	t.announce(Ready)
	if _, err := readLine(t.Input); err != nil {
		return err
	}
	for _, screen := range screens {
		err := t.draw(screen.Rows)
		if err == nil && camera != nil {
			err = camera.shoot(ctx, screen.Cue)
		} else if err == nil {
			err = sleep(ctx, screen.Hold)
		}
		if err != nil {
			return err
		}
	}
	t.announce(Done)
	_, _ = readLine(t.Input) // VHS ends the reel by closing the terminal
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
