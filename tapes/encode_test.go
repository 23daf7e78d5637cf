package tapes

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestScenesKeepTheirTimeThoughFramesAreDropped(t *testing.T) {
	dir, start := t.TempDir(), time.Now().Truncate(time.Second)
	if _, err := readScenes(dir); err == nil {
		t.Error("a folder with no frames gave scenes")
	}
	for i, frame := range []struct {
		text, cursor string
		second       time.Duration
	}{{"a", ".", 0}, {"a", ".", 0}, {"a", "_", 1}, {"b", "_", 9}, {"b", "_", 12}, {"a", ".", 30}, {"a", ".", 60}} {
		text, saved := filepath.Join(dir, fmt.Sprintf(textFrame, i+1)), start.Add(frame.second*time.Second)
		if err := cmp.Or(
			os.WriteFile(text, []byte(frame.text), 0o644), os.Chtimes(text, saved, saved),
			os.WriteFile(filepath.Join(dir, fmt.Sprintf(cursorFrame, i+1)), []byte(frame.cursor), 0o644),
		); err != nil {
			t.Fatal(err)
		}
	}
	const ms = time.Millisecond
	if scenes, err := readScenes(dir); err != nil || !slices.Equal(scenes, []scene{{1, 200 * ms}, {3, 100 * ms}, {4, 3100 * ms}, {6, 200 * ms}}) {
		t.Errorf("got %v, %v", scenes, err)
	}
}
