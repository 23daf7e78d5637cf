package handin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/bench/manual/video"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Submission is a manual cell as a person hands it in.
type Submission struct {
	// Runtime may be empty where the run has one manual runtime. Trial is 1 when unset.
	Scenario, Runtime string
	Trial             int
	// From is a folder or a zip. Reply and Video are files, and may be empty.
	From, Reply, Video string
	// Earlier are the turns of a conversation before its last, from the first on.
	Earlier []TurnFiles
	// Skill is the checkout that was used, for a workspace that does not say.
	Skill string
	By    string
}

// SharedVideo begins the warning about a video that other cells have too.
const SharedVideo = "its video was also handed in for "

// Gathered is what a person has so far. Its outcome is not redacted.
type Gathered struct {
	Outcome  outcome.Outcome
	received manual.Received
	warnings []string
}

// Gather reads a person's files, as Submit does, and records nothing. A file that cannot be read is an error.
func Gather(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files Submission) (Gathered, error) {
	gathered, err := gather(ctx, b, assignment, files)
	return gathered, cmp.Or(err, gathered.received.Unread)
}

func gather(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files Submission) (Gathered, error) {
	if err := checkTurns(assignment, files); err != nil {
		return Gathered{}, err
	}
	gathered, err := gatherTurn(ctx, b, assignment, TurnFiles{files.From, files.Reply}, files.saved())
	if err == nil {
		err = gathered.addTurns(ctx, b, assignment, files)
	}
	return gathered, err
}

func gatherTurn(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files TurnFiles, omit []string) (Gathered, error) {
	omit = slices.DeleteFunc(omit, func(name string) bool { return name == files.From })
	reply, warnings, err := bench.ReadReply(files.Reply)
	if err != nil {
		return Gathered{}, err
	}
	received, err := assignment.Receive(ctx, files.From, omit...)
	start := assignment.Staged().Start.Tree
	work := outcome.Outcome{Prompt: assignment.Prompt(), Start: start, End: b.Visible(received.Files, start), Reply: reply}
	return Gathered{work, received, warnings}, err
}

// handIn is a submission that is being made into a cell.
type handIn struct {
	Submission
	Gathered
	bench      *bench.Bench
	recording  *recordings.Recording
	assignment manual.Assignment
	cell       recordings.Cell
	// skill is the version that was used, if its files are available.
	skill *skill.Skill
}

// Submit grades a person's result, and adds it to a run as a further attempt.
// A submission that is refused writes nothing.
func Submit(ctx context.Context, b *bench.Bench, recording *recordings.Recording, submission Submission) (recordings.Cell, error) {
	h := &handIn{Submission: submission, bench: b, recording: recording}
	for _, step := range []func(context.Context) error{h.findCell, h.read, h.identifySkill} {
		if err := step(ctx); err != nil {
			return recordings.Cell{}, err
		}
	}
	if !h.assignment.Works() {
		return h.store(ctx, h.gradePreflight(), b.Redact(h.assignment.Staged(), h.Outcome))
	}
	graded, err := b.Grade(ctx, h.assignment.Scenario, h.Outcome, recording.Plan.Strict)
	if err != nil {
		return recordings.Cell{}, err
	}
	cell := graded.Cell(recording.Run, h.cell)
	if unread := h.received.Unread; unread != nil {
		// The checks saw the rest, but what was not read could change any of them.
		cell.Status, cell.Cause, cell.Detail = recordings.Error, outcome.Crash, b.Secrets.Text(unread.Error())
		cell.Tag, cell.Reason = "", ""
		if errors.Is(unread, tree.ErrLimit) {
			cell.Cause = outcome.Limit
		}
	}
	return h.store(ctx, cell, graded.Outcome)
}

// findCell finds the cell that is meant, which need not be in the plan.
func (h *handIn) findCell(context.Context) error {
	run, suite := h.recording.Run, h.bench.Suite
	if err := requireSameSuite(h.bench, run); err != nil {
		return err
	}
	scenario, err := suite.Find(h.Scenario)
	if err != nil {
		return err
	}
	if h.assignment, err = Assign(h.bench, scenario, manualRuntimeOf(run, h.Runtime)); err != nil {
		return err
	}
	if err := h.assignment.Refusal(); err != nil {
		return err
	}
	key := recordings.Key{Scenario: scenario.ID, Runtime: h.assignment.Name, Trial: cmp.Or(h.Trial, 1), Arm: recordings.WithSkill}
	h.cell = recordings.Cell{
		Key: key, Source: agent.FromPerson, Started: time.Now().UTC(),
		Versions:   recordings.Versions{Suite: suite.Hash, Inputs: scenario.Inputs()},
		Submission: &recordings.Submission{By: h.bench.Secrets.Text(h.By), Base: h.assignment.Runtime.Name},
	}
	whole := run
	whole.Shard = recordings.Shard{}
	planned, inPlan := run.Plan.Runtime(key.Runtime)
	trials := run.Plan.Trials
	if !h.assignment.Works() {
		trials = 1
	}
	switch {
	case inPlan && planned.Base != h.assignment.Runtime.Name:
		return fmt.Errorf("in run %s, %s is %s, and not %s", run.ID, key.Runtime, planned.Base, h.assignment.Runtime.Name)
	case key.Trial < 1 || key.Trial > trials:
		return fmt.Errorf("run %s has no trial %d of scenario %s", run.ID, key.Trial, key.Scenario)
	case whole.Has(key) && !run.Has(key):
		return fmt.Errorf("run %s is shard %s, and %s belongs to another; merge the shards, and submit to that run", run.ID, run.Shard, key)
	}
	return nil
}

func (h *handIn) read(ctx context.Context) (err error) {
	if h.Gathered, err = gather(ctx, h.bench, h.assignment, h.Submission); err != nil {
		return err
	}
	for _, warning := range h.warnings {
		h.warn(warning)
	}
	switch {
	case h.Reply == "" && !h.assignment.Works():
		return fmt.Errorf("scenario %s is judged by the reply alone; give it with --reply FILE", h.cell.Scenario)
	case h.Reply == "":
		h.warn("no reply was handed in, so the checks took it that nothing was said")
	}
	if h.assignment.Scenario.Conversation != nil {
		h.cell.Turns = len(h.Earlier) + 1
	}
	if h.recording.Plan.Chain && h.assignment.Scenario.Chain != "" {
		h.warn("the run is chained, but this cell began with the scenario's own start tree")
	}
	return nil
}

func (h *handIn) warn(text string) {
	h.cell.Warnings = append(h.cell.Warnings, h.bench.Secrets.Text(text))
}

// identifySkill records the version that was used: by the workspace's own
// evidence where there is any, and else by what the person says.
func (h *handIn) identifySkill(ctx context.Context) error {
	claim, err := h.claimedStamp(ctx)
	if err != nil || claim == nil {
		return err
	}
	// A stamp is a file of the workspace, in which the runtime may have written anything.
	redact := h.bench.Secrets.Text
	version := claim.Skill
	version.Name, version.Release = redact(version.Name), redact(version.Release)
	version.Commit, version.Hash = redact(version.Commit), redact(version.Hash)
	if other, differs := h.received.Installed(*claim); differs {
		h.warn("the SKILL.md in the workspace is not that of " + version.String())
		version = skill.Version{Name: version.Name, Hash: other}
	}
	if was := h.recording.Skill; was != nil && was.Hash != version.Hash {
		h.warn(fmt.Sprintf("it was made with %s (files %.7s), and the run with %s (files %.7s), so it will not count towards a release",
			version, version.Hash, was, was.Hash))
	}
	if h.skill != nil && h.skill.Version.Hash != version.Hash {
		h.skill = nil
	}
	h.cell.Versions.Skill, h.cell.Submission.Skill = version.Hash, &version
	return nil
}

// claimedStamp says which skill was used. It is the workspace's stamp,
// else --skill, else the run's skill, else the configured one, else nil.
func (h *handIn) claimedStamp(ctx context.Context) (claim *manual.Stamp, err error) {
	stamp, run := h.received.Stamp, h.recording.Run
	h.skill = skillOf(ctx, h.bench, run)
	if h.Skill != "" || run.Skill == nil && stamp == nil {
		if h.skill, err = h.bench.LoadSkill(ctx, h.Skill, ""); err != nil && !errors.Is(err, bench.ErrNoSkill) {
			return nil, err
		}
	}
	switch {
	case stamp != nil && h.Skill != "" && stamp.Skill.Hash != h.skill.Version.Hash:
		return nil, fmt.Errorf("%s was staged with %s (files %.7s), and %s now holds other files; "+
			"leave out --skill to record the one that was staged", h.From, stamp.Skill, stamp.Skill.Hash, h.Skill)
	case stamp != nil:
		return stamp, nil
	case h.skill != nil:
		claim = new(manual.StampOf(h.assignment.Staged(), h.skill))
	case run.Skill != nil:
		claim = &manual.Stamp{Skill: run.Skill.Version}
	default:
		h.warn("nothing says which version of the skill was used; give --skill DIR")
		return nil, nil
	}
	if h.Skill == "" {
		h.warn("the workspace does not say which skill it was staged with; it is taken to be " + claim.Skill.String())
	}
	return claim, nil
}

func (h *handIn) store(ctx context.Context, cell recordings.Cell, work outcome.Outcome) (_ recordings.Cell, err error) {
	var screencast *video.File
	if h.Video != "" {
		if screencast, err = video.Open(h.Video); err != nil {
			return recordings.Cell{}, err
		}
		defer screencast.Close()
		// Closing the file ends a long copy.
		stop := context.AfterFunc(ctx, func() { screencast.Close() })
		defer stop()
	}
	release, err := h.recording.Hold()
	if err != nil {
		return recordings.Cell{}, err
	}
	defer release()
	if screencast != nil {
		name := h.bench.Secrets.Text(filepath.Base(h.Video))
		cell.Submission.Video, err = h.recording.Store().PutVideo(name, screencast.Format, screencast)
	} else {
		cell.Submission.Video = h.earlierVideo(work)
	}
	if err != nil || ctx.Err() != nil {
		return recordings.Cell{}, cmp.Or(ctx.Err(), err)
	}
	if others := h.sharingVideo(cell); len(others) > 0 {
		cell.Warnings = append(cell.Warnings, SharedVideo+strings.Join(others, "; "))
	}
	return h.recording.Add(cell, &work)
}

// sharingVideo names the run's other cells that have the same video.
func (h *handIn) sharingVideo(cell recordings.Cell) (others []string) {
	if cell.Video() == nil {
		return nil
	}
	for other := range h.recording.Cells() {
		if other.Key != cell.Key && other.Video() != nil && other.Video().Same(*cell.Video()) {
			others = append(others, other.String())
		}
	}
	return others
}

// earlierVideo is that of the attempt before, if it left the same files with the same skill.
func (h *handIn) earlierVideo(work outcome.Outcome) *recordings.Video {
	last := h.recording.Cell(h.cell.Key)
	if last.Video() == nil || last.Versions.Skill != h.cell.Versions.Skill {
		return nil
	}
	was, err := h.recording.Store().WorkWithoutTranscript(last)
	sameReply := was.Reply == "" || was.Reply == work.Reply
	if err != nil || !sameReply || len(tree.Diff(was.End, work.End)) > 0 {
		return nil
	}
	return last.Video()
}

// gradePreflight learns from a reply whether the skill reached a manual runtime's model.
func (h *handIn) gradePreflight() recordings.Cell {
	suite, cell := h.bench.Suite, h.cell
	modes, headings := manual.Probe(suite, h.Outcome.Reply)
	var install outcome.Install
	seen := modes.Text + ", and " + headings.Text
	switch {
	case !modes.Enough || !headings.Enough:
		detail := seen + "; install the skill again, and ask in a new chat"
		install.Reach.Failure = &outcome.Failure{Cause: outcome.NotInstalled, Detail: detail}
	case modes.Given+headings.Given > 0:
		install.Reach.Seen = seen
	}
	if h.skill != nil {
		install.Skill = h.skill.Tree
	}
	cell.Checks, _ = suite.Grade(suite.Preflight, verify.Input{Install: install}, false)
	// Where the skill's files are not available, the earlier results for them are kept.
	for _, was := range h.recording.Cell(cell.Key).Checks {
		skippedNow := func(now verify.Result) bool { return now.ID == was.ID && now.Status == verify.Skip }
		if i := slices.IndexFunc(cell.Checks, skippedNow); i >= 0 {
			cell.Checks[i] = was
		}
	}
	cell.Status = recordings.StatusOf(cell.Checks.Status())

	gaps := h.recording.Gaps
	gap := slices.IndexFunc(gaps, func(gap scenarios.Gap) bool { return gap.Tag == h.assignment.Runtime.CatalogGap })
	failure := cmp.Or(install.Reach.Failure, bench.SkillFailure(cell.Checks))
	lacksOnlyCatalog := modes.Enough && !headings.Enough && len(cell.Faults()) == 1
	switch {
	case gap >= 0 && lacksOnlyCatalog:
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gaps[gap].Tag, gaps[gap].Reason
	case failure != nil:
		cell.Status, cell.Cause, cell.Detail = recordings.Fail, failure.Cause, failure.Detail
	case cell.Status == recordings.Skipped:
		cell.Reason = recordings.NothingApplies
	}
	return cell
}
