"""The schema editor's edits of state keys, with all that must follow them."""

from __future__ import annotations

from dataclasses import replace

from studio.model import edits
from studio.model.kinds.common import MESSAGES, holds_messages
from studio.model.kinds.part import Part
from studio.model.kinds.renaming import follow_key
from studio.model.schemas.types import Renamed, parse_schema


def set_key_type(part: Part, name: str, annotation: str, renamed: Renamed) -> None:
    """Change the type of a key of the part's graph. `renamed` has the fields inside it."""
    key = part.graph.state[name]
    reducer = key.reducer
    if annotation == MESSAGES and not reducer:
        reducer = "add_messages"
    elif reducer == "add_messages" and not parse_schema(annotation).python:
        reducer = reducer if holds_messages(replace(key, type=annotation, reducer="")) else ""
    with part.project.edit("Edit"):
        edits.update(part.project, part.graph, key, type=annotation, reducer=reducer)
        paths = {(name, *path): new for path, new in renamed.items()}
        follow_key(part.project, part.kinds, part.graph, name, paths)
