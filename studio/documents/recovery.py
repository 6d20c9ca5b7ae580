"""Copies of unsaved edits. They live in the user's own folder, never beside the project."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from studio.documents.files import write_atomically
from studio.target import Target


class Draft(NamedTuple):
    """Code that was typed for a node or its router, and that the program could not take yet."""

    graph: str
    node: str
    router: int | None
    """The router's place among the node's routers, from 0."""
    field: str
    text: str


@dataclass(frozen=True)
class Copy:
    time: float
    contents: Mapping[Path, bytes]
    drafts: Sequence[Draft]


def keep(target: Target, contents: Mapping[Path, bytes], drafts: Sequence[Draft]) -> None:
    file = _file(target)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    encoded = {str(path): base64.b64encode(data).decode() for path, data in contents.items()}
    write_atomically(file, json.dumps({"files": encoded, "drafts": drafts}).encode())


def find(target: Target) -> Copy | None:
    file = _file(target)
    try:
        kept = json.loads(file.read_bytes())
        contents = {Path(path): base64.b64decode(data) for path, data in kept["files"].items()}
        return Copy(file.stat().st_mtime, contents, [Draft(*draft) for draft in kept["drafts"]])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def discard(target: Target) -> None:
    with contextlib.suppress(OSError):
        _file(target).unlink()


def _file(target: Target) -> Path:
    key = hashlib.sha256(ascii((str(target.file), target.entry)).encode()).hexdigest()[:24]
    return user_state_path("stategraph-studio", appauthor=False) / "recovery" / f"{key}.json"
