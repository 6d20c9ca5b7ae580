"""Suggestions for a name that was mistyped."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from .text import Text


def did_you_mean(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or nothing if none is close."""
    close = difflib.get_close_matches(wrong, list(known), n=1)
    return Text("Did you mean “{name}”?", name=close[0]) if close else ""
