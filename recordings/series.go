package recordings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
)

// seriesPrefix starts the paths of a series: the decisions about one piece of work, numbered as a cell's attempts are.
func seriesPrefix(dir, content string) string { return filepath.Join(dir, content+"+") }

func readSeries[T interface{ complete() bool }](dir, content string) (series []T, err error) {
	if !exists(dir) {
		return nil, nil
	}
	prefix := seriesPrefix(dir, content)
	for i := range lastAttempt(prefix) {
		decision, err := readDecision[T](attemptPath(prefix, i+1))
		if err != nil {
			return nil, err
		}
		series = append(series, decision)
	}
	return series, nil
}

func readAllSeries[T interface{ complete() bool }](dir string) (all []T, err error) {
	names, err := namesIn(dir, isJSON)
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "+")
	}
	for _, content := range slices.Compact(names) {
		series, err := readSeries[T](dir, content)
		if err != nil {
			return nil, err
		}
		all = append(all, series...)
	}
	return all, err
}

func appendToSeries[T Ruling | Judgement | labelFile](s *Store, dir, content string, decision T) error {
	if content != filepath.Base(content) {
		return fmt.Errorf("a decision names the content %q, which is no hash", content)
	}
	lock := newLock(s.dir, "decisions.lock")
	err := lock.Lock()
	if err == nil {
		defer lock.Unlock() //nolint:errcheck // the lock ends with the process at the latest
		prefix := seriesPrefix(dir, content)
		err = writeJSON(attemptPath(prefix, lastAttempt(prefix)+1), decision)
	}
	if err != nil {
		return datadir.WriteError(s.dir, err)
	}
	return nil
}
