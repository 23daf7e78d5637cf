package scripted

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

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
		return object{"id": "chat_" + r.id, "object": "chat.completion.chunk", "created": 1, "model": model, "choices": []object{choice}}
	}
	whole = chunk(object{"index": 0, "message": message, "finish_reason": finish})
	whole["object"] = "chat.completion"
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
