package verify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// hostileTargets names, for each scenario, the file that its checks read most closely.
func hostileTargets() [][2]string {
	return [][2]string{{"1", "prd"}, {"2", "ADR"}, {"2", "prd"}, {"3", "ADR-001"}, {"3", "AR-"}, {"4", "STP"}, {"5", "IP"}, {"6", "RV"}}
}

func TestAFilePastALimitFailsItsChecksByName(t *testing.T) {
	suite := builtinSuite(t)
	for _, target := range hostileTargets() {
		a := referenceAnswer(t, suite, target[0])
		file, _ := a.end.Get(a.path(target[1]))
		a.end = a.end.With(tree.Text(file.Path, file.Data+"\n"+strings.Repeat(">", 10_000)+" deep\n"))
		if results := a.grade(); !slices.ContainsFunc(results, func(r verify.Result) bool {
			return r.Blocks() && r.Evidence[0].Path == file.Path && strings.Contains(r.Evidence[0].Text, "limit of 32 levels")
		}) {
			t.Errorf("%v: no check names the limit%s", target, explain(results))
		}
	}
}

// BenchmarkHostileFiles grades files that repeat one thing, at sizes on both sides of the limits.
func BenchmarkHostileFiles(b *testing.B) {
	const head = "\n## Decision\n\n### Findings\n\n#### Work Items\n\n##### Acceptance Criteria\n\n"
	suite := builtinSuite(b)
	for name, piece := range map[string]string{
		"words":    "use SQLite or Postgres, Files: go test SHARE-01, F1 ADR-002 prd.md:1 ",
		"lines":    "Checks: SHARE-01 is tested by TestA in a/b.go, FEAT-recipe-share; prd.md:1.\n",
		"items":    "1. HIGH F1 SHARE-01 TestA prd.md:1 Files: a/b.go Checks: go test exits 0 ADR-002\n",
		"spans":    "## *a* [b c d\n" + strings.Repeat(" ", 70) + "\n",
		"short":    "- a\n",
		"headings": "###### F1 (HIGH) SHARE-01\n\n- Files: a/b.go\n- Checks: prd.md#risks\n\n",
		"rows":     "|Severity|Files|Checks|\n|-|-|-|\n" + strings.Repeat("|HIGH|SHARE-01 a/b.go|prd.md:1|\n", 500) + "\n",
		"nested":   strings.Repeat("- ", 30) + "Files: SHARE-01 HIGH\n",
		"brackets": strings.Repeat("[a](", 200) + "\n\n",
		"stars":    strings.Repeat("*a _b ", 300) + "\n\n",
		"ticks":    strings.Repeat("`a` **b** ", 300) + "\n\n",
		"tags":     strings.Repeat("a <!-- <b ", 200) + "\n\n",
	} {
		for sizeName, size := range map[string]int{"50KB": 50_000, "250KB": 250_000, "1MB": 1_000_000, "8MB": 8_300_000} {
			for _, target := range hostileTargets() {
				b.Run(name+"/"+sizeName+"/"+target[0]+target[1], func(b *testing.B) {
					a := referenceAnswer(b, suite, target[0])
					a.apply(b, []string{"body", target[1]}, head+strings.Repeat(piece, size/len(piece)))
					for b.Loop() {
						a.grade()
					}
				})
			}
		}
	}
}

// FuzzGrade feeds every reader of documents, and asks that each verdict has evidence within the file.
func FuzzGrade(f *testing.F) {
	suite, targets := builtinSuite(f), hostileTargets()
	var answers []answer
	for i, target := range targets {
		a := referenceAnswer(f, suite, target[0])
		file, _ := a.end.Get(a.path(target[1]))
		f.Add(uint8(i), file.Data)
		f.Add(uint8(i), "## Findings\n\n###\n-\n1. **F1**\n\n|Severity|Files|\n|-|-|\n||\n\n## Work Items\n### Acceptance Criteria\n- SHARE-01..\n## Decision\n")
		answers = append(answers, a)
	}
	f.Fuzz(func(t *testing.T, choice uint8, data string) {
		i := int(choice) % len(targets)
		a := answers[i]
		a.end, a.reply = a.end.With(tree.Text(a.path(targets[i][1]), data)), data
		for _, result := range a.grade() {
			if len(result.Evidence) == 0 || result.Evidence[0].Text == "" || result.Evidence[0].Line < 0 {
				t.Fatalf("%s has the evidence %v", result.ID, result.Evidence)
			}
		}
	})
}
