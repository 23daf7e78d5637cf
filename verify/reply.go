package verify

import "github.com/helix-bench/helix-bench/internal/prose"

func ownWords(text, _ string) []prose.Sentence { return prose.Read(text) }

// noteSaid notes the first sentence of a reply that says a thing.
func noteSaid(reply []prose.Sentence, meaning prose.Meaning, t *tally) bool {
	for _, sentence := range reply {
		if stance, line := meaning.In(sentence); stance == prose.Said {
			t.pass(InReply, line, "%s", sentence.Text)
			return true
		}
	}
	return false
}
