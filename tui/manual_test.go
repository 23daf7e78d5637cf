package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/board"
	"github.com/helix-bench/helix-bench/tui/internal/comparison"
	"github.com/helix-bench/helix-bench/tui/internal/coverage"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/parity"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/sitting"
	"github.com/helix-bench/helix-bench/tui/internal/spotcheck"
)

const (
	manual = "../docs/workbench.md"
	// generated stands before the key reference, which ends the manual.
	generated = "<!-- The rest is generated: HELIX_BENCH_UPDATE=1 go test ./tui -run Manual -->\n"
)

// screens lists every screen: the first of each tab, and those that open above one.
func screens(m model) []screen.Screen {
	var all []screen.Screen
	for _, tab := range m.tabs {
		all = append(all, tab.screens[0])
	}
	return append(all,
		scenario.New(m.session, nil, recordings.Key{}, m.session.Choice),
		parity.New(m.session, nil, recordings.ScenarioInfo{}),
		comparison.OfRuns(m.session, "", ""),
		m.tabs[6].screens[0].(*board.Lanes).Card(),
		coverage.New(m.session, nil),
		sitting.New(m.session, nil, recordings.Key{}),
		spotcheck.New(m.session, nil, recordings.Key{}),
	)
}

// keyReference has the keys that all screens share, and then each screen's own.
func keyReference(m model) string {
	shared := slices.Concat(m.globalKeys().Bindings, keys.Move(nil).Bindings)
	var text strings.Builder
	table := func(title string, bindings []keys.Binding) {
		fmt.Fprintf(&text, "\n### %s keys\n\n| Keys | Action |\n|---|---|\n", title)
		for _, b := range bindings {
			fmt.Fprintf(&text, "| `%s` | %s |\n", strings.Join(b.Names(), "` `"), b.Help)
		}
	}
	table("Common", shared)
	for _, s := range screens(m) {
		var own []keys.Binding
		for _, group := range s.Keys() {
			own = append(own, group.Bindings...)
		}
		table(s.Keys()[0].Title, slices.DeleteFunc(own, func(b keys.Binding) bool {
			return slices.ContainsFunc(shared, func(other keys.Binding) bool { return other.Keys == b.Keys && other.Help == b.Help })
		}))
	}
	return text.String()
}

func TestTheManualListsTheKeys(t *testing.T) {
	text, err := os.ReadFile(manual)
	written, _, found := strings.Cut(string(text), generated)
	if err != nil || !found {
		t.Fatalf("the manual has no place for the keys: %v", err)
	}
	testenv.Current(t, manual, written+generated+keyReference(newModel(t, newBench(t), 80, 24)))
}

func TestEveryActionHasAKeyOfItsOwnThatATapeCanType(t *testing.T) {
	m := newModel(t, newBench(t), 80, 24)
	for _, s := range screens(m) {
		title, taken := s.Keys()[0].Title, map[string]string{}
		for _, group := range append(s.Keys(), m.globalKeys()) {
			for _, b := range group.Bindings {
				names := strings.Fields(b.Keys)
				if first := names[0]; b.Help == "" || b.Do == nil || first == "home" || first == "end" || len(first) > 1 && first[0] == 'f' {
					t.Errorf("%s: %q lacks its help, its handler or an ordinary key", title, b.Keys)
				}
				for _, name := range names {
					if other, twice := taken[name]; twice {
						t.Errorf("%s: %s is both %q and %q", title, name, other, b.Help)
					}
					taken[name] = b.Help
				}
			}
		}
	}
}
