package cli

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Config is a table of a program's own configuration, as decoded from JSON or TOML.
// It has no struct, since the keys that we do not know are passed on too.
type Config = map[string]any

// ReadUserFile returns the text of a file of the user's, which is empty if there is no such file.
func ReadUserFile(path string) (string, error) {
	data, err := disk.Read(path, 16*disk.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return textfile.Decode(data), err
}

// Variable returns the value of one of our variables, if an agent may be given it.
func Variable(name string) (value string) {
	for _, variable := range child.Variables(name) {
		_, value, _ = strings.Cut(variable, "=")
	}
	return value
}

// AsKeys makes entries for Needs.Secrets of variables that hold keys, whatever their names.
func AsKeys(variables []string) (entries []string) {
	for _, variable := range variables {
		entries = append(entries, "KEY_"+variable)
	}
	return entries
}

// Merge copies the named keys, or else all keys, of one table over another. Tables within them are merged in turn.
func Merge(into, from Config, keys ...string) {
	for key, value := range from {
		if len(keys) > 0 && !slices.Contains(keys, key) {
			continue
		}
		old, wasTable := into[key].(Config)
		table, isTable := value.(Config)
		if wasTable && isTable {
			Merge(old, table)
		} else {
			into[key] = value
		}
	}
}

// Lookup returns the value at a path of keys, or the zero value if there is none of that type.
func Lookup[Value any](config Config, keys ...string) Value {
	var found any = config
	for _, key := range keys {
		table, _ := found.(Config)
		found = table[key]
	}
	value, _ := found.(Value)
	return value
}

// ModelArgs are the flag that names the model, if there is one, and the user's other args. A rehearsal has its own model.
func (s Setup) ModelArgs(rehearsalModel string) (flag, others []string) {
	model, others := s.SplitModel()
	if s.Rehearsed() {
		model = rehearsalModel
	}
	if model != "" {
		flag = []string{"--model", model}
	}
	return flag, others
}

// SplitModel returns the model that the settings name, by their model or by -m or --model among their args, and the other args.
func (s Setup) SplitModel() (model string, args []string) {
	model = s.Settings.Model
	for i := 0; i < len(s.Settings.Args); i++ {
		flag, value, hasValue := strings.Cut(s.Settings.Args[i], "=")
		switch {
		case flag != "-m" && flag != "--model":
			args = append(args, s.Settings.Args[i])
		case hasValue:
			model = value
		case i+1 < len(s.Settings.Args):
			i++
			model = s.Settings.Args[i]
		}
	}
	return model, args
}
