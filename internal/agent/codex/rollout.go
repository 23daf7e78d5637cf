package codex

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// rollouts are the program's records of its threads, a file each. They hold what its events leave out: the model,
// the usage of each request, the work of subagents, a skill that the prompt names, and the kind of an error.
type rollouts struct {
	dir string
	// offsets say how far each file has been read.
	offsets map[string]int64
}

// openRollouts starts after what earlier turns recorded.
func openRollouts(dir string) rollouts {
	r := rollouts{dir: dir, offsets: map[string]int64{}}
	for _, name := range r.files() {
		if info, err := os.Stat(name); err == nil {
			r.offsets[name] = info.Size()
		}
	}
	return r
}

func (r rollouts) files() []string {
	names, _ := fs.Glob(os.DirFS(r.dir), "*/*/*/rollout-*.jsonl")
	for i, name := range names {
		names[i] = filepath.Join(r.dir, name)
	}
	return names
}

// record is a line of a rollout.
type record struct {
	Type    string
	Payload struct {
		Type, Model, Role string
		// Thread is whose record it is. A subagent's file starts with a copy of its parent's history.
		Thread  string `json:"thread_id"`
		Usage   usage
		Content []struct{ Text string }
		Output  json.RawMessage
		Item    recordedItem
		Error   struct {
			Info json.RawMessage `json:"codex_error_info"`
		}
	}
}

type recordedItem struct {
	ID, Type, Status, Phase, Kind string

	Content []struct{ Text string }
	Command []string
	Output  string `json:"aggregated_output"`
	Changes map[string]struct{}
}

var injectedSkill = lazy.MustCompile(`^<skill>\s*<name>(?:[^<]*:)?([^<:]+)</name>`)

// catchUp takes in what the program has recorded since the last call.
func (p *parser) catchUp() {
	offsets := p.rollouts.offsets
	for _, name := range p.rollouts.files() {
		offsets[name] = cli.ReadRecords(name, offsets[name], func(r *record) { p.record(name, r) })
	}
}

func (p *parser) record(file string, r *record) {
	isFileOf := func(thread string) bool { return thread != "" && strings.HasSuffix(file, thread+".jsonl") }
	isOwn := isFileOf(r.Payload.Thread)
	switch {
	case r.Type == "token_usage_record" && isOwn:
		p.log.Spend(r.Payload.Usage.split())
	case strings.HasSuffix(r.Payload.Type, "_call_output"):
		// A command that seems to have met the sandbox has no event. Its output is here, in JSON or in JSON within JSON.
		output := strings.NewReplacer(`\\n`, "\n", `\n`, "\n").Replace(string(r.Payload.Output))
		p.sawSkill = p.sawSkill || p.setup.ShowsSkill(output)
	case isFileOf(p.log.Conversation):
		p.mainRecord(r)
	case r.Payload.Type == "item_completed" && isOwn:
		r.Payload.Item.recordWork(p.log)
	}
}

func (p *parser) mainRecord(r *record) {
	payload, item := r.Payload, r.Payload.Item
	switch {
	case r.Type == "turn_context":
		p.log.Model, p.log.ReportsSkills = payload.Model, true
	case payload.Type == "task_complete":
		p.errorInfo = payload.Error.Info
	case payload.Role == "user" && len(payload.Content) > 0:
		if found := injectedSkill.FindStringSubmatch(payload.Content[0].Text); found != nil {
			p.log.UseSkill("prompt", found[1])
		}
	case item.Type == "AgentMessage" && item.Phase == "final_answer":
		var text strings.Builder
		for _, part := range item.Content {
			text.WriteString(part.Text)
		}
		p.answers = append(p.answers, text.String())
	case item.Type == "SubAgentActivity" && item.Kind == "started":
		p.log.Call(outcome.Event{ID: item.ID, Tool: "spawn_agent", Action: outcome.Other})
		p.log.Result(item.ID, "", false)
	}
}

// recordWork records a subagent's command or patch.
func (it recordedItem) recordWork(log *cli.Log) {
	switch {
	case it.Type == "CommandExecution" && len(it.Command) > 0:
		log.Call(outcome.Event{ID: it.ID, Tool: "shell", Action: outcome.Shell, Target: it.Command[len(it.Command)-1]})
	case it.Type == "FileChange":
		log.Patch(it.ID, slices.Sorted(maps.Keys(it.Changes)))
	}
	log.Result(it.ID, it.Output, it.Status != "completed")
}

// classify explains a failed turn by the kind of error that was recorded,
// which is a name, or an object that maps a name to an HTTP status.
func classify(message string, info json.RawMessage) *outcome.Failure {
	var kind string
	var detailed map[string]struct {
		Status int `json:"http_status_code"`
	}
	cli.Decode(info, &kind)
	cli.Decode(info, &detailed)
	status := 0
	for name, detail := range detailed {
		kind, status = name, detail.Status
	}
	failure := cli.RequestFailure(status, message)
	switch kind {
	case "unauthorized":
		return outcome.Fail(outcome.Auth, message)
	case "usage_limit_exceeded":
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case "rate_limit_exceeded":
		failure.Cause = outcome.RateLimit
		failure.ClearsIn(failure.RetryAfter)
	case "server_overloaded", "internal_server_error", "response_stream_disconnected":
		failure.Outage = failure.Cause == outcome.Provider
	}
	if strings.HasPrefix(message, "Missing environment variable") {
		return outcome.Fail(outcome.Auth, message)
	}
	return failure
}
