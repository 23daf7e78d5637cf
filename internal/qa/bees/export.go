package bees

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// export is a .bees folder, written without bees in the form that `bees init`
// imports. Every other line is kept as it is, even a damaged one.
type export string

func (e export) path(name string) string { return filepath.Join(string(e), name) }

func (e export) lines() ([]string, error) {
	data, err := disk.Read(e.path(exportFile), sizeLimit)
	if errors.Is(err, fs.ErrNotExist) || err == nil && data == "" {
		return nil, nil
	}
	if strings.Contains(data, "\x00") {
		err = fmt.Errorf("%s: %s", e.path(exportFile), textfile.OtherEncoding)
	}
	return strings.Split(strings.TrimSuffix(data, "\n"), "\n"), err
}

func (e export) write(lines []string) error {
	return disk.Write(e.path(exportFile), strings.Join(lines, "\n")+"\n", 0o644)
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

func (e export) list(context.Context) (records []record, err error) {
	lines, err := e.lines()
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
func (e export) prepare() (prefix string, err error) {
	data, _ := disk.Read(e.path("config.json"), sizeLimit) // it may be missing
	prefix = cmp.Or(decode[settings](textfile.Decode(data)).Prefix, filepath.Base(filepath.Dir(string(e))))
	for name, content := range map[string]string{
		"config.json":   encode(settings{prefix}),
		"metadata.json": `{"database":"` + databaseFile + `","jsonl_export":"` + exportFile + `"}`,
		".gitignore":    "*.db\n*.db?*\n.jsonl.lock",
	} {
		if !exists(e.path(name)) {
			err = errors.Join(err, disk.Write(e.path(name), content+"\n", 0o644))
		}
	}
	return prefix, err
}

func (e export) create(_ context.Context, issue Issue) (string, error) {
	prefix, err := e.prepare()
	if err != nil {
		return "", err
	}
	lines, err := e.lines()
	if err != nil {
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
	return id, e.write(append(lines, encode(struct {
		record
		Description string   `json:"description"`
		Priority    int      `json:"priority"`
		Type        string   `json:"issue_type"`
		Created     string   `json:"created_at"`
		Updated     string   `json:"updated_at"`
		Labels      []string `json:"labels"`
	}{record{id, issue.Title, "open", issue.ExternalRef}, issue.Body, issue.Priority, "bug", now(), now(), issue.Labels})))
}

func (e export) close(_ context.Context, id, reason string) error {
	lines, err := e.lines()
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
	return e.write(lines)
}
