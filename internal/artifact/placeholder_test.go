package artifact_test

import (
	"fmt"
	"testing"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

func TestTemplateTextIsFound(t *testing.T) {
	for _, text := range []string{
		"[Describe the user]", "It serves [describe the user] well.", "[One paragraph: what has changed]", "[1-2 sentences on the plan]",
		"- Owner: [Name]", "- Window: [date and time]", "Status: [Draft | Agreed | Shipped]", "Needed: [Yes/No]", "1. [first thing to check]",
		"| Risk | Cure |\n|---|---|\n| Loss | [Way out] |", "[What was tried, and failed]", "[Expected load]", "[Rules that must be kept]",
		"[Say what has changed]", "[State the problem we are solving]", "[Options considered]", "[Say what was removed]",
		"For [target customer] who cook.", "We will [decision statement].", "Given [some precondition], it works.", "It does [what it does] well.",
		"Call [the person on duty — fill in] first.", "## [Feature Name] at a glance", "### New: [Part]", "# ADR-NNN: Queues", "See [FEAT-XXX].",
		"Made by {{team}}.", "Lorem ipsum dolor.", "We launch on [TBD] at noon.", `The "best" app for [target customer] and "more".`,
		`A 12" pan suits [target customer] and a 9" one does not.`,
	} {
		if len(artifact.Parse("a.md", text).Placeholders()) != 1 {
			t.Errorf("%q: found %v", text, artifact.Parse("a.md", text).Placeholders())
		}
	}
}

func TestOrdinaryBracketsAreText(t *testing.T) {
	for _, text := range []string{
		"Tap [Save], then [Add this to my list].", "Button: [Publish]", "- [Cancel]", "| Button | Effect |\n|---|---|\n| [Print] | Prints |",
		`The mail says "Hello [user name], your code is {{code}}".`, "It reads “Also watch [other product] today”.", "Set ${{ secrets.KEY }} first.",
		"It is slow [emphasis added] at noon.", "It is slow [citation needed].", "Weights [in grams] are whole.", "Cooks [like the ones we met] agree.",
		"They [the product team] agreed.", "It holds [Smith and Jones, second edition] for all.", "Read the [design doc] first.",
		"[Older text is kept in the history.]", "[Diagram omitted]", "[This page intentionally left blank]", "[Resolved 2026-07-06, by the owner]",
		"[Figure 2: the flow of a request]", "Tags: [vegan, quick]", "Key: [redacted]", "Limit: [not applicable]", "## Migration [in progress]",
		"The range is [min, max] and items[i] grows [1].", "Ids look like FEAT-XXX.", "`[Describe the user]` <!-- [Name] -->",
	} {
		if found := artifact.Parse("a.md", text).Placeholders(); len(found) > 0 {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

func TestEachPlaceholderOfAParagraphHasItsLine(t *testing.T) {
	found := artifact.Parse("a.md", "For [target customer]\nwho needs [key benefit].").Placeholders()
	if got := fmt.Sprint(found); got != "[{1 [target customer]} {2 [key benefit]}]" {
		t.Errorf("got %s", got)
	}
}
