"""Tells what a model thought from what it answered, in a whole message or as it streams."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

_OPEN, _CLOSE = "<think>", "</think>"
REASONING_BLOCKS = ("reasoning", "thinking", "redacted_thinking", "reasoning_content")
"""The types of the content blocks that hold reasoning, readable or not."""
_WORDS = ("reasoning_content", "reasoning", "thinking", "summary", "text", "content")


class Reply(NamedTuple):
    reasoning: str
    text: str


def split_reasoning(message: Mapping[str, Any]) -> Reply:
    """The reasoning of a message that is given as plain data, and its text without that."""
    if message.get("type") not in ("ai", "AIMessageChunk"):
        return Reply("", _text(message.get("content")))
    reply = ReplyReader().read(message, is_last=True)
    return Reply(reply.reasoning.strip(), reply.text)


class ReplyReader:
    """Reads the chunks of one reply in order. A `<think>` tag may be cut anywhere between them."""

    def __init__(self) -> None:
        self._place = "start"
        """It goes from `start` to `text`, through `thought` and `gap` if there is a preamble."""
        self._held = ""

    def read(self, chunk: Mapping[str, Any], is_last: bool = False) -> Reply:
        content = chunk.get("content")
        blocks = content if isinstance(content, list) else []
        thoughts = (b for b in blocks if isinstance(b, dict) and b.get("type") in REASONING_BLOCKS)
        beside = chunk.get("additional_kwargs")
        beside = beside if isinstance(beside, dict) else {}
        reasoning = _thought(list(thoughts)) or _thought(
            beside.get("reasoning_content") or beside.get("reasoning")
        )
        preamble, text = self._split(self._held + _text(content), is_last)
        return Reply(reasoning + preamble, text)

    def _split(self, text: str, is_last: bool) -> tuple[str, str]:
        self._held = thought = ""
        if self._place == "start":
            if text.lstrip().startswith(_OPEN):
                self._place, text = "thought", text.lstrip().removeprefix(_OPEN)
            elif _OPEN.startswith(text.lstrip()) and not is_last:
                self._held, text = text, ""
            else:
                self._place = "text"
        if self._place == "thought":
            thought, closed, text = text.partition(_CLOSE)
            start, bracket, end = thought.rpartition("<")
            if closed:
                self._place = "gap"
            elif bracket and _CLOSE.startswith(bracket + end) and not is_last:
                thought, self._held = start, bracket + end
        if self._place == "gap" and (text := text.lstrip()):
            self._place = "text"
        return thought, text


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return str(content or "")
    return "".join(
        str(b.get("text", "") if isinstance(b, dict) else b) for b in content if _is_said(b)
    )


def _is_said(block: Any) -> bool:
    return not isinstance(block, dict) or block.get("type") not in REASONING_BLOCKS


def _thought(value: Any) -> str:
    """Each vendor has its own name for the words, and some nest them in a list of parts."""
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_thought, value)))
    if isinstance(value, dict):
        return next(filter(None, (_thought(value.get(name)) for name in _WORDS)), "")
    return value if isinstance(value, str) else ""
