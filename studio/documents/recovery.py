"""Copies of unsaved edits. They live in the user's own folder, never beside the project.

Each open document writes a copy of its own, and its window holds a lock beside it. The system
frees the lock when the window ends in any way, and only then is the copy offered to others.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import json
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from studio.core.files import write_atomically
from studio.documents.files import state_folder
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
    file: Path
    time: float
    contents: Mapping[Path, bytes]
    drafts: Sequence[Draft]
    bases: Mapping[Path, bytes | None] | None
    """The saved files that were edited. The first release did not note them."""

    def discard(self) -> None:
        _remove(self.file)


class Copies:
    """A target's recovery copies, as one open document sees them."""

    def __init__(self, target: Target) -> None:
        self._key = hashlib.sha256(ascii((str(target.file), target.entry)).encode()).hexdigest()[
            :24
        ]
        self._own = state_folder("recovery") / f"{self._key}.{uuid.uuid4().hex[:12]}.json"
        self._lock = _lock_of(self._own)

    def hold(self) -> None:
        """Keep our copy from being offered to other windows, until `release`."""
        self._own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.is_locked:
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release()
        _remove(Path(self._lock.lock_file))

    def keep(
        self,
        contents: Mapping[Path, bytes],
        bases: Mapping[Path, bytes | None],
        drafts: Sequence[Draft],
    ) -> None:
        self._own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = {"files": _encoded(contents), "drafts": drafts, "bases": _encoded(bases)}
        write_atomically(self._own, json.dumps(kept).encode())

    def discard_own(self) -> None:
        _remove(self._own)

    def abandoned(self) -> list[Copy]:
        """The copies whose windows have ended, the newest first."""
        found = []
        for file in self._own.parent.glob(f"{self._key}*.json"):
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                if file != self._own:
                    with (lock := _lock_of(file)):  # Its `Timeout` is an `OSError`.
                        _remove(Path(lock.lock_file))
                        found.append(_read(file))
        return sorted(found, key=lambda copy: copy.time, reverse=True)


def set_aside(contents: Mapping[Path, bytes]) -> Path:
    """Keep the side of a conflict that the user did not choose. Returns the folder it is in."""
    parent = state_folder("replaced")
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=parent))
    for number, (file, data) in enumerate(contents.items()):
        taken = (folder / file.name).exists()
        write_atomically(folder / (f"{number}-{file.name}" if taken else file.name), data)
    return folder


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def _read(file: Path) -> Copy:
    kept = json.loads(file.read_bytes())
    bases = _decoded(kept["bases"]) if "bases" in kept else None
    drafts = [Draft(*draft) for draft in kept["drafts"]]
    return Copy(file, file.stat().st_mtime, _decoded(kept["files"]), drafts, bases)


def _encoded(files: Mapping[Path, bytes | None]) -> dict[str, str]:
    present = {path: data for path, data in files.items() if data is not None}
    return {str(path): base64.b64encode(data).decode() for path, data in present.items()}


def _decoded(files: Mapping[str, str]) -> dict[Path, bytes]:
    return {Path(path): base64.b64decode(data) for path, data in files.items()}


def _remove(file: Path) -> None:
    with contextlib.suppress(OSError):
        file.unlink()
