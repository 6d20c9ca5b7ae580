"""Recognises a question that asks for tool calls to be approved."""

from __future__ import annotations

import re
from typing import Any, Literal

Form = Literal["batched", "per_call", "drawn"]
"""A mode of `HumanInTheLoopMiddleware`, or the question of a drawn tool with `approval = true`."""
_REFUSING = ("false", "no", "n", "refuse", "refused", "reject")


def asked_calls(question: Any, schema: Any) -> tuple[Form, list[dict[str, Any]]] | None:
    """Each call has `name` and `args`. A question of any other kind gives `None`."""
    match question, schema:
        case {"action_requests": [_, *_] as calls, "review_configs": list(configs)}, _:
            if all(map(_is_call, calls)) and all(isinstance(each, dict) for each in configs):
                return "batched", list(calls)
        case {"type": "tool_approval"}, _ if _is_call(question):
            return "per_call", [question]
        case str(), {"properties": {"approved": _, "arguments": {"default": dict(args)}}}:
            if "comment" in schema["properties"] and (
                said := re.match(r"Call (\S+) with", question)
            ):
                return "drawn", [{"name": said[1], "args": args}]
    return None


def refusals_in(answer: Any) -> int:
    """How many calls an answer refuses, in any of the forms."""
    match answer:
        case {"decisions": list(decisions)}:
            return sum(map(refusals_in, decisions))
        case {"type": word} | {"approved": word}:
            return refusals_in(word)
    return isinstance(answer, str | bool) and str(answer).strip().lower() in _REFUSING


def _is_call(call: Any) -> bool:
    match call:
        case {"name": str(), "args": dict()}:
            return True
    return False
