"""Keeps a scripted model's JSON replies in step with the fields that a node asks for."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from nodes_library._models import script_of
from studio.model.kinds import Part, Renamed, fitted_fields, key_fields

_WORDING = "a scripted {}"


def fit_replies(part: Part, renamed: Renamed) -> None:
    """Rename, add and retype fields in the part's replies. An empty new name drops a field."""
    fields = key_fields(part.graph, part["fields"] or ())
    names = {field.name for field in fields}
    for _, _, (_, name) in part.references("model"):
        if not (profile := script_of(part.live(part.project), name)):
            continue
        rows = list(profile["replies"])
        answers = {place: found for place, row in enumerate(rows) if (found := _answer(row))}
        known = names | {path[0] for path in renamed}
        best = max((len(known & answer.keys()) for answer in answers.values()), default=0)
        for place, answer in answers.items():
            if best and (len(known & answer.keys()) == best or names <= answer.keys()):
                moved = _moved(answer, renamed, _asked_by_others(part, name, answer))
                if (new := moved | fitted_fields(moved, fields, _WORDING)) != answer:
                    rows[place] = {**rows[place], **_row(new)} if new else None
        if fields and not best:
            rows.append(_row(fitted_fields({}, fields, _WORDING)))
        if (kept := list(filter(None, rows))) != list(profile["replies"]):
            profile.configure(replies=kept or [{"text": "…"}])


def reply_with(part: Part, example: Mapping[str, Any]) -> None:
    """Put an example in place of the made-up reply. One that the user wrote stays."""
    if profile := script_of(part, part["model"]):
        fields = key_fields(part.graph, part["fields"] or ())
        made_up = _row(fitted_fields({}, fields, _WORDING))
        given = _row(fitted_fields(dict(example), fields, _WORDING))
        profile.configure(replies=[given if row == made_up else row for row in profile["replies"]])


def _row(answer: dict[str, Any]) -> dict[str, str]:
    return {"text": json.dumps(answer, ensure_ascii=False)}


def _answer(row: Any) -> dict[str, Any]:
    try:
        value = json.loads(str(row.get("text", "")))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _asked_by_others(part: Part, model: str, answer: dict[str, Any]) -> set[str]:
    """The fields that other nodes get from this reply."""
    asked: set[str] = set()
    for graph in part.project.graphs.values():
        for node in graph.nodes:
            other = Part(part.project, part.kinds, graph, node)
            if other.kind is part.kind and node.id != part.record.id:
                keys = {row["key"] for row in other.rows("fields")}
                if model in (other["model"], other["fallback"]):
                    asked |= keys & answer.keys()
    return asked


def _moved(answer: dict[str, Any], renamed: Renamed, shared: set[str]) -> dict[str, Any]:
    moved = answer
    for path, name in renamed.items():
        moved = _renamed(moved, path, name)
    return moved | {key: answer[key] for key in answer if key in shared and key not in moved}


def _renamed(value: Any, path: Sequence[str], name: str) -> Any:
    if isinstance(value, list):
        return [_renamed(item, path, name) for item in value]
    if not isinstance(value, dict) or path[0] not in value:
        return value
    if path[1:]:
        return {**value, path[0]: _renamed(value[path[0]], path[1:], name)}
    pairs = ((name if key == path[0] else key, item) for key, item in value.items() if key != name)
    return {key: item for key, item in pairs if key or name}
