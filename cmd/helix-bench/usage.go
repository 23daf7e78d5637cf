package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// asUsed holds a command to the arguments that its Use line shows: NAME is
// required, [NAME] is optional, and ... allows more.
func asUsed(cmd *cobra.Command, args []string) error {
	words := strings.Fields(cmd.Use)[1:]
	if flags := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "["), "-") }); flags >= 0 {
		words = words[:flags]
	}
	usage := cmd.Parent().CommandPath() + " " + cmd.Use
	switch {
	case len(args) < len(words) && !strings.HasPrefix(words[len(args)], "["):
		return fmt.Errorf("%s is missing; usage: %s", strings.TrimSuffix(words[len(args)], "..."), usage)
	case len(args) > len(words) && (len(words) == 0 || !strings.Contains(words[len(words)-1], "...")):
		return fmt.Errorf("%q is one argument too many; usage: %s", args[len(words)], usage)
	case slices.Contains(args, ""):
		return fmt.Errorf("an argument is empty; usage: %s", usage)
	}
	return nil
}

// subcommand is for a command whose only arguments are the names of others.
func subcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return suggest.Unknown("command", args[0], names)
}

func flagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return subcommand(cmd, cmd.Flags().Args())
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest, near := suggest.Nearest(unknown.GetSpecifiedName(), names); near {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// refuseEmptyPaths keeps an unset shell variable from quietly choosing a default.
func refuseEmptyPaths(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		kind, _ := pflag.UnquoteUsage(flag)
		if slices.Contains([]string{"DIR", "FILE", "RUN", "GIT_REF", "I/N"}, kind) && flag.Value.String() == "" {
			err = fmt.Errorf("--%s is empty; give it a %s, or leave it out", flag.Name, kind)
		}
	})
	return err
}
