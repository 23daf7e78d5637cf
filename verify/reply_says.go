package verify

import (
	"errors"

	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// replySaysRule asks that the reply says one of the vocabulary's meanings.
type replySaysRule struct {
	// Meaning is its name in vocabulary.yaml.
	Meaning string `yaml:"meaning"`
	// Expected finishes "expected ..." in a failure.
	Expected string `yaml:"expected"`
	// Modes are what `<mode>` stands for in the meaning's phrases.
	Modes []string `yaml:"modes" allow:"empty"`
	// OrCalled lets a call of the skill in one of the modes stand for the words.
	OrCalled bool `yaml:"or_called"`

	meaning prose.Meaning
	route   routeRule
}

func (r *replySaysRule) Prepare(suite SuiteData) (err error) {
	if r.Meaning == "" || r.Expected == "" {
		return errors.New("give the meaning to look for, and what is expected in a few words")
	}
	if r.meaning, err = suite.meaning(r.Meaning, r.Modes...); err != nil || !r.OrCalled {
		return err
	}
	r.route.Modes = r.Modes
	return r.route.Prepare(suite)
}

func (r *replySaysRule) judge(work *Work, t *tally) {
	reply, err := replySentences(work.Outcome.Reply, work.Prompt)
	if err != nil {
		t.fail(InReply, 0, "%v; expected %s", err, r.Expected)
		return
	}
	seen := findMeaning(reply, r.meaning)
	if seen.stance != prose.Said && r.OrCalled && r.route.called(work, t) {
		return
	}
	seen.note(t, r.Expected)
}
