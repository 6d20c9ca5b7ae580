"""Looks at a stored value no further than a panel needs."""

from __future__ import annotations

import re
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.threads.values import Excerpt, Value, is_message
from studio.protocol.packing import as_dict, to_json
from studio.ui.kit.i18n import tr

_BUDGET = 200_000
"""Roughly how many characters an editor is given."""
_BRIEF = 48
_KINDS = {
    **dict.fromkeys(("human", "user"), "human"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("ai", "assistant"), "ai"),
}


def whole(value: Value) -> Any:
    """All of a value as plain data. Raises `ErrorCode.TOO_LARGE` if it is too large to edit."""
    left = _BUDGET

    def read(part: Value) -> Any:
        nonlocal left
        left -= 20 * part.length
        if left < 0 or part.kind is Excerpt:
            raise _too_large()
        if part.kind in (list, dict):
            items = [(key, read(item)) for key, item in part.items()]
            return as_dict(items) if part.kind is dict else [item for _, item in items]
        single = part.preview()
        left -= len(single) if isinstance(single, str | bytes) else 0
        return single

    result = read(value)
    if left < 0:
        raise _too_large()
    return result


def brief(value: Value | None) -> str:
    """A value in a few characters."""
    if value is None:
        return tr("not set")
    if value.kind not in (list, dict):
        single = value.preview()
        return clipped(to_json(single[:200] if isinstance(single, str | bytes) else single), 200)
    items = [item for _, item in value.items(0, 6)]
    if value.length == len(items) and not any(item.length for item in items):
        text = to_json(_cut(value.preview()))
        if len(text) <= _BRIEF:
            return text
    return count_text(value)


def count_text(value: Value) -> str:
    if value.kind is dict:
        return tr("1 field") if value.length == 1 else tr("{n} fields", n=f"{value.length:,}")
    return tr("1 item") if value.length == 1 else tr("{n} items", n=f"{value.length:,}")


def holds_messages(value: Value) -> bool:
    return value.kind is list and any(message_kind(item) for _, item in value.items(0, 1))


def message_kind(value: Value) -> str:
    """`human`, `system`, `tool` or `ai`. It is empty if the value is no chat message."""
    if value.kind is not dict or not 2 <= value.length <= 24:
        return ""
    parts = dict(value.items())
    if "content" not in parts:
        return ""
    names = {key: parts[key].preview() for key in ("type", "role") if key in parts}
    if is_message({**names, "content": ""}):
        return _KINDS.get(str(names.get("role") or names["type"]), "ai")
    return _KINDS.get(str(names.get("role")), "")


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def opening(text: str, limit: int) -> str:
    """Like `clipped`, but the last word stays whole, since half a secret would not be hidden."""
    word = re.match(r"[!-~]*", text[limit : limit + 300])
    return clipped(text, limit + (word.end() if word else 0))


def _too_large() -> StudioError:
    return StudioError(ErrorCode.TOO_LARGE, "The value is too large to show.")


def _cut(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {key: _cut(item) for key, item in plain.items()}
    if isinstance(plain, list):
        return list(map(_cut, plain))
    return plain[: _BRIEF + 1] if isinstance(plain, str | bytes) else plain
