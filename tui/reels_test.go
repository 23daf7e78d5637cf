//go:build unix

package tui

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// standInVHS films two beats, and then waits for a file named go. With it, it
// films the rest, and leaves still.png as the one frame.
const standInVHS = `#!/bin/sh
echo $$ > "$HOME/pid"
shoot() { for n; do echo '{"frame": 1, "beat": '$n', "still": true, "poster": true}' >> shots.jsonl; done; }
shoot 1 2
until [ -e "$HOME/go" ]; do sleep 0.05; done
shoot 3 4 5
mkdir frames
cp "$HOME/still.png" frames/frame-text-00001.png || true
`

// placeWithVHS is a place with stand-ins for the tools that film.
func placeWithVHS(t *testing.T) *Place {
	t.Helper()
	place := NewPlace(t, map[string]string{
		"bin/vhs": standInVHS, "bin/ttyd": "#!/bin/sh\n", "bin/chromium": "#!/bin/sh\n",
		"bin/ffmpeg": "#!/bin/sh\nfor last; do :; done\n[ \"$last\" = - ] || echo video > \"$last\"\n",
	})
	path := strings.TrimPrefix(place.Env[0], "PATH=")
	place.Env = append(place.Env, "PATH="+filepath.Join(place.Dir, "bin")+":"+path, "HOME="+place.Dir)
	return place
}

func TestReelsShowTheirBeatsAndTapes(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	place.Width, place.Height = 80, 24
	place.Run("run", "3", "--runtime", "flawed")
	u := place.Open().Click("Reels").See("○ bootstrap", "○ negative", "No agent ran", "$ git ls-files").
		Press("j", "j").See("7 beats", "A change request arrives").
		Press("f", "tab").See("record-evolve.tape", `Output "record-evolve.mp4"`).
		Press("tab", "r").See("Cannot render", "filming needs vhs").Press("esc").
		Press("w").See("The tape is written").Press("esc")
	if _, err := os.Stat(filepath.Join(place.Dir, ".helix-bench/reels/reference/record-evolve.json")); err != nil {
		t.Error(err)
	}
	u.Press("s").See("1 scenario").Press("G", "enter").See("flawed answer").SeeNo("bootstrap").Settle().Press("q").Ends(0)
}

func TestRenderingShowsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	place := placeWithVHS(t)
	u := place.Open().Click("Reels").See("○ bootstrap").Press("a").See("Filming beat 3 of 5", "… derive").
		Press("x").See("The rendering was cancelled", "○ bootstrap", "○ derive")
	text, _ := os.ReadFile(filepath.Join(place.Dir, "pid"))
	if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err != nil || syscall.Kill(pid, 0) == nil {
		t.Errorf("vhs, process %q, is alive", text)
	}

	place.Write("go", "")
	u.Press("r").See("✗ bootstrap", "VHS left no good")
	var still bytes.Buffer
	if err := png.Encode(&still, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	place.Write("still.png", still.String())
	u.Settle().Press("r").See("✓ bootstrap", "Rendered: 6 B, with 5 stills").Settle().Press("q").Ends(0)
}

func TestACellOpensItsOwnReel(t *testing.T) {
	t.Parallel()
	u := chooseFlawed(NewPlace(t, nil).Open()).Press("n", "enter").See("not run yet").
		Press("m").See("a reel needs a finished turn").Press("r").See("✗ fail").
		Press("m").See("○ bootstrap", "Replay of the flawed answer", "record-bootstrap.tape").SeeNo("○ derive")
	u.Press("esc").See("✗ fail").Settle().Press("q").Ends(0)
}
