// Package providers stands in for Anthropic, OpenAI, GitHub and any gateway, so that tests can run the real
// agent CLIs as a paid run does. It is a proxy on loopback that forwards nothing, with the scripted model behind it.
package providers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// object is a JSON object.
type object = map[string]any

// Providers are all the hosts that a program may ask for.
type Providers struct {
	// Env sends a program here.
	Env   []string
	proxy *proxy

	mu       sync.Mutex
	requests []string
	// scripts are for the conversations to come, in order. The last is for all the rest.
	scripts []scripted.Script
	models  map[string]*scripted.Server
	// asked counts the requests to a model since Play.
	asked   int
	refusal Refusal
	// login counts the renewals. Only its own tokens are accepted.
	login int
}

// Start serves the providers, and writes the certificate that a program must trust into dir.
func Start(dir string) (p *Providers, err error) {
	p = &Providers{models: map[string]*scripted.Server{}, scripts: []scripted.Script{nil}}
	if p.proxy, err = startProxy(http.HandlerFunc(p.serve)); err != nil {
		return nil, err
	}
	authority := filepath.Join(dir, "authority.pem")
	p.Env = []string{"HTTPS_PROXY=" + p.proxy.front.URL, "NODE_EXTRA_CA_CERTS=" + authority, "SSL_CERT_FILE=" + authority}
	return p, os.WriteFile(authority, p.proxy.authorityPEM(), 0o600)
}

// Close stops them.
func (p *Providers) Close() {
	p.proxy.close()
	p.closeModels()
}

func (p *Providers) closeModels() {
	for _, model := range p.models {
		model.Close()
	}
	clear(p.models)
}

// Play sets the scripts of the conversations to come, and forgets the conversations, requests and refusal so far.
func (p *Providers) Play(scripts ...scripted.Script) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeModels()
	p.scripts, p.requests, p.asked, p.refusal = scripts, nil, 0, Refusal{}
}

// Requests has a line for each request: its method, host and path, and the values of the headers that may hold a key.
// What became of it may follow on a line of its own, such as "renewed" or "refused".
func (p *Providers) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

func (p *Providers) note(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, line)
}

func (p *Providers) serve(w http.ResponseWriter, r *http.Request) {
	line := fmt.Sprintln(r.Method, r.Host+r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("X-Gate"))
	p.note(strings.Join(strings.Fields(line), " "))
	adapters := map[string]cli.Adapter{"messages": claude.Adapter{}, "responses": codex.Adapter{}, "completions": copilot.Adapter{}}
	adapter := adapters[path.Base(r.URL.Path)]
	switch {
	case strings.HasSuffix(r.URL.Path, "/oauth/token"):
		p.renew(w, r)
	case p.isStale(r):
		reply(w, http.StatusUnauthorized, apiError("authentication_error", "token_expired", "The token has expired."))
	case adapter == nil:
		serveAccount(w, r)
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusUpgradeRequired) // to a WebSocket, which makes the program use HTTP
	case !p.refuse(w, adapter.About().Wire):
		p.serveModel(w, r, adapter.About())
	}
}

func (p *Providers) serveModel(w http.ResponseWriter, r *http.Request, about cli.About) {
	model, err := p.modelFor(conversationOf(r), about)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	r.URL.Path = string(about.Wire)
	model.ServeHTTP(w, r)
}

// conversationOf tells conversations apart, and a subagent's from its parent's. Copilot's are all one.
func conversationOf(r *http.Request) string {
	return cmp.Or(r.Header.Get("X-Claude-Code-Agent-Id"), r.Header.Get("X-Claude-Code-Session-Id"), r.Header.Get("Thread-Id"))
}

func (p *Providers) modelFor(conversation string, about cli.About) (model *scripted.Server, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if model := p.models[conversation]; model != nil {
		return model, nil
	}
	if model, err = scripted.Serve(scripted.Play{Script: p.scripts[0], Wire: about.Wire, Tools: about.Tools}); err != nil {
		return nil, err
	}
	p.models[conversation] = model
	if len(p.scripts) > 1 {
		p.scripts = p.scripts[1:]
	}
	return model, nil
}

// serveAccount answers what a program asks before it talks to a model.
func serveAccount(w http.ResponseWriter, r *http.Request) {
	switch r.Host + r.URL.Path {
	case "chatgpt.com/backend-api/wham/accounts/check":
		account := object{
			"id": accountID, "structure": "personal", "plan_type": "plus",
			"workspace_backend_origin": "https://chatgpt.com", "account_routing_override": "NO_CONSTRAINT",
		}
		reply(w, http.StatusOK, object{
			"accounts": []object{account}, "account_ordering": []string{accountID}, "default_account_id": accountID,
		})
	case "api.github.com/user":
		reply(w, http.StatusOK, object{"login": "someone", "id": 1})
	case "api.github.com/copilot_internal/user":
		endpoints := object{"api": "https://api.githubcopilot.com"}
		reply(w, http.StatusOK, object{"login": "someone", "chat_enabled": true, "copilot_plan": "individual", "endpoints": endpoints})
	case "api.githubcopilot.com/models":
		const model = "claude-sonnet-4.6" // the program takes only a model that it knows
		capabilities := object{
			"type": "chat", "family": model, "supports": object{"tool_calls": true, "streaming": true},
			"limits": object{"max_prompt_tokens": 128_000, "max_output_tokens": 16_000, "max_context_window_tokens": 144_000},
		}
		reply(w, http.StatusOK, object{"data": []object{{
			"id": model, "name": model, "model_picker_enabled": true, "is_chat_default": true, "policy": object{"state": "enabled"},
			"supported_endpoints": []string{"/chat/completions"}, "capabilities": capabilities,
		}}})
	default:
		http.NotFound(w, r)
	}
}

func apiError(kind, code, message string) object {
	return object{"type": "error", "error": object{"type": kind, "code": code, "message": message}}
}

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
