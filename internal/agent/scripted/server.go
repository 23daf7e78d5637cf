package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// requestLimit is generous, since each request repeats the whole conversation.
const requestLimit = 64 << 20

// Server is the model of one conversation.
type Server struct {
	// URL has no path.
	URL  string
	http *http.Server
	play Play

	mu       sync.Mutex
	requests []Request
	steps    []Step
	// calls is what is left of the current step.
	calls []Call
	// unsaid is the text for the next response, and lastSaid that of the latest one that had any.
	unsaid            []string
	lastSaid          string
	responses, faults int
}

// Request is what the model was sent.
type Request struct {
	// Key is the credential that came with it.
	Key string
	// Text is every string in it, each on a line or lines of its own.
	Text string
}

// Serve starts a model on a free port of the loopback interface.
func Serve(play Play) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the scripted model: %w", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), play: play, steps: play.steps(), lastSaid: "Done."}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server, and drops any request that hangs.
func (s *Server) Close() { _ = s.http.Close() }

// Requests returns what the model has been sent so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Host != "" { // a request to a proxy
		http.Error(w, "a rehearsal has no network", http.StatusForbidden)
		return
	}
	if r.Method != http.MethodPost || r.URL.Path != string(s.play.Wire) {
		http.NotFound(w, r)
		return
	}
	var body object
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, requestLimit)).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := s.answer(r.Header, body)
	model, _ := body["model"].(string)
	whole, events := s.play.Wire.encode(answer, model)
	switch {
	case answer.fault == nil && body["stream"] != true:
		writeJSON(w, http.StatusOK, whole)
	case answer.fault == nil:
		stream(w, events)
	case answer.fault.Hang:
		<-r.Context().Done()
	case answer.fault.Fault == Cut:
		stream(w, events[:1])
		panic(http.ErrAbortHandler) // how a handler drops its connection
	default:
		writeJSON(w, answer.fault.status(), errorBody(*answer.fault))
	}
}

func (s *Server) answer(header http.Header, body object) response {
	var text strings.Builder
	writeStrings(&text, body)
	key := header.Get("X-Api-Key") + strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, Request{Key: key, Text: text.String()})
	tools, _ := body["tools"].([]any)
	if len(tools) == 0 {
		return response{id: "0", text: "Done."} // a side request, such as for the session's name, takes no step
	}
	return s.next(text.String())
}

func writeStrings(text *strings.Builder, value any) {
	switch value := value.(type) {
	case string:
		text.WriteString(value + "\n")
	case []any:
		for _, item := range value {
			writeStrings(text, item)
		}
	case object:
		for _, item := range value {
			writeStrings(text, item)
		}
	}
}

// errorBody is an error in a shape that both providers' clients read.
func errorBody(step Step) object {
	kinds := map[string]string{"401": "authentication_error", "429": "rate_limit_error", Quota: "insufficient_quota"}
	kind := cmp.Or(kinds[step.Fault], "api_error")
	message := "scripted fault " + step.Fault
	if step.Fault == Quota {
		message = "scripted fault: you exceeded your current quota"
	}
	return object{"type": "error", "error": object{"type": kind, "code": kind, "message": message}}
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// stream sends server-sent events. A nil one is the closing mark of chat completions.
func stream(w http.ResponseWriter, events []object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"].(string); ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		data := []byte("[DONE]")
		if event != nil {
			data, _ = json.Marshal(event)
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	_ = http.NewResponseController(w).Flush()
}

// Wire is a provider's protocol, named by its route.
type Wire string

// The protocols. Anthropic's counts cached tokens apart from input, and OpenAI's two count them within it.
const (
	Messages    Wire = "/v1/messages"
	Responses   Wire = "/v1/responses"
	Completions Wire = "/v1/chat/completions"
)

// object is a JSON object in a request or response.
type object = map[string]any

// response is the answer to one request: a fault, or text and at most one call.
type response struct {
	fault    *Step
	id, text string
	call     *Call
	usage    outcome.Usage
}

// encode gives a response in one piece, and the same as a stream.
func (w Wire) encode(r response, model string) (whole object, events []object) {
	switch w {
	case Messages:
		return r.messages(model)
	case Responses:
		return r.responses(model)
	}
	return r.completions(model)
}

func (r response) messages(model string) (whole object, events []object) {
	content := []object{}
	message := func(stop any, output int64) object {
		return object{
			"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": model, "content": content, "stop_reason": stop,
			"usage": object{"input_tokens": r.usage.Input, "cache_read_input_tokens": r.usage.CacheRead, "output_tokens": output},
		}
	}
	events = []object{{"type": "message_start", "message": message(nil, 0)}}
	// A block starts empty, and a delta fills in one of its fields.
	add := func(empty, delta object, field string, value any) {
		events = append(events,
			object{"type": "content_block_start", "index": len(content), "content_block": maps.Clone(empty)},
			object{"type": "content_block_delta", "index": len(content), "delta": delta},
			object{"type": "content_block_stop", "index": len(content)})
		empty[field] = value
		content = append(content, empty)
	}
	if r.text != "" {
		add(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "text", r.text)
	}
	stop := "end_turn"
	if r.call != nil {
		stop = "tool_use"
		add(object{"type": "tool_use", "id": "toolu_" + r.id, "name": r.call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": r.call.Input}, "input", json.RawMessage(r.call.Input))
	}
	last := object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": r.usage.Output}}
	return message(stop, r.usage.Output), append(events, last, object{"type": "message_stop"})
}

func (r response) responses(model string) (whole object, events []object) {
	var items []object
	if r.text != "" {
		items = append(items, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}})
	}
	call := r.call
	switch {
	case call == nil:
	case call.Freeform:
		items = append(items, object{"type": "custom_tool_call", "call_id": "call_" + r.id, "name": call.Tool, "input": call.Input})
	default:
		item := object{"type": "function_call", "call_id": "call_" + r.id, "name": call.Tool, "arguments": call.Input}
		// The tools of an MCP server are in a namespace, which a script writes before a dot.
		if namespace, name, ok := strings.Cut(call.Tool, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		items = append(items, item)
	}
	events = []object{{"type": "response.created", "response": object{"id": "resp_" + r.id}}}
	for _, item := range items {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	whole = object{"id": "resp_" + r.id, "model": model, "output": items, "usage": r.openAIUsage("input_tokens", "output_tokens")}
	return whole, append(events, object{"type": "response.completed", "response": whole})
}

func (r response) completions(model string) (whole object, events []object) {
	message := object{"role": "assistant", "content": r.text}
	finish := "stop"
	if r.call != nil {
		finish = "tool_calls"
		function := object{"name": r.call.Tool, "arguments": r.call.Input}
		message["tool_calls"] = []object{{"index": 0, "id": "call_" + r.id, "type": "function", "function": function}}
	}
	chunk := func(choice object) object {
		return object{"id": "chat_" + r.id, "model": model, "choices": []object{choice}}
	}
	whole = chunk(object{"index": 0, "message": message, "finish_reason": finish})
	whole["usage"] = r.openAIUsage("prompt_tokens", "completion_tokens")
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": finish})
	last["usage"] = whole["usage"]
	return whole, []object{chunk(object{"index": 0, "delta": message}), last, nil}
}

// openAIUsage is given a protocol's names for the two counts.
func (r response) openAIUsage(input, output string) object {
	return object{
		input: r.usage.Input + r.usage.CacheRead, input + "_details": object{"cached_tokens": r.usage.CacheRead},
		output: r.usage.Output, "total_tokens": r.usage.Tokens(),
	}
}
