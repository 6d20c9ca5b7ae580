"""Ollama's own API. The shapes are those of `ollama/_types.py`."""

import json

from tests.support.model_server.exchange import Asked, Attachment, Call, Piece, Turn, words

PATH = r"^/api/chat$"
STREAM_TYPE = "application/x-ndjson"
STREAM_END = ""
KEEP_ALIVE = " "


def frame(data):
    return json.dumps(data) + "\n"


def read(body, path):
    turns, waiting = [], []
    for number, message in enumerate(body["messages"]):
        turn = Turn(
            message["role"], message.get("content") or "", reasoning=message.get("thinking")
        )
        turn.attachments = [Attachment("image/*", data) for data in message.get("images") or []]
        for place, call in enumerate(message.get("tool_calls") or []):
            function = call["function"]
            turn.calls.append(Call(f"{number}_{place}", function["name"], function["arguments"]))
        # Calls have no ids here, so results are matched by their order.
        waiting += turn.calls
        if turn.role == "tool" and waiting:
            turn.answers = waiting.pop(0).id
        turns.append(turn)
    shape = body.get("format")
    schema = shape if isinstance(shape, dict) else None
    return Asked(
        "ollama",
        body,
        body["model"],
        turns,
        stream=body.get("stream", True),
        tools=[tool["function"] for tool in body.get("tools") or []],
        format="json_schema" if schema else "json_object" if shape else "text",
        schema=schema,
        limit=(body.get("options") or {}).get("num_predict"),
    )


def error(status, message):
    return {"error": message}


def whole(answer, asked, vendor):
    text = answer.text or answer.reply.refusal
    said = _message(asked, content=text, thinking=answer.reasoning, tool_calls=_calls(answer))
    return {**said, **_ending(answer)}


def events(answer, asked, vendor):
    for word in words(answer.reasoning):
        yield Piece(_message(asked, thinking=word))
    for word in words(answer.text or answer.reply.refusal):
        yield Piece(_message(asked, content=word))
    for call in _calls(answer):
        yield Piece(_message(asked, tool_calls=[call]))
    yield {**_message(asked), **_ending(answer)}


def _message(asked, **parts):
    given = {name: value for name, value in parts.items() if value}
    message = {"role": "assistant", "content": "", **given}
    head = {"model": asked.model, "created_at": "2027-01-01T00:00:00Z"}
    return {**head, "message": message, "done": False}


def _calls(answer):
    return [{"function": {"name": c.name, "arguments": c.arguments}} for c in answer.calls]


def _ending(answer):
    return {
        "done": True,
        "done_reason": answer.reason(tool_calls="stop"),
        "prompt_eval_count": answer.usage.input,
        "eval_count": answer.usage.output,
    }
