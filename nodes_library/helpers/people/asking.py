"""Asking for a value."""

from contextlib import suppress
from typing import Any

from langgraph.types import interrupt

from .answers import fitted


def ask_person(question: str, schema: dict[str, Any]) -> Any:
    """Ask until the answer fits the schema."""
    while True:
        answer = interrupt(question, response_schema=schema)
        with suppress(ValueError):
            return fitted(answer, schema)
