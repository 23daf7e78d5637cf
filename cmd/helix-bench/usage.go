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

// checkArgs checks the arguments against the Use line: NAME is
// required, [NAME] is optional, and ... allows more.
func checkArgs(cmd *cobra.Command, args []string) error {
	words := strings.Fields(cmd.Use)[1:]
	isFlag := func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "["), "-") }
	if i := slices.IndexFunc(words, isFlag); i >= 0 {
		words = words[:i]
	}
	variadic := len(words) > 0 && strings.Contains(words[len(words)-1], "...")
	usage := cmd.Parent().CommandPath() + " " + cmd.Use
	switch {
	case len(args) < len(words) && !strings.HasPrefix(words[len(args)], "["):
		return fmt.Errorf("%s is missing; usage: %s", strings.TrimSuffix(words[len(args)], "..."), usage)
	case len(args) > len(words) && !variadic:
		return fmt.Errorf("%q is one argument too many; usage: %s", args[len(words)], usage)
	case slices.Contains(args, ""):
		return fmt.Errorf("an argument is empty; usage: %s", usage)
	}
	return nil
}

// subcommand checks the arguments of a command that only has subcommands.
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

// requirePositive refuses a number or a duration that was given as 0 or less.
func requirePositive(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		value := flag.Value.String()
		notPositive := slices.Contains([]string{"0", "0s", "NaN"}, value) || strings.HasPrefix(value, "-")
		if flag.Changed && notPositive {
			return fmt.Errorf("--%s must be above 0", name)
		}
	}
	return nil
}
