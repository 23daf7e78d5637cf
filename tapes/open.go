package tapes

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/charmbracelet/vhs/parser"
	"github.com/charmbracelet/vhs/token"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/tapes/present"
)

// Open reads tapes from their files, to be filmed in their own folders. Without a format, each keeps that of its Output.
func Open(paths []string, format Format) (*Set, error) {
	set := &Set{}
	for _, path := range paths {
		data, err := disk.Read(path, disk.MiB)
		if err != nil {
			return nil, err
		}
		tape, err := readTape(path, textfile.Decode(data), format)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		set.Tapes = append(set.Tapes, tape)
	}
	return set, nil
}

func readTape(path, text string, format Format) (Tape, error) {
	commands, err := parse(text)
	if err != nil {
		return Tape{}, err
	}
	stem := strings.TrimSuffix(filepath.Base(path), ".tape")
	tape := Tape{Name: strings.TrimPrefix(stem, prefix), Text: text, path: path}
	tape.size = image.Pt(1200, 600) // VHS's default
	for _, command := range commands {
		switch {
		case command.Type == token.OUTPUT:
			format = cmp.Or(format, Format(strings.TrimPrefix(filepath.Ext(command.Args), ".")))
		case command.Type == token.SET && command.Options == "Width":
			tape.size.X, _ = strconv.Atoi(command.Args)
		case command.Type == token.SET && command.Options == "Height":
			tape.size.Y, _ = strconv.Atoi(command.Args)
		}
	}
	format = cmp.Or(format, GIF)
	tape.Video = stem + "." + string(format)
	if lines, found := scriptIn(commands); found {
		script, err := present.Parse(lines)
		if err != nil {
			return Tape{}, err
		}
		for i, beat := range script.Beats {
			tape.Beats = append(tape.Beats, Beat{Caption: beat.Caption, Still: stillName(stem, i+1)})
		}
	}
	return tape, format.validate()
}

// scriptIn returns the lines that a tape types into `helix-bench present`, if it starts that.
func scriptIn(commands []parser.Command) (lines []string, found bool) {
	var line string
	for _, command := range commands {
		switch {
		case command.Type == token.TYPE:
			line += command.Args
		case command.Type == token.ENTER && found:
			lines = append(lines, line)
			line = ""
		case command.Type == token.ENTER:
			found = strings.Contains(line, "helix-bench present")
			line = ""
		}
	}
	return lines, found
}
