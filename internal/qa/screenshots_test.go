package qa

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

func TestOldScreenshotsGoUnlessSomethingCitesThem(t *testing.T) {
	root := projecttest.Folder(t, map[string]string{"README": ""})
	projecttest.Sh(t, root, `mkdir -p data/qa/screenshots; cd data/qa/screenshots
		touch -t 200001010000 open.png closed.png last.png unused.png notes.txt; touch new.png`)
	issue := func(name string) bees.Issue {
		return bees.Issue{Title: name, ExternalRef: "shop/" + name, Body: "Screenshot: " + name + ".png"}
	}
	requests := []bees.Request{{Issue: issue("open")}, {Issue: issue("closed")}, {Issue: issue("closed"), Reason: "fixed"}}
	if _, err := bees.Apply(t.Context(), root, requests); err != nil {
		t.Fatal(err)
	}
	p, err := Open(root, config.Config{}, root+"/data")
	if err != nil {
		t.Fatal(err)
	}
	failed := worker.Result{Steps: []worker.Step{{Screenshot: "data/qa/screenshots/last.png"}}}
	if err := p.save(Report{Root: p.Root, Scenarios: []worker.Result{failed}}); err != nil {
		t.Fatal(err)
	}
	p.pruneScreenshots()
	projecttest.Sh(t, root, `cd data/qa/screenshots; [ "$(echo *)" = "last.png new.png notes.txt open.png" ]`)
}
