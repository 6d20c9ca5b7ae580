"""OpenAI's chat completions. The shapes are those of `openai/types/chat`."""

from dataclasses import replace

from tests.support.model_server.exchange import (
    Asked,
    Attachment,
    Call,
    Piece,
    Turn,
    event,
    require,
    words,
)

PATH = r"/chat/completions$"
STREAM_TYPE = "text/event-stream"
STREAM_END = "data: [DONE]\n\n"
KEEP_ALIVE = ": keep-alive\n\n"
frame = event


def read(body, path):
    shape = body.get("response_format") or {"type": "text"}
    return Asked(
        "chat",
        body,
        body["model"],
        [_turn(message) for message in body["messages"]],
        stream=bool(body.get("stream")),
        tools=[tool["function"] for tool in body.get("tools") or []],
        forced=body.get("tool_choice") not in (None, "auto", "none"),
        format=shape["type"],
        schema=shape.get("json_schema", {}).get("schema"),
        strict=bool(shape.get("json_schema", {}).get("strict")),
        limit=body.get("max_completion_tokens") or body.get("max_tokens"),
    )


def _turn(message):
    role = {"developer": "system"}.get(message["role"], message["role"])
    turn = Turn(role, reasoning=message.get("reasoning_content"))
    turn.answers = message["tool_call_id"] if role == "tool" else ""
    for call in message.get("tool_calls") or []:
        turn.calls.append(Call(call["id"], call["function"]["name"], call["function"]["arguments"]))
    content = message.get("content")
    require(content is not None or turn.calls, "Invalid value for 'content': expected a string.")
    for part in [{"type": "text", "text": content}] if isinstance(content, str) else content or []:
        match part["type"]:
            case "text" | "refusal":
                turn.text += part[part["type"]]
            case "image_url":
                turn.attachments.append(Attachment.at(part["image_url"]["url"]))
            case "file":
                require("filename" in part["file"], "Missing required parameter: 'filename'.")
                turn.attachments.append(Attachment.at(part["file"]["file_data"]))
            case other:
                require(False, f"Invalid value: '{other}' is no type of content part.")
    return turn


def error(status, message):
    return {"error": {"message": message, "type": "error"}}


def whole(answer, asked, vendor):
    message = {"role": "assistant", "content": answer.text, "tool_calls": _calls(answer)}
    if answer.reply.refusal:
        message.update(content=None, refusal=answer.reply.refusal)
    if answer.reasoning and vendor.reasoning_field:
        message[vendor.reasoning_field] = answer.reasoning
    choice = {"index": 0, "message": message, "finish_reason": answer.finish}
    return _envelope(answer, asked, "chat.completion", [choice], usage=_usage(answer.usage))


def events(answer, asked, vendor):
    def chunk(choices, **more):
        return _envelope(answer, asked, "chat.completion.chunk", choices, **more)

    def so_far(count):
        counted = replace(answer.usage, output=min(count, answer.usage.output), reasoning=0)
        return {"usage": _usage(counted)} if answer.reply.running_usage else {}

    for count, delta in enumerate(_deltas(answer, vendor), 1):
        yield Piece(chunk([{"index": 0, "delta": {"role": "assistant", **delta}}], **so_far(count)))
    yield chunk([{"index": 0, "delta": {"role": "assistant"}, "finish_reason": answer.finish}])
    if answer.reply.running_usage or asked.body.get("stream_options", {}).get("include_usage"):
        yield chunk([], usage=_usage(answer.usage))


def _envelope(answer, asked, sort, choices, **more):
    head = {"id": f"chatcmpl-{answer.id}", "object": sort, "created": 0, "model": asked.model}
    return {**head, "choices": choices, **more}


def _calls(answer):
    return [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.text}}
        for call in answer.calls
    ]


def _deltas(answer, vendor):
    if vendor.reasoning_field:
        yield from ({vendor.reasoning_field: word} for word in words(answer.reasoning))
    yield from ({"refusal": word} for word in words(answer.reply.refusal))
    yield from ({"content": word} for word in words(answer.text))
    for number, call in enumerate(answer.calls):
        index = 0 if answer.reply.one_index else number
        start = {"name": call.name, "arguments": call.text[:3]}
        yield {
            "tool_calls": [{"index": index, "id": call.id, "type": "function", "function": start}]
        }
        yield {"tool_calls": [{"index": index, "function": {"arguments": call.text[3:]}}]}


def _usage(usage):
    counts = {
        "prompt_tokens": usage.input,
        "completion_tokens": usage.output,
        "total_tokens": usage.input + usage.output,
    }
    if usage.cached:
        counts["prompt_tokens_details"] = {"cached_tokens": usage.cached}
    if usage.reasoning:
        counts["completion_tokens_details"] = {"reasoning_tokens": usage.reasoning}
    return counts
