package cli

import (
	"net/url"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Entries lists the strings of decoded JSON or TOML for Needs.Secrets, each named by the keys that lead to it.
func Entries(decoded any) []string { return entriesUnder("", decoded) }

func entriesUnder(name string, decoded any) (entries []string) {
	switch value := decoded.(type) {
	case string:
		entries = []string{name + "=" + value}
	case []any:
		for _, item := range value {
			entries = append(entries, entriesUnder(name, item)...)
		}
	case map[string]any:
		for key, item := range value {
			entries = append(entries, entriesUnder(name+"_"+strings.ReplaceAll(key, "=", "_"), item)...)
		}
	}
	return entries
}

// learn teaches the redactor the secrets among entries of the form NAME=value.
func (s Setup) learn(entries ...string) { s.turn.Secrets.Learn(redact.FromEnv(entries, nil)) }

// learnSecrets teaches the redactor all that the adapter passes on, now and whenever the login is renewed.
func (s *Setup) learnSecrets() {
	s.learn(slices.Concat(s.needs.Env, s.needs.Secrets)...)
	if provider, err := url.Parse(s.needs.Provider); err == nil && provider.Host != "" {
		// A gateway may take its key in the path.
		entry := "URL=http://host" + provider.RequestURI()
		s.turn.Secrets.Learn(redact.FromEnv([]string{entry}, func(string) bool { return true }))
	}
	watcher := &loginWatcher{setup: *s, seen: map[child.Mount]string{}}
	watcher.look()
	s.turn.Transcript = watcher
}

// loginWatcher stands before a transcript, so that no output is stored or shown until the login's files have been read again.
type loginWatcher struct {
	setup Setup
	seen  map[child.Mount]string
}

func (w *loginWatcher) Write(lines []byte) (int, error) {
	w.look()
	if w.setup.turn.Transcript == nil {
		return len(lines), nil
	}
	return w.setup.turn.Transcript.Write(lines)
}

func (w *loginWatcher) look() {
	for _, file := range w.setup.needs.Login {
		data, _ := disk.Read(file.Path, disk.MiB)
		if data == w.seen[file] {
			continue
		}
		w.seen[file] = data
		var login any
		Decode([]byte(textfile.Decode(data)), &login)
		w.setup.learn(Entries(login)...)
	}
}
