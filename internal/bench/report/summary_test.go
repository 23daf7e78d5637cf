package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

// largeOutline has rows and findings of which only the last fail.
func largeOutline(rows, findings int) Outline {
	o := Outline{Title: "Run 1", Verdict: entry{Status: recordings.Fail, Text: "Failed"}, Notes: []string{"A note."}, command: hint.New("", "report 1")}
	table := grid{textRow("Scenario", "Result")}
	for i := range rows {
		table = append(table, []entry{{Text: fmt.Sprint("場面 ", i)}, {Status: recordings.Pass, Text: "pass"}})
	}
	o.Tables = []grid{append(table, []entry{{Text: "last row"}, {Status: recordings.Fail, Text: "fail"}})}
	evidence := textRow(strings.Repeat("証拠", 300), "end of finding")
	for i := range findings {
		o.Findings = append(o.Findings, entry{Status: recordings.Pass, Text: fmt.Sprint("finding ", i), Below: evidence})
	}
	o.Findings = append(o.Findings, entry{Status: recordings.Fail, Text: "last finding", Below: evidence})
	return o
}

// appendTo returns what a report adds to a summary that already holds so many bytes.
func appendTo(t *testing.T, size int, o Outline) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "summary.md")
	earlier := strings.Repeat("x", size)
	if err := os.WriteFile(path, []byte(earlier), 0o600); err != nil {
		t.Fatal(err)
	}
	err := o.AppendSummary(path)
	data, _ := os.ReadFile(path)
	added, kept := strings.CutPrefix(string(data), earlier)
	if !kept || len(data) >= 1<<20 {
		t.Fatalf("%d bytes became %d; the earlier ones are kept: %v", size, len(data), kept)
	}
	return added, err
}

func TestASmallSummaryIsWhole(t *testing.T) {
	o := largeOutline(3, 3)
	if got, err := appendTo(t, 10, o); err != nil || got != "\n\n"+o.Markdown() {
		t.Errorf("%v:\n%s", err, got)
	}
}

func TestALargeSummaryKeepsFailuresAndCountsTheRest(t *testing.T) {
	const rows, findings = 5000, 700
	o := largeOutline(rows, findings)
	for _, size := range []int{0, 900_000, 1<<20 - 4000} {
		got, err := appendTo(t, size, o)
		if err != nil {
			t.Fatal(err)
		}
		shownFindings := strings.Count(got, "- ✓ finding ")
		notice := fmt.Sprintf(": %d findings, %d table rows. To see the whole report: helix-bench report 1\n",
			findings-shownFindings, rows-strings.Count(got, "| ✓ pass |\n"))
		for _, want := range []string{"**✗ Failed**", "| last row |", "last finding", "A note.", notice} {
			if !strings.Contains(got, want) {
				t.Errorf("after %d bytes, %q is missing", size, want)
			}
		}
		if ends := strings.Count(got, "end of finding\n"); ends != shownFindings+1 {
			t.Errorf("after %d bytes, %d findings begin and %d end", size, shownFindings+1, ends)
		}
	}
}

func TestOneHugeFindingCostsOnlyItself(t *testing.T) {
	o := largeOutline(1, 1)
	o.Findings = append([]entry{{Status: recordings.Fail, Text: strings.Repeat("長", 400_000)}}, o.Findings...)
	got, err := appendTo(t, 0, o)
	if err != nil || !strings.Contains(got, "finding 0") || !strings.Contains(got, ": 1 finding. ") {
		t.Errorf("%v:\n%.3000s", err, got)
	}
}

func TestANearlyFullSummaryGetsTheVerdictOrAnError(t *testing.T) {
	o := largeOutline(20, 2)
	for room := 1; room < 600; room += 23 {
		got, err := appendTo(t, 1<<20-room, o)
		refused := err != nil && got == "" && room < 150
		told := err == nil && strings.Contains(got, "Failed") && strings.Contains(got, "Left out")
		if !refused && !told {
			t.Errorf("with room for %d bytes: %v\n%s", room, err, got)
		}
	}
}
