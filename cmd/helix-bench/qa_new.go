package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
)

func (a *app) qaNewStoryCommand() *cobra.Command {
	var draft gherkin.Draft
	cmd := &cobra.Command{
		Use:   "new-story SLUG",
		Short: "Write a story, from a short form or from flags",
		Long: `Write docs/user-stories/SLUG.md, and check it. It never replaces a file.

On a terminal, without --when and --then, it asks, and offers known steps. Elsewhere
it then writes a story that only requests the home page, for you to edit.
It says so if the story cannot run as written.`,
		Example: `  helix-bench qa new-story list-recipes --when 'I GET /recipes' --then 'the response status should be 200'`,
		RunE: a.onProject(func(cmd *cobra.Command, project *qa.Project, args []string) error {
			draft.Slug = args[0]
			if _, err := draft.Place(project.Root); err != nil {
				return err
			}
			if err := a.completeDraft(cmd.Context(), project.Catalog, &draft); err != nil {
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

func (a *app) completeDraft(ctx context.Context, catalog *steps.Catalog, draft *gherkin.Draft) error {
	hasWhen, hasThen := len(draft.When) > 0, len(draft.Then) > 0
	switch {
	case hasWhen && hasThen:
		return nil
	case !a.json && term.IsTerminal(os.Stdin.Fd()):
		asked := make(chan struct{})
		go func() {
			defer close(asked)
			interview{bufio.NewScanner(os.Stdin), a.stderr, catalog}.fill(draft)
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

// interview asks for a story on a terminal.
type interview struct {
	answers *bufio.Scanner
	out     io.Writer
	catalog *steps.Catalog
}

func (i interview) fill(draft *gherkin.Draft) {
	fmt.Fprintln(i.out, "An empty answer skips a question, or ends a list of steps. In place of a step, ? lists them all, and ?WORD some.")
	i.askOnce(&draft.Title, "Title:")
	i.askOnce(&draft.Actor, "Who it is about (a home cook):")
	i.askOnce(&draft.URL, "The app's URL:")
	i.askOnce(&draft.Scenario, "Name of the golden path:")
	i.askSteps(&draft.Given, gherkin.Given)
	i.askSteps(&draft.When, gherkin.When)
	i.askSteps(&draft.Then, gherkin.Then)
}

func (i interview) ask(question string) string {
	fmt.Fprint(i.out, question+" ")
	i.answers.Scan()
	return strings.TrimSpace(i.answers.Text())
}

func (i interview) askOnce(into *string, question string) {
	if *into == "" {
		*into = i.ask(question)
	}
}

// askSteps keeps an unknown step, since the project may yet define it, and says at once that it is unknown.
func (i interview) askSteps(into *[]string, kind gherkin.Kind) {
	if len(*into) > 0 {
		return
	}
	fmt.Fprintf(i.out, "\nKnown steps for a %s, among others:\n  %s\n", kind, strings.Join(steps.Offers(kind), "\n  "))
	keyword := string(kind)
	for answer := i.ask(keyword); answer != ""; answer = i.ask(keyword) {
		if word, isSearch := strings.CutPrefix(answer, "?"); isSearch {
			i.list(strings.TrimSpace(word))
			continue
		}
		step := gherkin.Step{Kind: kind, Text: steps.WithoutKeyword(answer)}
		if _, err := i.catalog.Resolve(steps.AnyScene(), step); err != nil {
			fmt.Fprintln(i.out, "  kept, but it cannot run:", printable.Line(err.Error()))
		}
		*into, keyword = append(*into, answer), "  And"
	}
}

func (i interview) list(word string) {
	for _, entry := range i.catalog.Entries() {
		if strings.Contains(strings.ToLower(entry.Pattern+entry.Example), strings.ToLower(word)) {
			fmt.Fprintln(i.out, " ", printable.Line(entry.Example))
		}
	}
}

// printNewStory only warns of a story that cannot run, since it has been written and breaks no rule.
func (a *app) printNewStory(reading qa.Reading) error {
	if a.json {
		return a.printJSON(struct {
			qa.Reading
			CanRun bool `json:"can_run"`
		}{reading, reading.CanRun()})
	}
	fmt.Fprintln(a.stdout, reading.Path)
	for _, finding := range reading.Findings {
		fmt.Fprintln(a.stderr, printable.Line(finding.String()))
	}
	if !reading.CanRun() {
		fmt.Fprintf(a.stderr, "This story cannot run yet. Use the known steps, or define your own in %s. %s\n",
			steps.OwnFile, a.hints().Show(qa.StepsHint()))
	}
	return nil
}
