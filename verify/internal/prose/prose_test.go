package prose_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/english"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

func read(tb testing.TB, text string) []prose.Sentence {
	tb.Helper()
	body, err := markdown.Parse(text, 1)
	if err != nil {
		tb.Skip(err)
	}
	return prose.Read(body.Units)
}

func compile(wording prose.Wording) (prose.Meaning, error) {
	book, err := prose.NewBook(yamlfile.File{}, prose.Lists{"fruit": {"apple*", "ripe pear"}}, map[string]prose.Wording{"m": wording})
	return book["m"], err
}

func reading(t *testing.T, wording prose.Wording, text string) prose.Reading {
	t.Helper()
	meaning, err := compile(wording)
	if err != nil {
		t.Fatal(err)
	}
	return meaning.Read(read(t, text))
}

// saidAt gives the line at which a text says a thing, or 0.
func saidAt(t *testing.T, wording prose.Wording, text string) int {
	t.Helper()
	if got := reading(t, wording, text); got.Said {
		return got.Line
	}
	return 0
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"I can’t, and **won't**; it's Ann's.":        "i can not and will not it is ann",
		"See `docs/a/prd.md`, src/in/ or .helix.yml": "see prd.md in/ or .helix.yml",
		"input/frame → ADR‑001 (v1.2)":               "input or frame then adr-001 v1.2",
		"Ask, e.g. about 料理. Then stop...now":        "ask e.g about 料理|then stop|now",
		"Status: late\nNext step: tea\nand pie":      "status late|next step tea and pie",
		"a <!-- b --> ~~c~~ d":                       "a d",
	} {
		var got []string
		for _, sentence := range read(t, text) {
			got = append(got, strings.Join(sentence.Words(), " "))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range []struct {
		phrase, text string
		line         int
	}{
		{"eat [a] <fruit>", "We\neat Apples", 2},
		{"eat [a] <fruit>", "eat a ripe pear", 1},
		{"pear", "pears appear", 0},
		{"can't eat", "I cannot eat", 1},
		{"*.md", "see a.md", 1},
		{"eat ... pie", "eat the last pie", 1},
		{"eat ... pie", "eat no pie", 0},
		{"eat ... pie", "eat, then pie", 0},
		{"eat ~ pie", "eat, but no pie", 1},
		{"eat ~ pie", "Eat. Pie.", 0},
		{"pie . it is hot", "I made pie.\n\nIt's hot.", 3},
		{"^ eat _ ?", "so: eat this?", 1},
		{"^ eat", "we eat", 0},
		{"`eat`", "eat\nor `eat`", 2},
		{"missing : pie", "Missing:\n\n- tea\n  - hot\n- pie", 5},
		{"missing : pie", "**Missing**\npie", 1},
		{"missing : pie", "## Missing\n\npie", 3},
		{"missing : pie", "| Missing |\n|---|\n| tea |\n| pie |", 4},
		{"pie", "```\npie\n```", 0},
	} {
		if got := saidAt(t, prose.Wording{Says: []string{c.phrase}}, c.text); got != c.line {
			t.Errorf("%q in %q: line %d, want %d", c.phrase, c.text, got, c.line)
		}
	}
}

func TestExceptionsHintsAndCode(t *testing.T) {
	wording := prose.Wording{
		Says: []string{"pie", "not ... without pie"}, Unless: []string{"(no|without) pie"},
		Hints: []string{"tart"}, Doubts: []string{"taste"}, InCode: []string{"^ bake"},
	}
	for text, line := range map[string]int{
		"no pie": 0, "no pie here, but pie there": 1, "tea without pie": 0, "I can't live without pie": 1,
		"a tart": 1, "a tart taste": 0, "a tart, and no pie": 0, "bake": 0, "```\n\nbake it\n```": 3,
	} {
		if got := saidAt(t, wording, text); got != line {
			t.Errorf("%q: line %d, want %d", text, got, line)
		}
	}
}

func TestAReadingIsSureOnlyOfPlainWordsAndOfSilence(t *testing.T) {
	wording := prose.Wording{
		Says: []string{"bake pie [?]", "why pie ?"}, Hints: []string{"pie"}, Topic: []string{"oven"}, Against: []string{"burnt it"},
		Unless: []string{"pie chart", "oven glove"}, Doubts: []string{"pie later"}, Retracts: []string{"? no"},
	}
	const sure = ""
	for _, c := range []struct {
		text        string
		said        bool
		rule, doubt string
	}{
		{"Pie is good. We bake pie.", true, "“We bake pie.” (m.says: bake pie)", sure},
		{"It is not late, so bake pie.", true, "m.says:", sure},
		{"Bake pie. I never burnt it.", true, "m.says:", sure},
		{"Nobody would bake pie.", true, "m.says, hedged", "hedged"},
		{"We might bake pie.", true, "m.says, hedged", "hedged"},
		{"We bake pie later.", true, "m.says, hedged", "hedged"},
		{"It opens with “Why pie?” and stops.", true, "m.says, hedged", "hedged"},
		{"Pie is good.", true, "m.hints", "hint alone"},
		{"Bake pie. I burnt it.", false, "m.against", "both ways"},
		{"Pie is good. I burnt it.", false, "m.against", "both ways"},
		{"Bake pie? No.", false, "m.says, cancelled", "taken back"},
		{"Bake pie chart.", false, "m.says, cancelled", "meant otherwise"},
		{"The oven is hot.", false, "m.topic: oven", "no known phrase"},
		{"The oven is hot. I burnt it.", false, "m.against", sure},
		{"An oven glove.", false, "nothing is said on the matter (m.topic)", sure},
	} {
		got := reading(t, wording, c.text)
		sameDoubt := strings.Contains(got.Doubt, c.doubt) && (got.Doubt == sure) == (c.doubt == sure)
		if got.Said != c.said || !sameDoubt || !strings.Contains(got.Evidence, c.rule) {
			t.Errorf("%q: got %+v, want %+v", c.text, got, c)
		}
	}
}

func TestWithoutATopicEveryMissIsUnsure(t *testing.T) {
	if got := reading(t, prose.Wording{Says: []string{"pie"}}, "Tea."); got.Said || got.Doubt == "" {
		t.Errorf("got %+v", got)
	}
}

func TestNothingSaysTheZeroMeaning(t *testing.T) {
	if (prose.Meaning{}).SaidIn("Pie.") {
		t.Error("it was said")
	}
}

func TestAnEchoIsTakenOut(t *testing.T) {
	own := prose.Without(read(t, "Bake me a pie?\n\nYou said “bake me a pie” twice. Go."), "Bake me a pie. Go.")
	if len(own) != 2 || strings.Join(own[0].Words(), " ") != "you said that twice" {
		t.Errorf("got %+v", own)
	}
}

func TestMalformedPhrasesAreRefused(t *testing.T) {
	for phrase, want := range map[string]string{
		"(a|b": "do not pair", "a]": "do not pair", "(a|)": "is empty", "": "is empty",
		"<fruti>": `did you mean "fruit"`, "<fruit": "is no word", "#": "is no word",
	} {
		if _, err := compile(prose.Wording{Says: []string{phrase}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", phrase, err, want)
		}
	}
}

func FuzzMeaning(f *testing.F) {
	f.Add("^ (eat|`tea`) [a] ... <fruit> ~ ?", "Missing:\n- eat `a` [ripe](x.md) pear's, e.g. a/b?\n\n| a |\n|-|\n| b |")
	f.Fuzz(func(t *testing.T, phrase, text string) {
		meaning, err := compile(prose.Wording{Says: []string{phrase}, Hints: []string{"_"}})
		if err != nil {
			return
		}
		for _, sentence := range prose.Without(read(t, text), phrase) {
			got := meaning.Read([]prose.Sentence{sentence})
			if got.Said && (got.Line < sentence.Line || got.Line > sentence.Line+strings.Count(sentence.Text, "\n")) {
				t.Errorf("line %d is outside %+v", got.Line, sentence)
			}
		}
	})
}

// The suite spells its negators out, since its files are hashed into every run. This keeps them in step.
func TestTheSuiteKnowsEveryNegator(t *testing.T) {
	for name, phrase := range map[string]string{"vocabulary.yaml": "<denial> xsubject", "artifacts.yaml": "<turned-down>"} {
		file, err := yamlfile.Read("../../../scenarios/helix/" + name)
		if err != nil {
			t.Fatal(err)
		}
		var lists prose.Lists
		node, _ := yamlfile.Lookup(file.Root, "lists")
		if err := file.DecodeNode(node, &lists); err != nil {
			t.Fatal(err)
		}
		lists["skill"], lists["mode"] = nil, nil
		book, err := prose.NewBook(file, lists, map[string]prose.Wording{"denied": {Says: []string{phrase}}})
		if err != nil {
			t.Fatal(err)
		}
		for _, negator := range english.Negators() {
			if !book["denied"].SaidIn(negator + " xsubject") {
				t.Errorf("%s: %s does not know %q", name, phrase, negator)
			}
		}
	}
}
