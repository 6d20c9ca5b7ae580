"""Positions and notes of hand-written graphs, in `NAME.layout.json` beside `NAME.py`."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from studio.model.cards import chosen_positions
from studio.model.project import Project
from studio.model.project_file.reader import is_coordinate
from studio.model.records import Note

Layout = dict[str, dict[str, Any]]
"""Each graph's positions and notes, by the graph's name."""


def sidecar_of(file: Path) -> Path:
    return file.with_suffix(".layout.json")


def backup_of(sidecar: Path) -> Path:
    """Where a damaged file is kept when it is replaced, since it may hold the user's notes."""
    return sidecar.with_suffix(".damaged.json")


def layout_of(project: Project) -> Layout:
    return {
        name: {
            "positions": chosen_positions(graph),
            "notes": [{"text": x.text, "box": x.box, "group": x.group} for x in graph.all(Note)],
        }
        for name, graph in project.graphs.items()
    }


def read_layout(data: bytes | None, entry: str) -> Layout | None:
    """Returns `None` if the file is damaged, which loses the layout and never the graph."""
    try:
        return {
            name: {
                "positions": {k: _numbers(at, 2) for k, at in graph["positions"].items()},
                "notes": [
                    {"text": str(x["text"]), "box": _numbers(x["box"], 4), "group": x["group"]}
                    for x in graph["notes"]
                ],
            }
            for name, graph in json.loads(data or b"{}").get(entry, {}).items()
        }
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        return None


def apply_layout(project: Project, layout: Layout) -> None:
    for name in project.graphs.keys() & layout.keys():
        graph = project.graphs[name]
        graph.positions.update(layout[name]["positions"])
        for note in layout[name]["notes"]:
            project.put(graph, Note(**note))


def written_layout(data: bytes | None, entry: str, layout: Layout) -> bytes:
    """The file with this entry's layout replaced, and the other entries' kept."""
    text = json.dumps(
        _entries(data) | {entry: layout}, indent=2, sort_keys=True, ensure_ascii=False
    )
    one_line_each = re.sub(r"\[\n[-\d.e,\s]+\]", lambda x: json.dumps(json.loads(x[0])), text)
    return f"{one_line_each}\n".encode(errors="replace")


def _entries(data: bytes | None) -> dict[str, Any]:
    try:
        entries = json.loads(data or b"{}")
    except (ValueError, RecursionError):
        return {}
    return entries if isinstance(entries, dict) else {}


def _numbers(values: list[Any], count: int) -> tuple[Any, ...]:
    if len(values) != count or not all(map(is_coordinate, values)):
        raise ValueError(values)
    return tuple(values)
