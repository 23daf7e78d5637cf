package shellwrite

import (
	"slices"
	"strings"
)

// Reads lists the files whose text a command would print. The path is empty for one that the command does not spell out.
func Reads(command string) []string {
	s := scanner{dir: ".", variables: map[string]string{"HOME": "~"}}
	s.script(command)
	return s.reads
}

// noteReads records the files that one of the usual readers is given.
func (s *scanner) noteReads(program string, operands []string) {
	takesFiles := []string{"cat", "head", "tail", "nl", "less", "more", "bat", "tac"}
	takesScriptFirst := []string{"sed", "awk", "grep", "rg", "yq", "jq"}
	switch {
	case slices.Contains(takesScriptFirst, program) && len(operands) > 0:
		operands = operands[1:]
	case program == "xargs" || program == "find" && slices.Contains(operands, "cat"):
		operands = []string{unknown}
	case !slices.Contains(takesFiles, program):
		return
	}
	for _, name := range operands {
		if strings.ContainsAny(name, unknown+"*?[{") {
			s.reads = append(s.reads, "")
		} else {
			s.reads = append(s.reads, s.resolve(name))
		}
	}
}
