package verify

import (
	"errors"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
)

// verifiableRule asks that a machine could decide each acceptance criterion of the new artifacts of some types.
type verifiableRule struct {
	// Types are the types of artifact whose criteria are judged.
	Types            []string `yaml:"types"`
	criterion.Format `yaml:",inline"`

	types []*artifact.Type
}

func (r *verifiableRule) Prepare(suite SuiteData) (err error) {
	if len(r.Under) == 0 {
		return errors.New("under must list the headings of acceptance criteria")
	}
	r.types, err = typesNamed(suite, r.Types...)
	return err
}

func (r *verifiableRule) judge(work *Work, t *tally) {
	docs := plansWritten(work, t, r.types...)
	judge := r.NewJudge(work.After(), docs)
	for _, doc := range docs {
		for _, c := range r.Criteria(doc) {
			proof := judge.Proof(doc, c)
			switch {
			case proof.What == "":
				t.fail(doc.Path, c.Line, "names no file, section, search pattern or command with its result%s: %s",
					proof.Miss, quote(c.Words.Text))
			case proof.Form != "":
				t.deviate(doc.Path, c.Line, "the criterion refers to %s by %s", proof.What, proof.Form)
			default:
				t.pass(doc.Path, c.Line, "can be decided by %s", proof.What)
			}
		}
	}
	if len(docs) > 0 && len(t.passes)+len(t.deviations)+len(t.faults) == 0 {
		t.fail(docs[0].Path, 1, "no list item or table row stands under a heading with %s", quote(r.Under[0]))
	}
}
