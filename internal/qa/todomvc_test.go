package qa

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// breakage is an edit to one of the app's scripts.
type breakage struct{ file, old, new string }

// runTodoMVC runs the stories against the plain JavaScript app of npm's todomvc package.
func runTodoMVC(t *testing.T, scenario string, broken breakage) (*Project, Report) {
	t.Helper()
	server := testenv.Tool(t, "playwright-mcp")
	app := filepath.Join(filepath.Dir(server), "../todomvc/examples/vanillajs")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(app)))
	if broken.file != "" {
		script, err := os.ReadFile(filepath.Join(app, "js", broken.file))
		if !bytes.Contains(script, []byte(broken.old)) {
			t.Fatalf("%s has no %q: %v", broken.file, broken.old, err)
		}
		mux.HandleFunc(path.Join("/js", broken.file), func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(bytes.ReplaceAll(script, []byte(broken.old), []byte(broken.new)))
		})
	}
	site := httptest.NewServer(mux)
	defer site.Close()

	story, err := os.ReadFile("testdata/todomvc.md")
	if err != nil {
		t.Fatal(err)
	}
	root := projecttest.Folder(t, map[string]string{"docs/user-stories/todos.md": string(story)})
	// The app does all its work at once, so there is little to wait for.
	settings := config.QA{Wait: "300ms", StepTimeout: "3m", Browser: config.Browser{Server: server, Chromium: testenv.Tool(t, "chromium")}}
	project, err := Open(root, config.Config{QA: settings}, filepath.Join(root, ".helix-bench"))
	if err != nil {
		t.Fatal(err)
	}
	report, err := project.Run(t.Context(), Request{BaseURL: site.URL, Scenario: scenario, Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	return project, report
}

func TestProseStoriesPassOnTodoMVC(t *testing.T) {
	_, report := runTodoMVC(t, "", breakage{})
	for _, result := range report.Scenarios {
		if result.Status != worker.Pass {
			t.Errorf("%s: %s: %s", result.Name, result.Status, result.Message)
		}
	}
	if len(report.Scenarios) != 6 {
		t.Errorf("%d scenarios ran", len(report.Scenarios))
	}
}

func TestEachStoryFailsWhenItsBehaviourIsBroken(t *testing.T) {
	for scenario, broken := range map[string]breakage{
		"Add":    {"store.js", "todos.push(updateData);", "todos.push(updateData, updateData);"},
		"Tick":   {"controller.js", "that.toggleComplete(item.id, item.completed);", ""},
		"Rename": {"controller.js", "that.editItemSave(item.id, item.title);", "that.editItemCancel(item.id);"},
		"Filter": {"controller.js", "that.model.read({ completed: false }, function", "that.model.read(function"},
		"Delete": {"controller.js", "that.removeItem(item.id);", ""},
		"Reload": {"store.js", "if (!localStorage[name])", "if (true)"},
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			project, report := runTodoMVC(t, scenario, broken)
			result := report.Scenarios[0]
			if result.Status != worker.Fail || len(report.Issues) != 1 {
				t.Fatalf("%s: %s; %d issues", result.Status, result.Message, len(report.Issues))
			}
			t.Log(result.Message)
			_, cited, _ := strings.Cut(report.Requests[0].Issue.Body, "\nScreenshot: ")
			cited, _, _ = strings.Cut(cited, "\n")
			if image, err := os.ReadFile(filepath.Join(project.Root, cited)); !bytes.HasPrefix(image, []byte("\x89PNG")) {
				t.Errorf("the issue cites %q: %v", cited, err)
			}
		})
	}
}
