package doctor

import (
	"errors"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// tool is an outside program that is no runtime.
type tool struct {
	name, use string
	// programs are the names under which it may be installed.
	programs     []string
	debian, brew string
	required     bool
	// works, unless nil, says why the program cannot be used though it is there.
	works func() error
}

const forReels = "reels"

func tools() []tool {
	return []tool{
		{name: "git", use: "every workspace", programs: []string{"git"}, debian: "apt install git", brew: "brew install git", required: true},
		{
			name: "bubblewrap", use: "keeping an agent's writes in its workspace", programs: []string{"bwrap"},
			debian: "apt install bubblewrap", brew: "none, as it needs Linux", works: new(child.Jail).Check,
		},
		{name: "vhs", use: forReels, programs: []string{"vhs"}, debian: "go install github.com/charmbracelet/vhs@v0.10.0", brew: "brew install vhs"},
		{name: "ttyd", use: forReels, programs: []string{"ttyd"}, debian: "a binary from github.com/tsl0922/ttyd/releases", brew: "brew install ttyd"},
		{name: "ffmpeg", use: forReels, programs: []string{"ffmpeg"}, debian: "apt install ffmpeg", brew: "brew install ffmpeg"},
		{
			name: "browser", use: forReels, debian: "apt install chromium", brew: "brew install --cask google-chrome",
			programs: []string{
				"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
				"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
			},
		},
	}
}

// Filming says which of the programs that reels need are missing, and how to
// install them. VHS would download a browser where it finds none.
func Filming() error {
	var missing []string
	for _, t := range tools() {
		if t.use != forReels && !t.required {
			continue
		}
		if item := t.find(); item.Status != Pass {
			missing = append(missing, item.Name+" ("+item.Install+")")
		}
	}
	if len(missing) > 0 {
		return errors.New("filming needs " + strings.Join(missing, ", and "))
	}
	return nil
}

// findTools starts no runtime; whether one is logged in is the preflight's business.
func findTools(runtimes registry.Registry) (items []Item) {
	for _, t := range tools() {
		items = append(items, t.find())
	}
	for _, name := range runtimes.Names() {
		entry, err := runtimes.Get(name, false)
		switch missing := runtimes.Locate(name); {
		case err != nil:
			items = append(items, Tools.item(name, Fail, "%v", err))
		case !entry.NeedsSkill && entry.Base != registry.Command:
		case missing != nil:
			items = append(items, Tools.item(name, Missing, "%v", missing))
		default:
			items = append(items, Tools.item(name, Pass, "installed"))
		}
	}
	return items
}

func (t tool) find() Item {
	for _, program := range t.programs {
		found, err := proc.Find(program)
		if err != nil {
			continue
		}
		if t.works != nil {
			if err := t.works(); err != nil {
				return Tools.item(t.name, Warn, "%v", err)
			}
		}
		return Tools.item(t.name, Pass, "%s", found)
	}
	item := Tools.item(t.name, Missing, "not found; it is needed for %s", t.use)
	if item.Install = "Debian: " + t.debian + "; Homebrew: " + t.brew; t.required {
		item.Status = Fail
	}
	return item
}
