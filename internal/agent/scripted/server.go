package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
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
	// Tools names the tools that it offers.
	Tools []string
}

// Serve starts a model on a free port of the loopback interface.
func Serve(play Play) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the scripted model: %w", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), play: play, steps: play.steps(), lastSaid: "Done."}
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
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

// ServeHTTP answers one request to the model.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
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
	choice, _ := body["tool_choice"].(object)
	if choice["type"] == "function" {
		return response{id: "0", text: "Done."} // a side request for a value, such as the session's title
	}
	var text strings.Builder
	writeStrings(&text, body)
	key := header.Get("X-Api-Key") + strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	defer s.mu.Unlock()
	request := Request{Key: key, Text: text.String(), Tools: toolNames(body)}
	s.requests = append(s.requests, request)
	if len(request.Tools) == 0 && !s.play.NoTools {
		return response{id: "0", text: "Done."} // a side request, such as for the session's name, takes no step
	}
	return s.next(request.Text)
}

// toolNames lists the tools of a request, which may be in namespaces, or among the items of its input.
func toolNames(parent object) (names []string) {
	input, _ := parent["input"].([]any)
	for _, item := range input {
		item, _ := item.(object)
		names = append(names, toolNames(item)...)
	}
	tools, _ := parent["tools"].([]any)
	for _, tool := range tools {
		tool, _ := tool.(object)
		if tool["tools"] != nil {
			names = append(names, toolNames(tool)...)
			continue
		}
		function, _ := tool["function"].(object)
		names = append(names, fmt.Sprint(cmp.Or(tool["name"], function["name"], tool["type"])))
	}
	return names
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
	switch step.Fault {
	case Quota:
		message = "scripted fault: you exceeded your current quota"
	case "429":
		message += ": rate limit reached"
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
