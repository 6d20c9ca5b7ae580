"""Breakpoints, remembered for each graph.

They are kept with the user's own settings: a condition is code, so it must not arrive with
someone else's run data.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.user_folder import state_folder
from studio.model.syntax import parse_expression
from studio.protocol.requests import Breakpoint
from studio.target import Outline, Stored, Target

_ByEntry = dict[str, list[Breakpoint]]


def load(target: Target) -> list[Breakpoint]:
    return [point for points in _read(target)[0].values() for point in points]


def save(target: Target, points: Sequence[Breakpoint]) -> None:
    groups = {**_read(target)[1], target.entry: points}
    items = [{**vars(point), "entry": entry} for entry in groups for point in groups[entry]]
    file = _file(target)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(items))


def _read(target: Target) -> tuple[_ByEntry, _ByEntry]:
    """The breakpoints of the target's graph, and those of the other graphs of its file."""
    groups: _ByEntry = {}
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        for item in json.loads(_file(target).read_bytes()):
            entry = str(item.pop("entry", ""))
            item |= {"path": tuple(item["path"]), "anchor": tuple(item.get("anchor", ()))}
            groups.setdefault(entry, []).append(Breakpoint(**item))
    stored = [
        Stored(entry, Outline(frozenset(point.path[0] for point in points if point.path)))
        for entry, points in groups.items()
        if entry != target.entry
    ]
    owners = zip(stored, target.owners(stored), strict=True)
    others = {each.entry: groups.pop(each.entry) for each, owner in owners if owner != target.entry}
    return groups, others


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
    return state_folder("breakpoints") / f"{name}.json"
