"""Recognises a question that `HumanInTheLoopMiddleware` asks, in either of its modes."""

from __future__ import annotations

from typing import Any


def asked_calls(question: Any) -> list[dict[str, Any]]:
    """The calls that it asks about, each with `name` and `args`. Any other question has none."""
    match question:
        case {"type": "tool_approval", **rest} if "review_configs" not in rest:
            calls = [question]
        case {"action_requests": list(calls), "review_configs": list(configs)}:
            if not all(isinstance(config, dict) for config in configs):
                return []
        case _:
            return []
    return calls if all(map(_is_call, calls)) else []


def _is_call(call: Any) -> bool:
    match call:
        case {"name": str(), "args": dict()}:
            return True
    return False
