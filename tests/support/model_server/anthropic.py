"""Anthropic's Messages API. The shapes are those of `anthropic/types`."""

from functools import partial

from tests.support.model_server.exchange import (
    Asked,
    Attachment,
    Call,
    Piece,
    Turn,
    event,
    require,
    sign,
    words,
)

PATH = r"/v1/messages$"
STREAM_TYPE = "text/event-stream"
STREAM_END = ""
frame = partial(event, named=True)
KEEP_ALIVE = frame({"type": "ping"})


def read(body, path):
    turns = list(_turns("system", body["system"])) if body.get("system") else []
    for message in body["messages"]:
        turns += _turns(message["role"], message["content"])
    shape = body.get("output_config", {}).get("format") or {"type": "text"}
    return Asked(
        "anthropic",
        body,
        body["model"],
        turns,
        stream=bool(body.get("stream")),
        tools=[{**tool, "parameters": tool["input_schema"]} for tool in body.get("tools") or []],
        forced=body.get("tool_choice", {}).get("type") in ("any", "tool"),
        format=shape["type"],
        schema=shape.get("schema"),
        strict="schema" in shape,
        limit=body["max_tokens"],
    )


def _turns(role, content):
    """The order of blocks is kept, so a result that follows text is refused as misplaced."""
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    turn = None
    for block in blocks:
        if block["type"] == "tool_result":
            yield from [turn] if turn else []
            [result], turn = _turns("tool", block.get("content", "")), None
            result.answers = block["tool_use_id"]
            yield result
        else:
            turn = turn or Turn(role)
            _add(block, turn)
    if turn or not blocks:
        yield turn or Turn(role)


def _add(block, turn):
    match block["type"]:
        case "text":
            turn.text += block["text"]
        case "thinking":
            turn.reasoning, turn.signature = block["thinking"], block["signature"]
        case "tool_use":
            require(isinstance(block["input"], dict), "tool_use.input: Input should be an object")
            turn.calls.append(Call(block["id"], block["name"], block["input"]))
        case "document" if block["source"]["type"] == "text":
            turn.text += block["source"]["data"]
        case "image" | "document":
            source = block["source"]
            turn.attachments.append(Attachment(source.get("media_type", ""), source.get("data")))
        case other:
            require(False, f"Input tag '{other}' does not match any of the expected tags")


def error(status, message):
    sorts = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
    sort = sorts.get(status, "api_error" if status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": sort, "message": message}}


def whole(answer, asked, vendor):
    usage = answer.usage
    written = usage.written + usage.written_for_an_hour
    reason = answer.reason(stop="end_turn", tool_calls="tool_use", length="max_tokens")
    return {
        "id": f"msg_{answer.id}",
        "type": "message",
        "role": "assistant",
        "model": asked.model,
        "content": list(_blocks(answer)),
        "stop_reason": "refusal" if answer.reply.refusal else reason,
        "stop_sequence": None,
        "usage": {
            "input_tokens": usage.input - usage.cached - written,
            "output_tokens": usage.output,
            "output_tokens_details": {"thinking_tokens": usage.reasoning},
            "cache_read_input_tokens": usage.cached,
            "cache_creation_input_tokens": written,
            "cache_creation": {
                "ephemeral_5m_input_tokens": usage.written,
                "ephemeral_1h_input_tokens": usage.written_for_an_hour,
            },
        },
    }


def _blocks(answer):
    if answer.reasoning:
        yield {
            "type": "thinking",
            "thinking": answer.reasoning,
            "signature": sign(answer.reasoning),
        }
    if text := answer.text or answer.reply.refusal:
        yield {"type": "text", "text": text}
    for call in answer.calls:
        arguments = {} if isinstance(call.arguments, str) else call.arguments
        yield {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}


def events(answer, asked, vendor):
    message = whole(answer, asked, vendor)
    usage, calls = message["usage"], iter(answer.calls)
    begun = {"content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
    yield {"type": "message_start", "message": {**message, **begun}}
    for index, block in enumerate(message["content"]):
        sort = block["type"]
        if sort == "tool_use":
            text, empty = next(calls).text, {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": t} for t in (text[:3], text[3:])]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [{"type": f"{sort}_delta", sort: word} for word in words(block[sort])]
        if sort == "thinking":
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        yield from (Piece(type="content_block_delta", index=index, delta=delta) for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    # Only the first event says for how long the cache was written: `MessageDeltaUsage`.
    counts = {name: count for name, count in usage.items() if name != "cache_creation"}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": counts}
    yield {"type": "message_stop"}
