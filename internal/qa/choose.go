package qa

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// skipTag skips a scenario, unless the request selects that very tag.
const skipTag = "@skip"

// asTags gives each name its @, which a command line may leave out.
func asTags(names []string) (tags []string) {
	for _, name := range names {
		tags = append(tags, "@"+strings.TrimPrefix(strings.TrimSpace(name), "@"))
	}
	return tags
}

// firstOf returns the first of a scenario's tags that is among the given ones, or "".
func firstOf(plan worker.Plan, tags []string) string {
	at := slices.IndexFunc(plan.Scenario.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
	if at < 0 {
		return ""
	}
	return plan.Scenario.Tags[at]
}

// choose keeps the scenarios that the request selects, and marks those that it skips. Something has to be left to run.
func (r *run) choose(all []worker.Plan) error {
	selecting, skipping := asTags(r.request.Tags), asTags(r.request.SkipTags)
	if err := r.checkSelection(all, selecting, skipping); err != nil {
		return err
	}
	if !slices.Contains(selecting, skipTag) {
		skipping = append(skipping, skipTag)
	}
	for _, plan := range all {
		hasName := r.request.Scenario == "" || r.request.Scenario == plan.Scenario.Name
		if hasName && (len(selecting) == 0 || firstOf(plan, selecting) != "") {
			plan.SkippedBy = firstOf(plan, skipping)
			r.plans = append(r.plans, plan)
		}
	}
	switch {
	case len(r.plans) == 0:
		return errors.New("no scenario has both that name and that tag")
	case !slices.ContainsFunc(r.plans, func(plan worker.Plan) bool { return plan.SkippedBy == "" }):
		return errors.New("every chosen scenario is skipped by a tag such as " + r.plans[0].SkippedBy + ", so nothing would run")
	}
	return nil
}

// checkSelection refuses a name or a tag that selects nothing. A tag that skips nothing only gets a note.
func (r *run) checkSelection(all []worker.Plan, selecting, skipping []string) error {
	var names, tags []string
	for _, plan := range all {
		names, tags = append(names, plan.Scenario.Name), append(tags, plan.Scenario.Tags...)
	}
	slices.Sort(tags)
	tags = slices.Compact(tags)
	if r.request.Scenario != "" && !slices.Contains(names, r.request.Scenario) {
		return suggest.Unknown("scenario", r.request.Scenario, names)
	}
	for _, tag := range selecting {
		if len(tags) == 0 {
			return fmt.Errorf("no scenario has the tag %s, or any other", tag)
		}
		if !slices.Contains(tags, tag) {
			return suggest.Unknown("tag", tag, tags)
		}
	}
	for _, tag := range skipping {
		if !slices.Contains(tags, tag) {
			r.note("no scenario is tagged %s, so --skip-tag skipped nothing for it", tag)
		}
	}
	return nil
}
