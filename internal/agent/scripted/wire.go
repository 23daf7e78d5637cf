package scripted

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Wire is a provider's protocol: Messages, Responses or Completions.
type Wire interface {
	route() string
	// events is a move as a stream, and whole is the same in one piece.
	events(m move, model string) []object
	whole(m move, model string) object
}

func (m move) name(prefix string) string { return prefix + "_" + strconv.Itoa(m.id) }

// Messages is Anthropic's protocol, which counts cached tokens apart from input.
type Messages struct{}

func (Messages) route() string { return "/v1/messages" }

func (Messages) whole(m move, model string) object {
	content, stop := []object{}, "end_turn"
	if m.text != "" {
		content = append(content, object{"type": "text", "text": m.text})
	}
	if m.call != nil {
		stop = "tool_use"
		content = append(content, object{
			"type": "tool_use", "id": m.name("toolu"), "name": m.call.Tool, "input": json.RawMessage(m.call.Input),
		})
	}
	return object{
		"id": m.name("msg"), "type": "message", "role": "assistant", "model": model, "content": content, "stop_reason": stop,
		"usage": object{"input_tokens": m.usage.Input, "cache_read_input_tokens": m.usage.CacheRead, "output_tokens": m.usage.Output},
	}
}

func (w Messages) events(m move, model string) []object {
	opening := m
	opening.text, opening.call, opening.usage.Output = "", nil, 0
	message := w.whole(opening, model)
	message["stop_reason"] = nil
	events, index := []object{{"type": "message_start", "message": message}}, 0
	block := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if m.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": m.text})
	}
	if m.call != nil {
		block(object{"type": "tool_use", "id": m.name("toolu"), "name": m.call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": m.call.Input})
	}
	return append(events,
		object{
			"type": "message_delta", "delta": object{"stop_reason": w.whole(m, model)["stop_reason"]},
			"usage": object{"output_tokens": m.usage.Output},
		},
		object{"type": "message_stop"})
}

// Responses is OpenAI's newer protocol, which counts cached tokens within input.
type Responses struct{}

func (Responses) route() string { return "/v1/responses" }

func (Responses) items(m move) []object {
	var items []object
	if m.text != "" {
		items = append(items, object{
			"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": m.text}},
		})
	}
	switch call := m.call; {
	case call == nil:
	case call.Freeform:
		items = append(items, object{"type": "custom_tool_call", "call_id": m.name("call"), "name": call.Tool, "input": call.Input})
	default:
		item := object{"type": "function_call", "call_id": m.name("call"), "name": call.Tool, "arguments": call.Input}
		// The tools of an MCP server are in a namespace, which a script writes before a dot.
		if namespace, name, ok := strings.Cut(call.Tool, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		items = append(items, item)
	}
	return items
}

func (w Responses) whole(m move, model string) object {
	return object{"id": m.name("resp"), "model": model, "output": w.items(m), "usage": object{
		"input_tokens": m.usage.Input + m.usage.CacheRead, "input_tokens_details": object{"cached_tokens": m.usage.CacheRead},
		"output_tokens": m.usage.Output, "total_tokens": m.usage.Tokens(),
	}}
}

func (w Responses) events(m move, model string) []object {
	events := []object{{"type": "response.created", "response": object{"id": m.name("resp")}}}
	for _, item := range w.items(m) {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	return append(events, object{"type": "response.completed", "response": w.whole(m, model)})
}

// Completions is OpenAI's chat protocol, which counts cached tokens within input.
type Completions struct{}

func (Completions) route() string { return "/v1/chat/completions" }

func (Completions) message(m move) (message object, finish string) {
	message = object{"role": "assistant", "content": m.text}
	if m.call == nil {
		return message, "stop"
	}
	message["tool_calls"] = []object{{
		"index": 0, "id": m.name("call"), "type": "function", "function": object{"name": m.call.Tool, "arguments": m.call.Input},
	}}
	return message, "tool_calls"
}

func (w Completions) whole(m move, model string) object {
	message, finish := w.message(m)
	return object{
		"id": m.name("chat"), "model": model, "choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens": m.usage.Input + m.usage.CacheRead, "prompt_tokens_details": object{"cached_tokens": m.usage.CacheRead},
			"completion_tokens": m.usage.Output, "total_tokens": m.usage.Tokens(),
		},
	}
}

func (w Completions) events(m move, model string) []object {
	message, finish := w.message(m)
	closing := w.whole(m, model)
	closing["choices"] = []object{{"index": 0, "delta": object{}, "finish_reason": finish}}
	return []object{{"id": m.name("chat"), "model": model, "choices": []object{{"index": 0, "delta": message}}}, closing, nil}
}
