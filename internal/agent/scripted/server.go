package scripted

import (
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

	mu       sync.Mutex
	player   *player
	requests []Request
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
	s := &Server{URL: "http://" + listener.Addr().String(), player: newPlayer(play)}
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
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
	wire := s.player.play.Wire
	if r.URL.Host != "" { // a request to a proxy
		http.Error(w, "a rehearsal has no network", http.StatusForbidden)
		return
	}
	if r.Method != http.MethodPost || r.URL.Path != wire.route() {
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
	streamed, _ := body["stream"].(bool)
	switch {
	case answer.fault == nil && !streamed:
		writeJSON(w, http.StatusOK, wire.whole(answer, model))
	case answer.fault == nil:
		stream(w, wire.events(answer, model))
	case answer.fault.Hang:
		<-r.Context().Done()
	case answer.fault.Fault == Cut:
		stream(w, wire.events(response{}, model)[:1])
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
		return response{text: "Done."} // a side request, such as for the session's name, takes no step
	}
	return s.player.next(text.String())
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
	kind, message := "api_error", "scripted fault "+step.Fault
	status := step.status()
	switch {
	case step.Fault == Quota:
		kind, message = "insufficient_quota", "scripted fault: you exceeded your current quota"
	case status == http.StatusUnauthorized:
		kind = "authentication_error"
	case status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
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
