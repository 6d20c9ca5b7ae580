"""How a run's values are held against a case's. A package's tests get a copy of these functions."""

import json
import unicodedata
from typing import Any


def composed(text: str) -> str:
    """Some keyboards and files write an accent as a character of its own."""
    return unicodedata.normalize("NFC", text)


def same(actual: Any, wanted: Any) -> bool:
    """Both are values that JSON can hold."""
    if isinstance(wanted, str) and isinstance(actual, str):
        return composed(actual).strip() == composed(wanted).strip()
    if isinstance(wanted, str):  # A table's cell is text, whatever it stands for.
        try:
            wanted = json.loads(wanted.lower() if isinstance(actual, bool) else wanted)
        except ValueError:
            return False
    if isinstance(actual, str) and type(wanted) in (int, float):
        return actual.strip() == json.dumps(wanted)
    return isinstance(actual, bool) == isinstance(wanted, bool) and actual == wanted


def contains(actual: Any, text: str, wanted: Any) -> bool:
    """`text` is `actual` as it is written out."""
    if isinstance(wanted, str):
        return composed(wanted).casefold() in composed(text).casefold()
    if isinstance(actual, list):
        return any(same(item, wanted) for item in actual)
    return json.dumps(wanted, ensure_ascii=False) in text


def follows(path: list[str], wanted: list[str]) -> bool:
    """In `wanted`, "..." stands for any number of nodes."""
    reached = {0}
    for name in wanted:
        if name in ("...", "…", "*"):
            reached = set(range(min(reached, default=len(path) + 1), len(path) + 1))
        elif name not in ("START", "END"):
            reached = {at + 1 for at in reached if path[at : at + 1] == [name]}
    return len(path) in reached
