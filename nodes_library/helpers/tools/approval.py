"""Asking for a decision."""

from contextlib import suppress
from typing import Any

from langgraph.types import interrupt

from ..people.answers import fitted


def ask_approval(question: str, **fields: dict[str, Any]) -> dict[str, Any]:
    """Ask until the answer is yes, no, or an object with `approved` and any of `fields`."""
    defaults = {name: field["default"] for name, field in fields.items()}
    schema: dict[str, Any] = {"type": "boolean"}
    if fields:
        schema = {
            "type": "object",
            "properties": {"approved": schema, **fields},
            "required": ["approved"],
        }
    words = dict.fromkeys(["true", "yes", "y", "approve", "approved"], True)
    words |= dict.fromkeys(["false", "no", "n", "refuse", "refused", "reject"], False)
    while True:
        answer = interrupt(question, response_schema=schema)
        given = answer if isinstance(answer, dict) else {"approved": answer}
        approved = words.get(str(given.get("approved")).strip().lower())
        if approved is not None and given.keys() <= {"approved", *fields}:
            with suppress(ValueError):
                edits = {
                    name: fitted(given[name], fields[name])
                    for name, default in defaults.items()
                    if given.get(name, default) != default
                }
                return {**defaults, **edits, "approved": approved}
