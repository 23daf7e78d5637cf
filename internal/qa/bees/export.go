package bees

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// folder is a .bees folder. As a tracker it writes the export without bees, in the form
// that `bees init` imports. Every other line is kept as it is, even a damaged one.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// read takes a missing file for an empty one.
func (f folder) read(name string) (string, error) {
	data, err := disk.Read(f.path(name), 64*disk.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return data, err
}

func (f folder) lines() ([]string, error) {
	data, err := f.read(exportFile)
	if data == "" {
		return nil, err
	}
	if strings.Contains(data, "\x00") {
		err = fmt.Errorf("%s: %s", f.path(exportFile), textfile.OtherEncoding)
	}
	return strings.Split(strings.TrimSuffix(data, "\n"), "\n"), err
}

func (f folder) write(name string, lines ...string) error {
	return disk.Write(f.path(name), strings.Join(lines, "\n")+"\n", 0o644)
}

func decode[T any](line string) (value T) {
	_ = json.Unmarshal([]byte(strings.TrimPrefix(line, "\ufeff")), &value) // what does not parse is no issue
	return value
}

func encode[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and numbers always encode
	return strings.TrimSpace(out.String())
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

func (f folder) list(context.Context) (records []record, err error) {
	lines, err := f.lines()
	for _, line := range lines {
		if r := decode[record](line); r.ID != "" {
			records = append(records, r)
		}
	}
	return records, err
}

type settings struct {
	Prefix string `json:"issue_prefix"`
}

// prepare adds the files that bees would have made, and returns the prefix of ids.
func (f folder) prepare() (prefix string, err error) {
	data, _ := f.read("config.json") // the prefix has a default
	prefix = cmp.Or(decode[settings](textfile.Decode(data)).Prefix, filepath.Base(filepath.Dir(string(f))))
	for name, content := range map[string]string{
		"config.json":   encode(settings{prefix}),
		"metadata.json": `{"database":"` + databaseFile + `","jsonl_export":"` + exportFile + `"}`,
		".gitignore":    "*.db\n*.db?*\n.jsonl.lock",
	} {
		if !f.has(name) {
			err = errors.Join(err, f.write(name, content))
		}
	}
	return prefix, err
}

func (f folder) create(_ context.Context, issue Issue) (string, error) {
	prefix, prepareErr := f.prepare()
	lines, err := f.lines()
	if err := errors.Join(prepareErr, err); err != nil {
		return "", err
	}
	last := 0
	// A damaged line keeps its id, in case somebody repairs it.
	ids := regexp.MustCompile(`"id":\s*"` + regexp.QuoteMeta(strings.Trim(encode(prefix), `"`)) + `-(\d+)"`)
	for _, match := range ids.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
		n, _ := strconv.Atoi(match[1])
		last = max(last, n)
	}
	id := fmt.Sprintf("%s-%d", prefix, last+1)
	line := encode(struct {
		record
		Priority int      `json:"priority"`
		Type     string   `json:"issue_type"`
		Created  string   `json:"created_at"`
		Updated  string   `json:"updated_at"`
		Labels   []string `json:"labels"`
	}{record{id, issue.Title, "open", issue.Body, issue.ExternalRef}, issue.Priority, "bug", now(), now(), issue.Labels})
	return id, f.write(exportFile, append(lines, line)...)
}

func (f folder) close(_ context.Context, id, reason string) error {
	lines, err := f.lines()
	if err != nil {
		return err
	}
	for i, line := range lines {
		if decode[record](line).ID != id {
			continue
		}
		fields := decode[map[string]json.RawMessage](line)
		for name, value := range map[string]string{"status": "closed", "close_reason": reason, "closed_at": now(), "updated_at": now()} {
			fields[name] = json.RawMessage(encode(value))
		}
		lines[i] = encode(fields)
	}
	return f.write(exportFile, lines...)
}
