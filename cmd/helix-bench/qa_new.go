package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
)

func (a *app) qaNewStoryCommand() *cobra.Command {
	var draft gherkin.Draft
	cmd := &cobra.Command{
		Use:   "new-story SLUG",
		Short: "Write a story, from a short form or from flags",
		Long: `Write docs/user-stories/SLUG.md, and check it. It never replaces a file.

On a terminal, without --when and --then, it asks. Elsewhere it then writes a
story that only requests the home page, for you to edit.`,
		Example: `  helix-bench qa new-story list-recipes --when 'I GET /recipes' --then 'the response status should be 200'`,
		RunE: a.onProject(func(cmd *cobra.Command, project *qa.Project, args []string) error {
			draft.Slug = args[0]
			if _, err := draft.Place(project.Root); err != nil {
				return err
			}
			if err := a.completeDraft(cmd.Context(), &draft); err != nil {
				return err
			}
			reading, err := project.NewStory(draft)
			if err != nil {
				return err
			}
			return a.printNewStory(reading)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Title, "title", "", "the feature's `TITLE` (default: the slug's words)")
	flags.StringVar(&draft.Persona, "persona", "", "the folder of a `PERSONA`, such as editor")
	flags.StringVar(&draft.Actor, "actor", "", "`WHO` the story is about, such as \"a home cook\"")
	flags.StringVar(&draft.URL, "url", "", "the `URL` at which the app runs")
	flags.StringVar(&draft.Scenario, "scenario", "", "the `NAME` of the golden path (default: the title)")
	flags.StringArrayVar(&draft.Given, "given", nil, "a `STEP` that sets up; may be repeated")
	flags.StringArrayVar(&draft.When, "when", nil, "a `STEP` that acts; may be repeated")
	flags.StringArrayVar(&draft.Then, "then", nil, "a `STEP` that checks; may be repeated")
	return cmd
}

func (a *app) completeDraft(ctx context.Context, draft *gherkin.Draft) error {
	hasWhen, hasThen := len(draft.When) > 0, len(draft.Then) > 0
	switch {
	case hasWhen && hasThen:
		return nil
	case !a.json && term.IsTerminal(os.Stdin.Fd()):
		asked := make(chan struct{})
		go func() {
			defer close(asked)
			askDraft(bufio.NewScanner(os.Stdin), draft)
		}()
		select {
		case <-asked:
		case <-ctx.Done():
		}
		return ctx.Err()
	case hasWhen || hasThen:
		return errors.New("a story needs both --when and --then")
	}
	draft.When, draft.Then = []string{`I send a GET request to "/"`}, []string{"the response status should be 200"}
	return nil
}

func askDraft(answers *bufio.Scanner, draft *gherkin.Draft) {
	ask := func(question string) string {
		fmt.Fprint(os.Stderr, question+" ")
		answers.Scan()
		return strings.TrimSpace(answers.Text())
	}
	one := func(into *string, question string) {
		if *into == "" {
			*into = ask(question)
		}
	}
	many := func(into *[]string, keyword string) {
		if len(*into) > 0 {
			return
		}
		for step := ask(keyword); step != ""; step = ask("  And") {
			*into = append(*into, step)
		}
	}
	fmt.Fprintln(os.Stderr, "An empty answer skips a question, or ends a list of steps. `helix-bench qa steps` lists them.")
	one(&draft.Title, "Title:")
	one(&draft.Actor, "Who it is about (a home cook):")
	one(&draft.URL, "The app's URL:")
	one(&draft.Scenario, "Name of the golden path:")
	many(&draft.Given, "Given")
	many(&draft.When, "When")
	many(&draft.Then, "Then")
}

// printNewStory only warns of undefined steps, since the story itself is sound.
func (a *app) printNewStory(reading qa.Reading) error {
	if a.json {
		return a.printJSON(struct {
			qa.Reading
		}{reading})
	}
	fmt.Fprintln(a.stdout, reading.Path)
	for _, finding := range reading.Findings {
		fmt.Fprintln(a.stderr, printable.Line(finding.String()))
	}
	return nil
}
