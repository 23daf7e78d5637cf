package video

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recordings are what ffmpeg wrote, in each layout that recorders use.
func recordings() map[string]string {
	return map[string]string{
		"screen.mp4": "mp4", "faststart.mp4": "mp4", "fragments.mp4": "mp4", "screen.mov": "mov", "screen.webm": "webm", "live.webm": "webm",
	}
}

func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func examined(data []byte) (string, error) {
	return examine(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func TestAVideoIsKnownByItsContentAndReadWhole(t *testing.T) {
	for name, format := range recordings() {
		path := filepath.Join(t.TempDir(), "misnamed.txt")
		if err := os.WriteFile(path, sample(t, name), 0o644); err != nil {
			t.Fatal(err)
		}
		file, err := Open(path)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if read, _ := io.ReadAll(file); file.Format != format || !bytes.Equal(read, sample(t, name)) {
			t.Errorf("%s is taken for %s, of %d bytes", name, file.Format, len(read))
		}
		_ = file.Close()
	}
}

// A stream that ends between two of its pieces is a whole, shorter video, so the layouts that are streams are cut once.
func TestAVideoThatIsCutOffAnywhereIsRefused(t *testing.T) {
	for name := range recordings() {
		data, from := sample(t, name), 0
		if name == "fragments.mp4" || name == "live.webm" {
			from = len(data) - 3
		}
		for size := from; size < len(data); size++ {
			if _, err := examined(data[:size]); err == nil {
				t.Errorf("%s passes with %d of its %d bytes", name, size, len(data))
			}
		}
	}
}

func TestWhatIsNoVideoIsRefusedWithTheCause(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"text":           {[]byte("These are my notes of the session.\n"), errNoVideo},
		"a gif":          {[]byte("GIF89a\x10\x00\x10\x00\x80\x00\x00\x00\x00\x00"), errNoVideo},
		"sound in MP4":   {sample(t, "sound.mp4"), errNoTrack},
		"sound in WebM":  {sample(t, "sound.webm"), errNoTrack},
		"a header alone": {sample(t, "screen.mp4")[:28], errCutOff},
		"no frames":      {sample(t, "fragments.mp4")[:bytes.Index(sample(t, "fragments.mp4"), []byte("moof"))-4], errNoFrame},
	} {
		if _, err := examined(c.data); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: %v", err)
	}
}

func FuzzExamine(f *testing.F) {
	for name := range recordings() {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if format, err := examined(data); (format == "") == (err == nil) {
			t.Errorf("format %q with error %v", format, err)
		}
	})
}
