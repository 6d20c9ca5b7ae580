"""Breakpoints, remembered for each target.

They are kept with the user's own settings: a condition is code, so it must not arrive with
someone else's run data.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from platformdirs import user_state_path

from studio.core.paths import NodePath
from studio.core.text import Text
from studio.model.syntax import parse_expression
from studio.protocol.requests import Breakpoint
from studio.target import Target


def load(target: Target) -> list[Breakpoint]:
    try:
        items = json.loads(_file(target).read_bytes())
        return [Breakpoint(**{**item, "path": tuple(item["path"])}) for item in items]
    except (OSError, ValueError, TypeError, KeyError):
        return []


def save(target: Target, points: Sequence[Breakpoint]) -> None:
    file = _file(target)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps([vars(point) for point in points]))


def renamed(points: Sequence[Breakpoint], old: NodePath, new: NodePath) -> list[Breakpoint]:
    """Follow a node to its new name, and with it everything inside it."""
    return [
        replace(point, path=(*new, *point.path[len(old) :]))
        if point.path[: len(old)] == old
        else point
        for point in points
    ]


def condition_problem(condition: str) -> str | None:
    try:
        parse_expression(condition.strip())
    except (SyntaxError, ValueError) as error:
        return Text("That is not a Python expression: {error}.", error=getattr(error, "msg", error))
    return None


def _file(target: Target) -> Path:
    name = hashlib.sha256(bytes(target.file)).hexdigest()[:24]
    return user_state_path("stategraph-studio", appauthor=False) / "breakpoints" / f"{name}.json"
