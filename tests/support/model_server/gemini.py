"""Google's Gemini API. The shapes are those of `google/genai/types.py`."""

import json
import re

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

PATH = r"/models/([^/:]+):(generateContent|streamGenerateContent)$"
STREAM_TYPE = "text/event-stream"
STREAM_END = ""
KEEP_ALIVE = "\n"
frame = event


def read(body, path):
    model, method = re.search(PATH, path).groups()
    config, turns = body.get("generationConfig", {}), []
    if system := body.get("systemInstruction"):
        turns.append(Turn("system", "".join(part["text"] for part in system["parts"])))
    for content in body["contents"]:
        require(content.get("parts"), "contents.parts must not be empty.")
        _add(content, turns)
    schema = config.get("responseJsonSchema") or config.get("responseSchema")
    as_json = config.get("responseMimeType") == "application/json"
    return Asked(
        "gemini",
        body,
        model,
        turns,
        stream=method == "streamGenerateContent",
        tools=[
            {"parameters": function.get("parametersJsonSchema", {}), **function}
            for tool in body.get("tools") or []
            for function in tool.get("functionDeclarations", [])
        ],
        forced=body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode") == "ANY",
        format="json_schema" if schema else "json_object" if as_json else "text",
        schema=schema,
        limit=config.get("maxOutputTokens"),
    )


def _add(content, turns):
    """A call and its result may have no id, and then they are matched by name."""
    turn = Turn({"model": "assistant", "user": "user"}[content.get("role", "user")])
    results = [part["functionResponse"] for part in content["parts"] if "functionResponse" in part]
    for result in results:
        answers = result.get("id") or result["name"]
        said = result["response"]  # A result that is no object is wrapped in one.
        said = said["output"] if list(said) == ["output"] else said
        text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
        turns.append(Turn("tool", text, answers=answers))
    for part in content["parts"]:
        if not turn.calls:
            turn.signature = part.get("thoughtSignature", "")
        if call := part.get("functionCall"):
            turn.calls.append(Call(call.get("id") or call["name"], call["name"], call["args"]))
        elif data := part.get("inlineData"):
            media_type = data.get("mimeType") or data["mime_type"]
            standard = data["data"].translate(str.maketrans("-_", "+/"))
            turn.attachments.append(Attachment(media_type, standard))
        elif part.get("thought"):
            turn.reasoning = (turn.reasoning or "") + part["text"]
        else:
            turn.text += part.get("text", "")
    if len(results) < len(content["parts"]):
        turns.append(turn)


def thinking(body):
    """The client spells the names in here with underscores, and the server reads both."""
    config = body.get("generationConfig", {}).get("thinkingConfig", {})
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in config.items()}


def error(status, message):
    names = {404: "NOT_FOUND", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
    name = names.get(status, "UNAVAILABLE" if status >= 500 else "INVALID_ARGUMENT")
    return {"error": {"code": status, "message": message, "status": name}}


def whole(answer, asked, vendor):
    return _response(answer, asked, _parts(answer, asked, lambda text: [text] if text else []))


def events(answer, asked, vendor):
    *pieces, last = _parts(answer, asked, words) or [{"text": ""}]
    for count, part in enumerate(pieces, 1):
        yield Piece(_response(answer, asked, [part], so_far=count))
    yield Piece(_response(answer, asked, [last]))


def _parts(answer, asked, split):
    shown = answer.reasoning if thinking(asked.body).get("include_thoughts") else ""
    texts = [{"text": text} for text in split(answer.text)]
    calls = [
        {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
        for call in answer.calls
        if not isinstance(call.arguments, str)
    ]
    if answer.reasoning:  # The first call is signed, or else the last text.
        for part in calls[:1] or texts[-1:]:
            part["thoughtSignature"] = sign(answer.reasoning)
    return [*({"text": text, "thought": True} for text in split(shown)), *texts, *calls]


def _response(answer, asked, parts, so_far=None):
    usage = answer.usage
    written = min(usage.output - usage.reasoning, so_far or usage.output)
    candidate = {"index": 0, "content": {"role": "model", "parts": parts}}
    if so_far is None:
        candidate["finishReason"] = _reason(answer)
    return {
        "candidates": [candidate],
        "modelVersion": asked.model,
        "responseId": answer.id,
        "usageMetadata": {
            "promptTokenCount": usage.input,
            "cachedContentTokenCount": usage.cached,
            "candidatesTokenCount": written,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.input + written + usage.reasoning,
        },
    }


def _reason(answer):
    if answer.reply.refusal:
        return "SAFETY"
    if any(isinstance(call.arguments, str) for call in answer.calls):
        return "MALFORMED_FUNCTION_CALL"
    return answer.reason(stop="STOP", tool_calls="STOP", length="MAX_TOKENS")
