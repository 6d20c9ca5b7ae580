"""What makes a call in a replay the same as one in the recording."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from typing import Any

import ormsgpack
import xxhash

from ..core.secrets import map_text, nameless

_RULES = "5:"
"""A digest begins with this. Change it with the rules, and older recordings are digested anew."""

_CONVERSATIONS = ("messages", "input", "contents", "prompt")
_SPELLINGS = {"max_completion_tokens": "max_tokens", "max_output_tokens": "max_tokens"}
_DEFAULTS = {"n": 1, "stream": False, "tool_choice": "auto", "parallel_tool_calls": True}
_UNHEARD = ("stream_options", "strict", "cache_control")
"""These say how a reply is delivered or checked."""
_SENT_BACK = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
"""In a message or a tool call, these repeat what the model itself sent."""


Itemwise = Callable[[list[Any]], list[Any]]
"""A function that gives one result for each item of a list, whatever the other items are."""


def digest_of(
    kind: str, request: Any, remembered: Callable[[Itemwise], Itemwise] = lambda each: each
) -> str:
    """A conversation is digested item by item, so that `remembered` can pass over the old ones."""
    asked = _model_content(request) if kind == "http" else None
    if isinstance(content := asked or request, dict):
        content = dict(content)
        for name in _CONVERSATIONS:
            if isinstance(items := content.get(name), list):
                is_chat = asked and name == "messages"
                content[name] = remembered(_message_digests if is_chat else _digests)(items)
    return _RULES + _digest([kind, content]).hex()


def _digests(items: list[Any]) -> list[bytes]:
    return list(map(_digest, items))


def _message_digests(messages: list[Any]) -> list[bytes]:
    return _digests(list(map(_message, messages)))


def _digest(data: Any) -> bytes:
    if b"[hidden:" in (canonical := _canonical(data)):
        canonical = _canonical(map_text(data, nameless))
    return xxhash.xxh3_128_digest(canonical)


def _canonical(data: Any) -> bytes:
    try:
        return ormsgpack.packb(data, option=ormsgpack.OPT_SORT_KEYS)
    except TypeError:  # MessagePack has no huge integers, and no halves of characters.
        return json.dumps(data, sort_keys=True, default=bytes.hex).encode()


def is_current(digest: str) -> bool:
    return digest.startswith(_RULES)


def _model_content(request: Any) -> dict[str, Any] | None:
    """What an HTTP request asks of a model, however its client spelt it and wherever it was sent.

    Returns `None` for any other request. Whether it streams counts, since the reply's form follows.
    """
    body = request.get("body") if isinstance(request, dict) else None
    if not (isinstance(body, dict) and "model" in body and body.keys() & _CONVERSATIONS):
        return None
    content = {
        _SPELLINGS.get(name, name): value
        for name, value in _said(body).items()
        if value != _DEFAULTS.get(name)
    }
    if isinstance(tools := content.get("tools"), list):
        content["tools"] = [_function(tool) if isinstance(tool, dict) else tool for tool in tools]
    return {"endpoint": request["url"].partition("?")[0].rpartition("/")[2], **content}


def _said(fields: dict[str, Any]) -> dict[str, Any]:
    empty: tuple[Any, ...] = (None, "", [], {})
    return {k: value for k, value in fields.items() if value not in empty and k not in _UNHEARD}


def _message(message: Any) -> Any:
    if not isinstance(message, dict):
        return message
    message = _without_reasoning(message)
    if message.get("role") == "developer":
        message["role"] = "system"
    if isinstance(blocks := message.get("content"), list) and len(blocks) == 1:
        block = _said(blocks[0]) if isinstance(blocks[0], dict) else {}
        if block.keys() <= {"type", "text"} and block.get("type") == "text":
            message["content"] = block.get("text")
    if isinstance(calls := message.get("tool_calls"), list):
        message["tool_calls"] = [
            _function(_without_reasoning(c)) if isinstance(c, dict) else c for c in calls
        ]
    return _said(message)


def _without_reasoning(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _SENT_BACK}


def _function(item: dict[str, Any]) -> dict[str, Any]:
    """A tool, or a call of one. The arguments of a call are JSON inside JSON, in any spacing."""
    if not isinstance(function := item.get("function"), dict):
        return _said(item)
    function = _said(function)
    with contextlib.suppress(KeyError, TypeError, ValueError, RecursionError):
        function["arguments"] = json.loads(function["arguments"])
    return _said({**item, "function": function})
