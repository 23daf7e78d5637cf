// Package program finds the outside programs that helix-bench uses, apart from agents, and says how to install them.
package program

import "github.com/helix-bench/helix-bench/internal/system/proc"

// Program is one outside program.
type Program struct {
	Name string
	// executables are the names under which it may be installed.
	executables  []string
	debian, brew string
}

// Git stages every workspace.
func Git() Program { return Program{"git", []string{"git"}, "apt install git", "brew install git"} }

// Bubblewrap confines an agent's writes.
func Bubblewrap() Program {
	return Program{"bubblewrap", []string{"bwrap"}, "apt install bubblewrap", "none, as it needs Linux"}
}

// ForReels lists the programs that film a tape.
func ForReels() []Program {
	browsers := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	}
	return []Program{
		{"vhs", []string{"vhs"}, "go install github.com/charmbracelet/vhs@v0.10.0", "brew install vhs"},
		{"ttyd", []string{"ttyd"}, "a binary from github.com/tsl0922/ttyd/releases", "brew install ttyd"},
		{"ffmpeg", []string{"ffmpeg"}, "apt install ffmpeg", "brew install ffmpeg"},
		{"browser", browsers, "apt install chromium", "brew install --cask google-chrome"},
	}
}

// Path is where the program is installed, or "" if it is not.
func (p Program) Path() string {
	for _, name := range p.executables {
		if path, err := proc.Find(name); err == nil {
			return path
		}
	}
	return ""
}

// Install says how to get the program.
func (p Program) Install() string { return "Debian: " + p.debian + "; Homebrew: " + p.brew }
