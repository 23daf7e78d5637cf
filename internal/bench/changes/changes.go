// Package changes describes a changed file to a reader.
package changes

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Label is the file's path, followed by what a diff of its lines would hide.
func Label(change tree.Change) string {
	notes := slices.DeleteFunc([]string{kindNote(change), contentNote(change)}, func(note string) bool { return note == "" })
	if len(notes) == 0 {
		return change.Path
	}
	return change.Path + " (" + strings.Join(notes, "; ") + ")"
}

func kindNote(change tree.Change) string {
	before, after := change.Before.Kind, change.After.Kind
	switch {
	case after == tree.Unread:
		return "not read: unreadable, or past a size limit"
	case after == tree.Special:
		return "a pipe, socket or device"
	case after == tree.Link:
		return "a link to " + change.After.Data
	case before == tree.Regular && after == tree.Executable:
		return "made executable"
	case before == tree.Executable && after == tree.Regular:
		return "made not executable"
	}
	return ""
}

func contentNote(change tree.Change) string {
	if !change.Before.Readable() || !change.After.Readable() {
		return ""
	}
	if change.Before.Data == change.After.Data {
		return "same content"
	}
	// Bytes that cannot be decoded all look alike once they are.
	if textfile.Undecodable(change.Before.Data) > 0 || textfile.Undecodable(change.After.Data) > 0 {
		return ""
	}
	before, after := textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data)
	switch {
	case before == after:
		return "line ends or encoding only"
	case slices.Equal(strings.Fields(before), strings.Fields(after)):
		return "white space only"
	}
	return ""
}
