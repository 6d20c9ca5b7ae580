"""Recognises a request to a model at the transport, and reads the tokens from its reply.

This is how calls through a vendor's own SDK are counted.
"""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from ...protocol.calls import Usage
from .usage import usage_in

_NAMED_IN_BODY = re.compile(
    r"/(completions|responses|embeddings|messages|api/(chat|generate|embed))/?$"
)
_NAMED_IN_PATH = re.compile(
    r"/models?/([^/]+?)(:((stream)?[gG]enerateContent|(stream)?[rR]awPredict)|/(invoke|converse).*)$"
)
_COUNTS = ("usage", "usageMetadata")


def model_asked(method: str, url: str, body: Any) -> str:
    """The name of the model that a request goes to; empty if it is no such request."""
    address = url.partition("?")[0]
    if method != "POST":
        return ""
    if named := _NAMED_IN_PATH.search(address):
        return named[1]
    if isinstance(body, dict) and _NAMED_IN_BODY.search(address):
        return str(body.get("model") or "")
    return ""


def read_reply(body: bytes) -> tuple[Usage | None, str]:
    """The tokens that a whole or streamed reply reports, and the model that it names."""
    counts: dict[str, Any] = {}
    model = ""
    for part in _parts(body.decode(errors="replace")):
        for holder in (part, part.get("message"), part.get("response")):
            if isinstance(holder, dict):
                model = str(holder.get("model") or holder.get("modelVersion") or model)
                found = next((holder[key] for key in _COUNTS if holder.get(key)), holder)
                if isinstance(found, dict):  # A later part of a stream has the higher counts.
                    counts |= {name: value for name, value in found.items() if value is not None}
    return usage_in(counts), model


def _parts(text: str) -> Iterator[dict[str, Any]]:
    """The objects in JSON, in JSON Lines or in server-sent events."""
    parts = _parsed(text)
    if parts is None:
        parts = [_parsed(line.removeprefix("data:")) for line in text.split("\n")]
    return (p for p in (parts if isinstance(parts, list) else [parts]) if isinstance(p, dict))


def _parsed(text: str) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    return None
