package prose

import "github.com/helix-bench/helix-bench/internal/textfile"

// Read returns the sentences of a text.
func Read(text string) []Sentence { return Sentences(textfile.Decode(text), 1) }
