package scripted

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// Wire is a provider's protocol: Messages, Responses or Completions.
type Wire interface {
	route() string
	// events is a response as a stream, and whole is the same in one piece.
	events(r response, model string) []object
	whole(r response, model string) object
}

func (r response) name(prefix string) string { return prefix + "_" + strconv.Itoa(r.id) }

// Messages is Anthropic's protocol, which counts cached tokens apart from input.
type Messages struct{}

func (Messages) route() string { return "/v1/messages" }

func (Messages) whole(r response, model string) object {
	content := []object{}
	stop := "end_turn"
	if r.text != "" {
		content = append(content, object{"type": "text", "text": r.text})
	}
	if r.call != nil {
		stop = "tool_use"
		content = append(content, object{
			"type": "tool_use", "id": r.name("toolu"), "name": r.call.Tool, "input": json.RawMessage(r.call.Input),
		})
	}
	return object{
		"id": r.name("msg"), "type": "message", "role": "assistant", "model": model, "content": content, "stop_reason": stop,
		"usage": object{"input_tokens": r.usage.Input, "cache_read_input_tokens": r.usage.CacheRead, "output_tokens": r.usage.Output},
	}
}

func (w Messages) events(r response, model string) []object {
	message := w.whole(response{id: r.id, usage: outcome.Usage{Input: r.usage.Input, CacheRead: r.usage.CacheRead}}, model)
	message["stop_reason"] = nil
	events := []object{{"type": "message_start", "message": message}}
	index := 0
	block := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if r.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text})
	}
	if r.call != nil {
		block(object{"type": "tool_use", "id": r.name("toolu"), "name": r.call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": r.call.Input})
	}
	return append(events,
		object{
			"type": "message_delta", "delta": object{"stop_reason": w.whole(r, model)["stop_reason"]},
			"usage": object{"output_tokens": r.usage.Output},
		},
		object{"type": "message_stop"})
}

// Responses is OpenAI's newer protocol, which counts cached tokens within input.
type Responses struct{}

func (Responses) route() string { return "/v1/responses" }

func (Responses) items(r response) []object {
	var items []object
	if r.text != "" {
		items = append(items, object{
			"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}},
		})
	}
	call := r.call
	switch {
	case call == nil:
	case call.Freeform:
		items = append(items, object{"type": "custom_tool_call", "call_id": r.name("call"), "name": call.Tool, "input": call.Input})
	default:
		item := object{"type": "function_call", "call_id": r.name("call"), "name": call.Tool, "arguments": call.Input}
		// The tools of an MCP server are in a namespace, which a script writes before a dot.
		if namespace, name, ok := strings.Cut(call.Tool, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		items = append(items, item)
	}
	return items
}

func (w Responses) whole(r response, model string) object {
	return object{"id": r.name("resp"), "model": model, "output": w.items(r), "usage": object{
		"input_tokens": r.usage.Input + r.usage.CacheRead, "input_tokens_details": object{"cached_tokens": r.usage.CacheRead},
		"output_tokens": r.usage.Output, "total_tokens": r.usage.Tokens(),
	}}
}

func (w Responses) events(r response, model string) []object {
	events := []object{{"type": "response.created", "response": object{"id": r.name("resp")}}}
	for _, item := range w.items(r) {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	return append(events, object{"type": "response.completed", "response": w.whole(r, model)})
}

// Completions is OpenAI's chat protocol, which counts cached tokens within input.
type Completions struct{}

func (Completions) route() string { return "/v1/chat/completions" }

func (Completions) message(r response) (message object, finish string) {
	message = object{"role": "assistant", "content": r.text}
	if r.call == nil {
		return message, "stop"
	}
	message["tool_calls"] = []object{{
		"index": 0, "id": r.name("call"), "type": "function", "function": object{"name": r.call.Tool, "arguments": r.call.Input},
	}}
	return message, "tool_calls"
}

func (w Completions) whole(r response, model string) object {
	message, finish := w.message(r)
	return object{
		"id": r.name("chat"), "model": model, "choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens": r.usage.Input + r.usage.CacheRead, "prompt_tokens_details": object{"cached_tokens": r.usage.CacheRead},
			"completion_tokens": r.usage.Output, "total_tokens": r.usage.Tokens(),
		},
	}
}

func (w Completions) events(r response, model string) []object {
	message, finish := w.message(r)
	closing := w.whole(r, model)
	closing["choices"] = []object{{"index": 0, "delta": object{}, "finish_reason": finish}}
	return []object{{"id": r.name("chat"), "model": model, "choices": []object{{"index": 0, "delta": message}}}, closing, nil}
}
