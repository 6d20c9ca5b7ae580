"""OpenAI's Responses API. The shapes are those of `openai/types/responses`."""

from functools import partial

from tests.support.model_server import chat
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

PATH = r"/responses$"
STREAM_TYPE = "text/event-stream"
STREAM_END = ""
KEEP_ALIVE = chat.KEEP_ALIVE
frame = partial(event, named=True)
error = chat.error


def read(body, path):
    items = body["input"]
    turns = [Turn("system", body["instructions"])] if body.get("instructions") else []
    for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
        _add(item, turns)
    shape = body.get("text", {}).get("format") or {"type": "text"}
    return Asked(
        "responses",
        body,
        body["model"],
        turns,
        stream=bool(body.get("stream")),
        tools=[tool for tool in body.get("tools") or [] if tool["type"] == "function"],
        forced=body.get("tool_choice") not in (None, "auto", "none"),
        format=shape["type"],
        schema=shape.get("schema"),
        strict=bool(shape.get("strict")),
        limit=body.get("max_output_tokens"),
    )


def _add(item, turns):
    """The items of one reply, which are its reasoning, text and calls, make one turn."""
    sort = item.get("type", "message")
    if sort == "function_call_output":
        turns.append(Turn("tool", answers=item["call_id"]))
        return _fill(turns[-1], item["output"])
    role = item["role"].replace("developer", "system") if sort == "message" else "assistant"
    if role != "assistant" or sort == "reasoning" or not turns or turns[-1].role != role:
        turns.append(Turn(role))
    turn = turns[-1]
    if sort == "reasoning":
        turn.reasoning = "".join(part["text"] for part in item["summary"])
        turn.signature = item.get("encrypted_content") or ""
    elif sort == "function_call":
        turn.calls.append(Call(item["call_id"], item["name"], item["arguments"]))
    else:
        require(sort == "message", f"Invalid value: '{sort}' is no type of input item.")
        _fill(turn, item["content"])
    return None


def _fill(turn, content):
    text = "output_text" if turn.role == "assistant" else "input_text"
    for part in [{"type": text, "text": content}] if isinstance(content, str) else content:
        if part["type"] in (text, "refusal"):
            turn.text += part.get("text") or part.get("refusal", "")
        elif part["type"] == "input_image":
            turn.attachments.append(Attachment.at(part["image_url"]))
        else:
            require(part["type"] == "input_file", f"Invalid value: '{part['type']}'.")
            require("filename" in part, "Missing required parameter: 'filename'.")
            turn.attachments.append(Attachment.at(part["file_data"]))


def whole(answer, asked, vendor):
    usage, good = answer.usage, answer.finish in ("stop", "tool_calls")
    return {
        "id": f"resp_{answer.id}",
        "object": "response",
        "created_at": 0,
        "model": asked.model,
        "status": "completed" if good else "incomplete",
        "incomplete_details": None
        if good
        else {"reason": answer.reason(length="max_output_tokens")},
        "error": None,
        "output": list(_output(answer, asked)),
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "text": {"format": {"type": "text"}, **asked.body.get("text", {})},
        "usage": {
            "input_tokens": usage.input,
            "output_tokens": usage.output,
            "total_tokens": usage.input + usage.output,
            "input_tokens_details": {"cached_tokens": usage.cached},
            "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        },
    }


def _output(answer, asked):
    if answer.reasoning:
        item = {"type": "reasoning", "id": f"rs_{answer.id}", "summary": []}
        if (asked.body.get("reasoning") or {}).get("summary"):
            item["summary"] = [{"type": "summary_text", "text": answer.reasoning}]
        if "reasoning.encrypted_content" in (asked.body.get("include") or []):
            item["encrypted_content"] = sign(answer.reasoning)
        yield item
    if answer.text or answer.reply.refusal:
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        if answer.reply.refusal:
            part = {"type": "refusal", "refusal": answer.reply.refusal}
        head = {"type": "message", "id": f"msg_{answer.id}", "status": "completed"}
        yield {**head, "role": "assistant", "content": [part]}
    for call in answer.calls:
        head = {"type": "function_call", "id": f"fc_{call.id}", "status": "completed"}
        yield {**head, "call_id": call.id, "name": call.name, "arguments": call.text}


def events(answer, asked, vendor):
    for number, data in enumerate(_events(whole(answer, asked, vendor))):
        data["sequence_number"] = number
        yield data


def _events(response):
    begun = {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield {"type": "response.created", "response": {**response, **begun}}
    for index, item in enumerate(response["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        later = {"summary": [], "content": [], "arguments": "", "encrypted_content": None}
        empty = {name: later.get(name, value) for name, value in item.items()}
        yield {"type": "response.output_item.added", "output_index": index, "item": empty}
        for part in item.get("summary", []):
            at = {**place, "summary_index": 0}
            yield from _part("reasoning_summary_part", "reasoning_summary_text", part, at)
        for part in item.get("content", []):
            yield from _part("content_part", part["type"], part, {**place, "content_index": 0})
        if text := item.get("arguments"):
            sort = "response.function_call_arguments"
            for piece in (text[:3], text[3:]):
                yield Piece(type=f"{sort}.delta", delta=piece, **place)
            yield {"type": f"{sort}.done", "arguments": text, "name": item["name"], **place}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def _part(holder, sort, part, place):
    name = "refusal" if sort == "refusal" else "text"
    yield {"type": f"response.{holder}.added", "part": {**part, name: ""}, **place}
    for word in words(part[name]):
        yield Piece(type=f"response.{sort}.delta", delta=word, logprobs=[], **place)
    yield {"type": f"response.{sort}.done", name: part[name], "logprobs": [], **place}
    yield {"type": f"response.{holder}.done", "part": part, **place}
